import assert from "node:assert/strict";
import { test } from "node:test";
import { type Answer, load } from "tagtone";

const model = await load();

test("offsets are JavaScript's, even after half of a surrogate pair", () => {
  const text = "👍\ud83d 寿司! The pizza was delicious.";
  const { aspects, opinions }: Answer = model.analyze(text);
  assert.ok(aspects.some(({ term }) => term === "pizza"));
  for (const { term, start, end } of [...aspects, ...opinions]) {
    assert.equal(Buffer.from(text.slice(start, end)).toString(), term);
  }
});

test("a batch gives each text's own answer", () => {
  const texts = ["The staff were rude.", "", "The pizza was delicious."];
  assert.deepEqual(model.analyzeBatch(texts), texts.map(model.analyze));
});

test("a given aspect is judged, if it is there", () => {
  assert.equal(model.polarity("The staff were rude.", "staff")?.polarity, "negative");
  assert.equal(model.polarity("The staff were rude.", "soup"), null);
});

test("a report tells what it read and skipped", () => {
  const contents =
    "stars,review\n5,The pizza was delicious.\nmany,Fine\n1,Der Akku ist leider nach einer Woche kaputt.\n";
  const file = { name: "a.csv", contents };
  assert.throws(() => model.report(file, { rating: "stars" }), /^Error: a\.csv:3: "many" is not a rating/);
  const report = model.report(file, { rating: "stars", skipErrors: true });
  assert.equal(report.reviews, 2);
  assert.deepEqual(report.otherLanguages, [{ language: "German", tag: "de", reviews: 1 }]);
  assert.match(report.warnings[0], /^skipped a\.csv:3/);
  assert.match(report.aspectsCsv, /^pizza,1,1,0/m);
  assert.match(report.html, /^<!doctype html>/);
  assert.equal(typeof JSON.parse(report.json), "object");
});

test("a wrong argument is an error, and harms no later call", async () => {
  const file = { name: "a.txt", contents: "The pizza was delicious." };
  // @ts-expect-error: a review is a string.
  assert.throws(() => model.analyze(5), TypeError);
  // @ts-expect-error: there is no such option.
  assert.throws(() => model.report(file, { ratings: "stars" }), /unknown field `ratings`/);
  // @ts-expect-error: there is no such period.
  assert.throws(() => model.report(file, { period: "hour" }), /option period: .* expected one of/);
  assert.throws(() => model.report([]), /no reviews/);
  await assert.rejects(load(new Uint8Array(100)), /not a Tagtone model/);
  assert.equal(model.report(file).reviews, 1);
});

test("too many reviews are refused before any is analysed", () => {
  const file = { name: "a.txt", contents: "Good\n".repeat(500_001) };
  assert.throws(() => model.report(file), /over 500,000 reviews/);
});

test("a freed model says so", async () => {
  const other = await load();
  other.free();
  other.free();
  assert.throws(() => other.analyze("Good"), /freed/);
});

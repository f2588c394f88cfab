// The answer: the ranked complaints and praise.

import { link, reviewsOf } from "./address.js";
import { ANYTHING, figures, findingsOf, NEGATIVE, POSITIVE, subjectsWhere, tallyOf } from "./data.js";
import { card, element, isolated, note, separated } from "./dom.js";
import { sparkline, trendInWords } from "./trend.js";
import { counted, gainInWords, number, percent, starsInWords, TONES } from "./words.js";

/** Of each polarity, on the first view. */
const LEADING = 5;

/** @param {number} subject */
export const subjectLink = (subject) => link(reviewsOf(subject), {}, isolated(figures.subjects[subject].name));

/** @param {string} quote */
export const quoted = (quote) => element("blockquote", { class: "quote", dir: "auto" }, `“${quote}”`);

/**
 * Its share, its stars and its trend, as three cells.
 * @param {number} subject
 * @param {number} [polarity]
 */
export function measures(subject, polarity) {
  const tally = tallyOf(subject, polarity);
  const { sort, gain } = figures.subjects[subject];
  const isTested = sort !== "aspect" && (figures.subjects[subject].polarity ?? polarity ?? Infinity) <= NEGATIVE;
  return element(
    "div",
    { class: "measures" },
    element(
      "p",
      { class: "share" },
      element("strong", {}, percent(tally.reviews / figures.reviews)),
      element("span", { class: "note" }, counted(tally.reviews, "review")),
    ),
    figures.stars !== null &&
      element(
        "p",
        { class: "stars" },
        tally.stars !== null && element("strong", {}, starsInWords(tally.stars)),
        typeof gain === "number" && element("span", { class: "note" }, `${gainInWords(gain)} without it`),
      ),
    figures.period && isTested && element("p", { class: "course" }, sparkline(tally), trendInWords(tally)),
  );
}

/** @param {number} finding */
function findingRow(finding) {
  const { name, parent, quotes = [] } = figures.subjects[finding];
  const kinds = subjectsWhere((other) => other.parent === finding).filter(
    (kind) => figures.subjects[kind].name !== name,
  );
  return element(
    "li",
    { class: "finding" },
    element(
      "div",
      { class: "said" },
      element(
        "h3",
        {},
        subjectLink(finding),
        typeof parent === "number" && element("span", { class: "tag" }, figures.subjects[parent].name),
      ),
      quotes.length > 0 && quoted(quotes[0]),
      kinds.length > 0 &&
        note(
          "Includes ",
          ...separated(
            kinds.slice(0, 4).map((kind) => isolated(figures.subjects[kind].name)),
            ", ",
          ),
        ),
    ),
    measures(finding),
  );
}

/**
 * @param {number} polarity
 * @param {number} most
 */
function ranking(polarity, most) {
  const findings = findingsOf(polarity);
  const all = tallyOf(ANYTHING, polarity).reviews;
  const what = polarity === NEGATIVE ? "a complaint" : "praise";
  const everyOne = link(reviewsOf(ANYTHING, { polarity }), {}, counted(all, "review"));
  if (all === 0) return [note(`No review was found to hold ${what}.`)];
  const rest = findings.length === 0 ? ", but it is too general or too varied to name." : ".";
  return [
    note(everyOne, `, or ${percent(all / figures.reviews)}, ${all === 1 ? "has" : "have"} ${what}${rest}`),
    element("ol", { class: `findings ${TONES[polarity]}` }, ...findings.slice(0, most).map(findingRow)),
  ];
}

/** @param {number} polarity */
function furtherIn(polarity) {
  const rest = findingsOf(polarity).slice(LEADING);
  const [view, things] = polarity === NEGATIVE ? ["complaints", "complaints"] : ["praise", "kinds of praise"];
  return (
    rest.length > 0 &&
    element("p", { class: "further" }, link({ view }, {}, `All ${number(LEADING + rest.length)} ${things}`))
  );
}

/** Complaints that are not yet among the first, or that hide inside a steady one. */
function alsoRising() {
  /** @param {number} subject */
  const isRising = (subject) => tallyOf(subject).trend?.direction === "rising";
  const kinds = subjectsWhere((other) => other.sort === "kind" && other.polarity === NEGATIVE);
  const hidden = kinds.filter((kind) => !isRising(figures.subjects[kind].parent ?? kind));
  const rising = [...findingsOf(NEGATIVE).slice(LEADING), ...hidden].filter(isRising);
  const heading = element("strong", {}, "▲ Also rising: ");
  return (
    rising.length > 0 &&
    element("p", { id: "also-rising", class: "negative" }, heading, ...separated(rising.map(subjectLink), ", "))
  );
}

export const summaryView = () => [
  card("complaints", "What to fix first", ...ranking(NEGATIVE, LEADING), alsoRising(), furtherIn(NEGATIVE)),
  card("praise", "What people love", ...ranking(POSITIVE, LEADING), furtherIn(POSITIVE)),
];

/** @param {number} polarity */
export function rankingView(polarity) {
  const [id, heading] = polarity === NEGATIVE ? ["complaints", "Complaints"] : ["praise", "Praise"];
  const isCut = findingsOf(polarity).length >= figures.limits.findings;
  const rest = `${isCut ? "These are the largest. " : ""}What is rare, vague or doubtful is in no finding, and is counted under its topic.`;
  return [card(id, heading, ...ranking(polarity, Infinity), note(rest))];
}

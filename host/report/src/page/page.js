"use strict";

// Users' text reaches the page only as text nodes and attribute values, never as markup.

const POLARITIES = ["positive", "negative", "neutral"];
const REVIEWS_AT_ONCE = 30;

const find = (selector) => document.querySelector(selector);
const data = JSON.parse(find("#data").textContent);
const quotes = JSON.parse(find("#quotes").textContent);

// An index into data.aspects, or null for all of them.
let chosen = null;
let matches = [];

const number = new Intl.NumberFormat("en").format;
const counted = (count, thing) => `${number(count)} ${thing}${count === 1 ? "" : "s"}`;
const sum = (counts) => counts.reduce((total, count) => total + count, 0);
const inWords = (counts) => counts.map((count, index) => `${number(count)} ${POLARITIES[index]}`).join(", ");
const longest = (rows) => Math.max(1, ...rows.flatMap((counts) => counts.slice(0, 2)));
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

function block(counts, polarity, scale) {
  const style = `--share: ${counts[polarity] / scale}; --digits: ${number(scale).length}`;
  return element("i", { class: POLARITIES[polarity], style });
}

function bar(tag, name, counts, scale) {
  const side = (polarity) =>
    element("span", { class: `side ${POLARITIES[polarity]}` }, block(counts, polarity, scale), number(counts[polarity]));
  const attributes = { class: "row", "aria-label": `${name}: ${inWords(counts)}`, title: inWords(counts) };
  if (tag !== "button") attributes.role = "img";
  return element(tag, attributes, element("span", { class: "name" }, name), side(1), side(0));
}

// A list is one stop for the Tab key, and the arrow keys move within it.
function listAspects(list, indices, scale) {
  const items = indices.map((index, place) => {
    const button = bar("button", data.aspects[index].name, data.aspects[index].counts, scale);
    button.dataset.aspect = index;
    button.tabIndex = place === 0 ? 0 : -1;
    button.setAttribute("aria-current", index === chosen);
    button.onclick = () => choose(index);
    return element("li", {}, button);
  });
  list.replaceChildren(...items);
  list.onkeydown = (event) => {
    const buttons = [...list.querySelectorAll("button")];
    const at = buttons.indexOf(event.target);
    const next = buttons[{ ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: buttons.length - 1 }[event.key]];
    if (!next) return;
    event.preventDefault();
    [event.target.tabIndex, next.tabIndex] = [-1, 0];
    next.focus();
  };
}

function showSummary() {
  const facts = [`${data.title}: ${counted(data.reviews, "review")}, ${counted(data.totals.aspects, "aspect")}.`];
  if (data.notEnglish) facts.push(`${counted(data.notEnglish, "review")} may not be in English, which the model cannot read.`);
  if (data.skipped) facts.push(`${counted(data.skipped, "bad row")} skipped.`);
  find("#summary").textContent = facts.join(" ");
  document.title = `${data.title} – Tagtone report`;

  const scale = longest([...data.praised, ...data.faulted].map((index) => data.aspects[index].counts));
  for (const verdict of ["praised", "faulted"]) {
    listAspects(find(`#${verdict}`), data[verdict], scale);
    if (!data[verdict].length) find(`#${verdict}`).append(element("li", { class: "note" }, `Nothing is ${verdict}.`));
  }
}

function showAspects() {
  const wanted = folded(find("#find").value.trim());
  const isWanted = ({ name, spellings }) => [name, ...spellings].some((term) => folded(term).includes(wanted));
  const indices = [...data.aspects.keys()].filter((index) => isWanted(data.aspects[index]));
  listAspects(find("#aspects"), indices, longest(indices.map((index) => data.aspects[index].counts)));
  const cut = data.totals.aspects > data.aspects.length;
  find("#aspects-note").textContent =
    `${counted(indices.length, "aspect")}, the most mentioned first.` +
    (cut ? ` The page holds the top ${number(data.aspects.length)}, and the CSV table all ${number(data.totals.aspects)}.` : "");
}

// The chosen aspect's counts in each of the groups or periods.
function countsIn(kind) {
  return data[kind].map((slice, index) => (chosen === null ? slice.counts : (data.aspects[chosen][kind][index] ?? [0, 0, 0])));
}

function showGroups() {
  find("#comparison").hidden = !data.groups.length;
  const cut = data.totals.groups > data.groups.length;
  find("#comparison h3").textContent = `By ${data.by}` + (cut ? ` (the largest ${data.groups.length} of ${number(data.totals.groups)})` : "");
  const rows = countsIn("groups");
  const items = data.groups.map((group, index) => {
    const facts = [counted(group.reviews, "review")];
    if (chosen === null) {
      data.groupExtremes[index].forEach((aspects, side) => {
        const names = aspects.map((aspect) => data.aspects[aspect].name).join(", ");
        if (names) facts.push(`${["praised", "faulted"][side]}: ${names}`);
      });
    } else {
      const share = (polarity) => `${((100 * rows[index][polarity]) / group.reviews).toFixed(1)}%`;
      facts.push(`${share(0)} praise it, ${share(1)} fault it`);
    }
    return element("li", {}, bar("div", group.name, rows[index], longest(rows)), element("p", { class: "note" }, facts.join(" · ")));
  });
  find("#comparison ul").replaceChildren(...items);
}

function showTrend() {
  find("#trend").hidden = !data.periods.length;
  if (!data.periods.length) return;
  const cut = data.totals.periods > data.periods.length;
  find("#trend h3").textContent = `By ${data.period}` + (cut ? ` (the last ${data.periods.length})` : "");
  const rows = countsIn("periods");
  const scale = longest(rows);
  const columns = data.periods.map(({ name, reviews }, index) => {
    const label = `${name}: ${inWords(rows[index])}, in ${counted(reviews, "review")}`;
    return element("li", { title: label, "aria-label": label }, block(rows[index], 0, scale), block(rows[index], 1, scale));
  });
  find("#trend ol").replaceChildren(...columns);
  const labels = [data.periods[0].name, `Positive above, negative below. The tallest is ${number(scale)}.`, data.periods.at(-1).name];
  find("#trend .axis").replaceChildren(...labels.map((label) => element("span", {}, label)));
}

// A quotation's part is plain text, or a term with its aspect and polarity.
function isSought(part, polarity) {
  return Array.isArray(part) && (chosen === null || part[1] === chosen) && (polarity === "" || part[2] === Number(polarity));
}

const chosenPolarity = () => find("#polarity :checked").value;

function showReviews() {
  const polarity = chosenPolarity();
  const words = folded(find("#search").value).split(/\s+/).filter(Boolean);
  const textOf = (quote) => (quote.text ??= folded(quote.parts.map((part) => (Array.isArray(part) ? part[0] : part)).join("")));
  const relevant = quotes.filter((quote) => quote.parts.some((part) => isSought(part, polarity)));
  matches = relevant.filter((quote) => words.every((word) => textOf(quote).includes(word)));

  find("#reviews-note").textContent =
    `${counted(matches.length, "review")}.` + (data.sampled ? " The page holds an even sample of the reviews; the counts above cover them all." : "");
  find("#reviews").replaceChildren();
  showMoreReviews();
}

function showMoreReviews() {
  const list = find("#reviews");
  const polarity = chosenPolarity();
  const shown = (part) => {
    if (!Array.isArray(part)) return part;
    const verdict = POLARITIES[part[2]];
    return isSought(part, polarity)
      ? element("mark", { class: verdict, title: verdict }, part[0])
      : element("span", { class: `other ${verdict}`, title: verdict }, part[0]);
  };
  const items = matches.slice(list.children.length, list.children.length + REVIEWS_AT_ONCE).map((quote) => {
    const source = [quote.file, `review ${number(quote.row)}`, quote.group, quote.date].filter(Boolean).join(" · ");
    return element("li", { tabindex: -1 }, element("blockquote", {}, ...quote.parts.map(shown)), element("p", { class: "note" }, source));
  });
  list.append(...items);
  find("#more").hidden = list.children.length >= matches.length;
  return items[0];
}

function showDetail() {
  const aspect = data.aspects[chosen];
  find("#chosen").textContent = aspect ? aspect.name : "All aspects";
  find("#chosen-note").textContent = aspect
    ? `${counted(sum(aspect.counts), "mention")}: ${inWords(aspect.counts)}. Written as: ${aspect.spellings.join(", ")}.`
    : "Choose an aspect to see what is said of it.";
  find("#clear").hidden = !aspect;
  for (const button of document.querySelectorAll("[data-aspect]")) {
    button.setAttribute("aria-current", Number(button.dataset.aspect) === chosen);
  }
  showGroups();
  showTrend();
  showReviews();
}

function choose(aspect) {
  chosen = aspect;
  showDetail();
  find("#chosen").focus({ preventScroll: true });
  const { top } = find("#detail").getBoundingClientRect();
  if (top < 0 || top > innerHeight / 2) find("#detail").scrollIntoView();
}

find("#find").oninput = showAspects;
find("#search").oninput = showReviews;
find("#polarity").onchange = showReviews;
find("#more").onclick = () => showMoreReviews()?.focus();
find("#clear").onclick = () => choose(null);
showSummary();
showAspects();
showDetail();

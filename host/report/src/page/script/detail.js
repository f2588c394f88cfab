// One subject in full: its figures, kinds, groups, trend and reviews.

import { link, reviewsOf } from "./address.js";
import { ANY, ANYTHING, figures, NEGATIVE, POSITIVE, subjectsWhere, tallyOf } from "./data.js";
import { card, element, isolated, note, separated } from "./dom.js";
import { measures, quoted, subjectLink } from "./findings.js";
import { groupRows, rateRow } from "./rates.js";
import { reviewsCard } from "./reviews.js";
import { trendChart } from "./trend.js";
import { number, TONES } from "./words.js";

/** @import { State } from "./address.js" */

const SORTS = { anything: "", topic: "A topic", own: "One of your topics", finding: "", kind: "", aspect: "An aspect" };

/**
 * @param {number} subject
 * @param {number} polarity
 */
function headingOf(subject, polarity) {
  const { name, polarity: only } = figures.subjects[subject];
  if (subject === ANYTHING)
    return `Reviews with ${["praise", "a complaint", "a neutral opinion", "an opinion"][polarity]}`;
  return element(
    "span",
    {},
    isolated(name),
    only === undefined && [": praise", ": complaints", ": neutral", ""][polarity],
  );
}

/** @param {number} subject */
function placeOf(subject) {
  const { sort, parent, polarity, spellings } = figures.subjects[subject];
  if (sort === "kind") return ["A kind of ", subjectLink(parent ?? ANYTHING)];
  if (sort === "finding") {
    const topic = typeof parent === "number" ? [" under the topic ", subjectLink(parent)] : [];
    return [polarity === NEGATIVE ? "A complaint" : "Praise", ...topic];
  }
  const counts = [NEGATIVE, POSITIVE].map((side) =>
    link(reviewsOf(subject, { polarity: side }), {}, `${number(tallyOf(subject, side).reviews)} ${TONES[side]}`),
  );
  const written = spellings && element("span", {}, "written as ", ...separated(spellings.map(isolated), ", "));
  return separated([SORTS[sort] || null, ...counts, written], " · ");
}

/**
 * A finding's kinds, or a topic's findings, as shares of all reviews.
 * @param {number} subject
 * @param {number} polarity
 */
function partsCard(subject, polarity) {
  const parts = subjectsWhere((other) => other.parent === subject && (polarity === ANY || other.polarity === polarity));
  const top = (1.3 * Math.max(...parts.map((part) => tallyOf(part).reviews))) / figures.reviews;
  /** @param {number} part */
  const row = (part) => {
    const { name, polarity: own = ANY } = figures.subjects[part];
    const rising = tallyOf(part).trend?.direction;
    return element(
      "li",
      { class: TONES[own] },
      rateRow(rising ? `${name} (${rising})` : name, [tallyOf(part).reviews, figures.reviews], top, reviewsOf(part)),
    );
  };
  const heading = figures.subjects[subject].sort === "finding" ? "Kinds" : "Findings";
  return parts.length > 0 && card("parts", heading, element("ol", {}, ...parts.map(row)));
}

/**
 * @param {State} state
 * @param {(state: State) => void} go
 */
export function detailView(state, go) {
  const { subject, polarity } = state;
  if (subject === null) return [reviewsCard(state, go)];
  const { quotes = [] } = figures.subjects[subject];
  const top = card(
    "chosen",
    headingOf(subject, polarity),
    note(...placeOf(subject)),
    measures(subject, polarity),
    ...quotes.map(quoted),
  );
  top.classList.add(TONES[polarity]);
  const by = element("span", {}, "By ", isolated(figures.by ?? ""));
  const side = element(
    "div",
    { class: "side" },
    partsCard(subject, polarity),
    figures.period && card("trend", `By ${figures.period}`, ...trendChart(subject, polarity, state.period)),
    figures.groups.length > 0 && card("groups", by, ...groupRows(subject, polarity, state.group)),
  );
  return [top, element("div", { class: "columns" }, reviewsCard(state, go), side.children.length > 0 && side)];
}

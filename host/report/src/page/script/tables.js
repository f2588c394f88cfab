// The views that list topics, aspects and groups.

import { link, remember, reviewsOf } from "./address.js";
import {
  ANY,
  ANYTHING,
  figures,
  findingsOf,
  NEGATIVE,
  NEUTRAL,
  POSITIVE,
  ratesIn,
  shareOf,
  subjectsWhere,
  tallyOf,
} from "./data.js";
import { card, element, isolated, note, separated } from "./dom.js";
import { subjectLink } from "./findings.js";
import { groupRows } from "./rates.js";
import { folded } from "./search.js";
import { trendChart, trendInWords } from "./trend.js";
import { counted, number, percent, starsInWords, TONES } from "./words.js";

/** @import { State } from "./address.js" */

/** Under each topic and each group. */
const NAMED = 4;

/**
 * A row for each subject, whose counts lead to their reviews.
 * @param {number[]} subjects
 */
function verdictTable(subjects) {
  const top = Math.max(1, ...subjects.flatMap((id) => [NEGATIVE, POSITIVE].map((side) => tallyOf(id, side).reviews)));
  /** @type {(subject: number, polarity: number) => HTMLElement} */
  const cell = (subject, polarity) => {
    const { reviews, trend } = tallyOf(subject, polarity);
    const label = `${figures.subjects[subject].name}: ${number(reviews)} ${TONES[polarity]}`;
    const attributes = { style: `--share: ${reviews / top}`, "aria-label": label };
    const count = link(
      reviewsOf(subject, { polarity }),
      attributes,
      element("span", { class: "count" }, number(reviews)),
    );
    const findings = subjectsWhere((other) => other.parent === subject && other.polarity === polarity);
    const more = findings.length > NAMED && `${findings.length - NAMED} more`;
    return element(
      "td",
      { class: TONES[polarity] },
      count,
      trend && element("p", {}, trendInWords(tallyOf(subject, polarity))),
      findings.length > 0 && note(...separated([...findings.slice(0, NAMED).map(subjectLink), more], ", ")),
    );
  };
  /** @param {number} subject */
  const row = (subject) =>
    element(
      "tr",
      {},
      element("th", { scope: "row" }, subjectLink(subject)),
      cell(subject, NEGATIVE),
      cell(subject, POSITIVE),
    );
  const heads = ["", "Reviews that fault it", "Reviews that praise it"].map((text) =>
    element("th", { scope: "col" }, text),
  );
  return element(
    "table",
    {},
    element("thead", {}, element("tr", {}, ...heads)),
    element("tbody", {}, ...subjects.map(row)),
  );
}

/** @param {number[]} subjects */
const mostFaultedFirst = (subjects) =>
  subjects.sort((left, right) => tallyOf(right, NEGATIVE).reviews - tallyOf(left, NEGATIVE).reviews);

export function topicsView() {
  const own = subjectsWhere(({ sort }) => sort === "own");
  const ours = subjectsWhere(({ sort, tallies }) => sort === "topic" && tallies[ANY] !== null);
  return [
    own.length > 0 && card("own-topics", "Your topics", verdictTable(mostFaultedFirst(own))),
    ours.length > 0 && card("topics", "Topics", verdictTable(mostFaultedFirst(ours))),
  ];
}

/** @param {State} state */
export function aspectsView(state) {
  const all = subjectsWhere(({ sort }) => sort === "aspect");
  const list = element("div", {});
  const box = element("input", {
    type: "search",
    placeholder: "Find an aspect",
    "aria-label": "Find an aspect",
    value: state.search,
  });
  const show = () => {
    const wanted = folded(box.value.trim());
    const found = all.filter((id) => {
      const { name, spellings = [] } = figures.subjects[id];
      return [name, ...spellings].some((term) => folded(term).includes(wanted));
    });
    const filter = wanted ? ` with “${box.value.trim()}”` : "";
    const cut =
      figures.totals.aspects > all.length
        ? ` The page holds the first ${number(all.length)}, and the CSV table all ${number(figures.totals.aspects)}.`
        : "";
    const status = element(
      "p",
      { class: "note", role: "status" },
      `${counted(found.length, "aspect")}${filter}, the most mentioned first.${cut}`,
    );
    list.replaceChildren(status, verdictTable(found));
  };
  box.oninput = () => {
    remember({ ...state, search: box.value }, "replaceState");
    show();
  };
  show();
  return [card("aspects", "Aspects", note("The things that reviews name, whatever is said of them."), box, list)];
}

export function groupsCard() {
  const complaints = findingsOf(NEGATIVE).map((finding) => ({ finding, rates: ratesIn(tallyOf(finding), "groups") }));
  /** @param {number} group */
  const details = (group) => {
    const said = complaints
      .filter(({ rates }) => rates[group][0] > 0)
      .sort((left, right) => right.rates[group][0] - left.rates[group][0]);
    const named = said
      .slice(0, NAMED)
      .map(({ finding, rates }) =>
        link(
          reviewsOf(finding, { group }),
          {},
          isolated(figures.subjects[finding].name),
          ` ${percent(shareOf(rates[group]))}`,
        ),
      );
    const { stars } = figures.groups[group];
    return note(...separated([stars !== null && starsInWords(stars), ...named], " · "));
  };
  const heading = element("span", {}, "Reviews with a complaint, by ", isolated(figures.by ?? ""));
  return card("groups", heading, ...groupRows(ANYTHING, NEGATIVE, null, details));
}

export function trendView() {
  const changed = subjectsWhere(({ sort }) => sort === "finding").filter((finding) => tallyOf(finding).trend);
  /** @param {number} finding */
  const row = (finding) =>
    element(
      "li",
      { class: TONES[figures.subjects[finding].polarity ?? NEUTRAL] },
      subjectLink(finding),
      " ",
      trendInWords(tallyOf(finding)),
    );
  /** @type {(id: string, heading: string, polarity: number) => HTMLElement} */
  const changes = (id, heading, polarity) => {
    const own = changed.filter((finding) => figures.subjects[finding].polarity === polarity);
    return card(
      id,
      heading,
      own.length > 0 ? element("ul", { class: "changes" }, ...own.map(row)) : note("None, by more than chance."),
    );
  };
  const overall = element("p", { class: "negative" }, trendInWords(tallyOf(ANYTHING, NEGATIVE)));
  return [
    changes("changed-complaints", "Complaints that are rising or falling", NEGATIVE),
    changes("changed-praise", "Praise that is rising or falling", POSITIVE),
    card("trend", `Reviews with a complaint, by ${figures.period}`, overall, ...trendChart(ANYTHING, NEGATIVE, null)),
  ];
}

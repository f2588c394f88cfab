// Shows the view that the address names, and follows links between views.

import { link, remember, stateAt } from "./address.js";
import { figures, NEGATIVE, POSITIVE, subjectsWhere } from "./data.js";
import { detailView } from "./detail.js";
import { element, isolated, one, present, separated } from "./dom.js";
import { rankingView, summaryView } from "./findings.js";
import { prepareForPaper } from "./reviews.js";
import { aspectsView, groupsCard, topicsView, trendView } from "./tables.js";
import { counted, dayInWords } from "./words.js";

/** @import { State } from "./address.js" */
/** @import { Child } from "./dom.js" */

const hasGroups = figures.groups.length > 0;
const hasTopics = subjectsWhere(({ sort }) => sort === "topic" || sort === "own").length > 0;

/** A handout cannot be clicked, so it has the groups too. */
const handout = () => [...summaryView(), hasGroups && element("div", { class: "paper-only" }, groupsCard())];

/** @type {{view: string, label: string, isOffered: boolean, draw: (state: State) => Child[]}[]} */
const VIEWS = [
  { view: "summary", label: "Summary", isOffered: true, draw: handout },
  { view: "complaints", label: "Complaints", isOffered: true, draw: () => rankingView(NEGATIVE) },
  { view: "praise", label: "Praise", isOffered: true, draw: () => rankingView(POSITIVE) },
  { view: "topics", label: "Topics", isOffered: hasTopics, draw: topicsView },
  { view: "groups", label: `By ${figures.by}`, isOffered: hasGroups, draw: () => [groupsCard()] },
  { view: "trend", label: "Trend", isOffered: figures.period !== null, draw: trendView },
  { view: "aspects", label: "Aspects", isOffered: true, draw: aspectsView },
  {
    view: "reviews",
    label: "Reviews",
    isOffered: true,
    draw: (/** @type {State} */ state) => detailView(state, choose),
  },
].filter(({ isOffered }) => isOffered);

let shownState = stateAt(location.hash);

/** @param {State} state */
function show(state) {
  shownState = state;
  const current = VIEWS.find(({ view }) => view === state.view) ?? VIEWS[0];
  const tabs = VIEWS.map(({ view, label }) =>
    link({ view }, { "aria-current": view === current.view && state.subject === null }, label),
  );
  one("nav").replaceChildren(...tabs);
  one("main").replaceChildren(...present(current.draw(state)));
  document.title = `${figures.subjects[state.subject ?? 0].name || current.label} – ${figures.title}`;
}

/**
 * After a filter is changed, its control keeps the focus.
 * @param {State} state
 */
function choose(state) {
  const control = document.activeElement?.id;
  remember(state, "pushState");
  show(state);
  if (control) document.getElementById(control)?.focus({ preventScroll: true });
}

/**
 * Brings into view what was asked for: the reviews of a group or a period, or else the top.
 * @param {State} state
 */
function follow(state) {
  const isNarrowed = state.subject === shownState.subject && (state.group !== null || state.period !== null);
  remember(state, "pushState");
  show(state);
  if (isNarrowed) one("#listed").scrollIntoView();
  else scrollTo(0, 0);
  one(isNarrowed ? "#listed h2" : "main h2").focus({ preventScroll: true });
}

function showFrame() {
  const { title, reviews, days, stars, scale, notes, warnings, held, period } = figures;
  one("#title").append(isolated(title));
  const facts = [
    counted(reviews, "review"),
    days?.map(dayInWords).join(" to "),
    stars !== null && `${stars.toFixed(1)} stars of ${scale}`,
  ];
  one("#summary").append(...separated(facts, " · "));
  const methods = [
    held < reviews &&
      `The page holds a sample of ${counted(held, "review")}, to list and to search. The figures cover them all.`,
    stars !== null &&
      "“Without it” is how the mean rating of all reviews differs without a finding, allowing for the others. It is an association, and does not prove a cause.",
    period &&
      "A finding is called rising or falling only if a test says so, allowing for the number of findings tested.",
  ];
  one("#notes").append(...present([...notes, ...methods]).map((text) => element("li", {}, text)));
  one("header").append(...warnings.map((text) => element("p", { class: "warning" }, `Warning: ${text}`)));
}

// In a notebook's frame a plain link would load the notebook's own address.
addEventListener("click", (event) => {
  const address = event.target instanceof Element && event.target.closest("a")?.getAttribute("href");
  if (!address || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  follow(stateAt(address));
});
addEventListener("popstate", () => show(stateAt(location.hash)));
addEventListener("beforeprint", prepareForPaper);
matchMedia("print").addEventListener("change", ({ matches }) => matches && prepareForPaper());
showFrame();
show(shownState);

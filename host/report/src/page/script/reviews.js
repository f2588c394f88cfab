// The list of reviews, and its filters.

import { remember } from "./address.js";
import { ANY, ANYTHING, figures, heldReviews, ratesIn, tallyOf } from "./data.js";
import { card, element, isolated, separated } from "./dom.js";
import { quotation } from "./quotation.js";
import { folded, termsOf } from "./search.js";
import { counted, number, periodInWords, TONES } from "./words.js";

/** @import { State } from "./address.js" */
/** @import { StoredReview } from "./data.js" */

const REVIEWS_AT_ONCE = 30;
const REVIEWS_ON_PAPER = 300;

/** @type {string[]} */
const foldedTexts = [];

/** @param {number} index */
function foldedText(index) {
  foldedTexts[index] ??= folded(heldReviews()[index][0]);
  return foldedTexts[index];
}

/** What the list on the page does before it is printed. */
let fillForPaper = () => {};
export const prepareForPaper = () => fillForPaper();

/**
 * @param {StoredReview} review
 * @param {State} state
 */
const soughtMarks = ([, marks], { subject, polarity }) =>
  marks.filter((mark) => mark.includes(subject ?? ANYTHING, 5) && (polarity === ANY || mark[4] === polarity));

/** @param {State} state */
const isOpen = ({ subject, polarity }) => subject === null && polarity === ANY;

/** @param {State} state */
function matching(state) {
  const terms = termsOf(state.search);
  return heldReviews().filter((review, index) => {
    const [, , group, period] = review;
    return (
      (state.group === null || group === state.group) &&
      (state.period === null || period === state.period) &&
      (isOpen(state) || soughtMarks(review, state).length > 0) &&
      terms.every((term) => foldedText(index).includes(term))
    );
  });
}

/**
 * How many reviews of the whole input match, if the figures tell.
 * @param {State} state
 */
function fullCount(state) {
  const { subject, polarity, group, period, search } = state;
  if (search.trim() || (group !== null && period !== null)) return null;
  const [tally, side] = [tallyOf(subject ?? ANYTHING, polarity), isOpen(state) ? 1 : 0];
  if (group !== null) return ratesIn(tally, "groups")[group][side];
  if (period !== null) return ratesIn(tally, "periods")[period][side];
  return isOpen(state) ? figures.reviews : tally.reviews;
}

/** @param {State} state */
function filtersInWords({ subject, polarity, group, period, search }) {
  const filters = [
    subject !== null && subject !== ANYTHING && isolated(figures.subjects[subject].name),
    polarity !== ANY && TONES[polarity],
    group !== null && element("span", {}, isolated(figures.by ?? ""), ": ", isolated(figures.groups[group].name)),
    period !== null && `${figures.period}: ${periodInWords(period)}`,
    search.trim() !== "" && element("span", {}, "with “", isolated(search.trim()), "”"),
  ];
  return separated(filters, " · ");
}

/**
 * @param {State} state
 * @param {number} found
 * @param {number} listed
 */
function countInWords(state, found, listed) {
  const count = element("strong", { class: "count" }, counted(found, "review"));
  const [all, filters] = [fullCount(state), filtersInWords(state)];
  const isSample = figures.held < figures.reviews && all !== found;
  const sample =
    all === null
      ? `in a sample of ${number(figures.held)} of the ${number(figures.reviews)}`
      : `as a sample of the ${number(all)}`;
  return [
    count,
    isSample ? ` ${sample}` : "",
    filters.length > 0 ? ": " : "",
    ...filters,
    listed < found ? `. The first ${number(listed)} are shown.` : ".",
  ];
}

/**
 * @param {State} state
 * @param {(state: State) => void} go
 */
function choices(state, go) {
  /** @type {(key: "polarity" | "group" | "period", label: string, any: string, names: string[]) => HTMLElement | false} */
  const choice = (key, label, any, names) => {
    const options = names.map((name, value) => element("option", { value }, name));
    if (key === "group") options.sort((left, right) => left.text.localeCompare(right.text));
    const box = element(
      "select",
      { id: `choose-${key}`, "aria-label": label },
      element("option", { value: "" }, any),
      ...options,
    );
    const none = key === "polarity" ? ANY : null;
    box.value = state[key] === none ? "" : String(state[key]);
    box.onchange = () => go({ ...state, [key]: box.value === "" ? none : Number(box.value) });
    return names.length > 0 && box;
  };
  const hasOne = figures.subjects[state.subject ?? ANYTHING].polarity !== undefined;
  return [
    choice("polarity", "Verdict", "Any verdict", hasOne ? [] : ["Positive", "Negative", "Neutral"]),
    choice(
      "group",
      "Group",
      `Any ${figures.by}`,
      figures.groups.map(({ name }) => name),
    ),
    choice("period", "Period", `Any ${figures.period}`, [...figures.periods.keys()].map(periodInWords)),
  ];
}

/**
 * @param {State} state Typing changes its `search`.
 * @param {(state: State) => void} go
 */
export function reviewsCard(state, go) {
  const status = element("p", { id: "reviews-note", role: "status" });
  const list = element("ol", { id: "reviews" });
  const more = element("button", { id: "more", type: "button", class: "plain" }, "Show more");
  const box = element("input", {
    type: "search",
    placeholder: "Search the reviews",
    "aria-label": "Search the reviews",
    value: state.search,
  });
  let matches = matching(state);

  /** @param {number} count */
  const showUpTo = (count) => {
    const terms = termsOf(state.search);
    const items = matches
      .slice(list.children.length, count)
      .map((review) => quotation(review, soughtMarks(review, state), terms));
    list.append(...items);
    more.hidden = list.children.length >= matches.length;
    status.replaceChildren(...countInWords(state, matches.length, list.children.length));
    return items[0];
  };
  more.onclick = () => showUpTo(list.children.length + REVIEWS_AT_ONCE)?.focus();
  box.oninput = () => {
    state.search = box.value;
    remember(state, "replaceState");
    matches = matching(state);
    list.replaceChildren();
    showUpTo(REVIEWS_AT_ONCE);
  };
  fillForPaper = () => void showUpTo(REVIEWS_ON_PAPER);
  showUpTo(REVIEWS_AT_ONCE);
  return card(
    "listed",
    "Reviews",
    element("div", { class: "filters" }, box, ...choices(state, go)),
    status,
    list,
    more,
  );
}

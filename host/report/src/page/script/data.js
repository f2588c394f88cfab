// The figures and the reviews that the page holds, and their types.

/**
 * @typedef {[count: number, of: number]} Rate
 * @typedef {{direction: "rising" | "falling", since: string, lately: Rate, before: Rate}} Trend
 * @typedef {{name: string, reviews: number, stars: number | null}} Slice A group or a period.
 *
 * @typedef {object} Tally The reviews that speak of a subject.
 * @property {number} reviews
 * @property {number | null} stars
 * @property {Trend | null} trend
 * @property {number[]} groups Index, count, index, count.
 * @property {number[]} periods The same.
 *
 * @typedef {object} Subject
 * @property {"anything" | "topic" | "own" | "finding" | "kind" | "aspect"} sort
 * @property {string} name
 * @property {(Tally | null)[]} tallies By polarity, then for any.
 * @property {number} [polarity] If it has only one.
 * @property {number | null} [parent] A finding's topic, or a kind's finding.
 * @property {number | null} [gain]
 * @property {string[]} [quotes]
 * @property {string[]} [spellings]
 *
 * @typedef {object} Figures
 * @property {string} title
 * @property {number} reviews
 * @property {number} held How many of them are on the page.
 * @property {number | null} stars
 * @property {number | null} scale
 * @property {[string, string] | null} days
 * @property {string[]} notes
 * @property {string[]} warnings
 * @property {string[]} files
 * @property {string | null} by
 * @property {"day" | "week" | "month" | "quarter" | "year" | null} period
 * @property {Slice[]} groups
 * @property {Slice[]} periods
 * @property {{aspects: number, groups: number, periods: number}} totals
 * @property {{findings: number, smallestGroup: number}} limits
 * @property {Subject[]} subjects Findings, kinds and aspects each have the most reviews first.
 *
 * @typedef {[start: number, length: number, aspectStart: number, aspectLength: number, polarity: number, ...subjects: number[]]} Mark
 * @typedef {[text: string, marks: Mark[], group: number | null, period: number | null, day: string | null, stars: number | null, file: number, row: number]} StoredReview
 */

export const POSITIVE = 0;
export const NEGATIVE = 1;
export const NEUTRAL = 2;
export const ANY = 3;

/** The subject that every opinion has. */
export const ANYTHING = 0;

/** @param {string} id */
const stored = (id) => JSON.parse(document.getElementById(id)?.textContent ?? "");

/** @type {Figures} */
export const figures = stored("figures");

/** @type {StoredReview[] | undefined} */
let parsedReviews;

/** They are read when first wanted, so that the page opens at once. */
export const heldReviews = () => (parsedReviews ??= /** @type {StoredReview[]} */ (stored("stored-reviews")));

/** @type {Tally} */
const NO_REVIEWS = { reviews: 0, stars: null, trend: null, groups: [], periods: [] };

/**
 * @param {number} subject
 * @param {number} [polarity]
 */
export function tallyOf(subject, polarity = ANY) {
  const { tallies, polarity: only } = figures.subjects[subject];
  return tallies[only ?? polarity] ?? NO_REVIEWS;
}

/** @param {(subject: Subject) => boolean} isWanted */
export const subjectsWhere = (isWanted) => [...figures.subjects.keys()].filter((id) => isWanted(figures.subjects[id]));

/** @param {number} polarity */
export const findingsOf = (polarity) => subjectsWhere((one) => one.sort === "finding" && one.polarity === polarity);

/**
 * A tally's rate in each group or period.
 * @param {Tally} tally
 * @param {"groups" | "periods"} slices
 */
export function ratesIn(tally, slices) {
  const rates = figures[slices].map(({ reviews }) => /** @type {Rate} */ ([0, reviews]));
  for (let at = 0; at < tally[slices].length; at += 2) rates[tally[slices][at]][0] = tally[slices][at + 1];
  return rates;
}

/** @param {Rate} rate */
export const shareOf = ([count, of]) => count / Math.max(of, 1);

/**
 * Wilson's 95% interval.
 * @param {Rate} rate
 */
export function intervalOf([count, of]) {
  const z = 1.96;
  const spread = z * Math.sqrt((count * (of - count)) / Math.max(of, 1) + (z * z) / 4);
  return [-spread, spread].map((side) => Math.min(1, Math.max(0, (count + (z * z) / 2 + side) / (of + z * z))));
}

// What the page shows is all in its address, so that reloading, sharing and going back work.

import { ANY, figures } from "./data.js";
import { element } from "./dom.js";

/** @import { Attributes, Child } from "./dom.js" */

/**
 * @typedef {object} State
 * @property {string} view
 * @property {number | null} subject
 * @property {number} polarity
 * @property {number | null} group
 * @property {number | null} period
 * @property {string} search
 */

/** @type {State} */
const START = { view: "summary", subject: null, polarity: ANY, group: null, period: null, search: "" };

/** @param {Partial<State>} state */
export function addressOf(state) {
  const changed = Object.entries(state).filter(([name, value]) => value !== START[/** @type {keyof State} */ (name)]);
  return `#${new URLSearchParams(changed.map(([name, value]) => [name, String(value)]))}`;
}

/**
 * Whatever is out of range is ignored.
 * @param {string} address
 * @returns {State}
 */
export function stateAt(address) {
  const given = new URLSearchParams(address.slice(1));
  /** @type {(name: string, count: number) => number | null} */
  const index = (name, count) => {
    const text = given.get(name) ?? "";
    return /^\d+$/.test(text) && Number(text) < count ? Number(text) : null;
  };
  const subject = index("subject", figures.subjects.length);
  return {
    view: given.get("view") ?? START.view,
    subject,
    polarity: figures.subjects[subject ?? 0].polarity ?? index("polarity", ANY) ?? ANY,
    group: index("group", figures.groups.length),
    period: index("period", figures.periods.length),
    search: given.get("search") ?? "",
  };
}

/**
 * Puts a state in the address: as a new step of the history, or in place of the last.
 * @param {State} state
 * @param {"pushState" | "replaceState"} how
 */
export function remember(state, how) {
  try {
    history[how](null, "", location.href.split("#")[0] + addressOf(state));
  } catch {
    // A sandboxed frame, as in some notebooks, may have no history. The page works without one.
  }
}

/**
 * @param {Partial<State>} state
 * @param {Attributes} attributes
 * @param {...Child} children
 */
export const link = (state, attributes, ...children) =>
  element("a", { href: addressOf(state), ...attributes }, ...children);

/**
 * The view of exactly the reviews that a figure counts, with no filter left over from before.
 * @param {number | null} subject
 * @param {Partial<State>} [more]
 * @returns {Partial<State>}
 */
export const reviewsOf = (subject, more = {}) => ({ view: "reviews", subject, ...more });

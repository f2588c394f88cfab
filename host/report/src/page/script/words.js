// Numbers and dates in words.

import { figures, intervalOf, shareOf } from "./data.js";
/** @import { Rate, Trend } from "./data.js" */

/** Also the classes that give each polarity its colour. */
export const TONES = ["positive", "negative", "neutral", "any"];

export const number = new Intl.NumberFormat("en").format;

/**
 * @param {number} count
 * @param {string} thing
 */
export const counted = (count, thing) => `${number(count)} ${thing}${count === 1 ? "" : "s"}`;

/** @param {number} share */
export function percent(share) {
  if (share > 0 && share < 0.001) return "<0.1%";
  return `${(100 * share).toFixed(share > 0 && share < 0.0995 ? 1 : 0)}%`;
}

/** @param {Rate} rate */
export const intervalInWords = (rate) => intervalOf(rate).map(percent).join(" to ");

/** @param {number} stars */
export const starsInWords = (stars) => `${stars.toFixed(1)} ★`;

/** @param {number} gain */
export const gainInWords = (gain) => `${gain <= -0.005 ? "−" : "+"}${Math.abs(gain).toFixed(2)} ★`;

const DAY = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeZone: "UTC" });
const MONTH = new Intl.DateTimeFormat("en-GB", { month: "short", year: "numeric", timeZone: "UTC" });

/** @param {string} day */
export const dayInWords = (day) => DAY.format(new Date(day));

/** @param {number} index */
export function periodInWords(index) {
  const { name } = figures.periods[index];
  if (figures.period === "month") return MONTH.format(new Date(name));
  return figures.period === "day" || figures.period === "week" ? dayInWords(name) : name.replace("-", " ");
}

/** @param {Trend} trend */
export const changeInWords = ({ since, lately, before }) =>
  `${percent(shareOf(lately))} since ${dayInWords(since)}, ${percent(shareOf(before))} before`;

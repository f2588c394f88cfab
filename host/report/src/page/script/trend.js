// A rate over time: as a word, as a small line, and as a chart with every value written out.

import { link, reviewsOf } from "./address.js";
import { figures, intervalOf, ratesIn, shareOf, tallyOf } from "./data.js";
import { element, note, shape } from "./dom.js";
import { changeInWords, intervalInWords, number, percent, periodInWords, TONES } from "./words.js";

/** @import { Rate, Tally } from "./data.js" */

/** A small line joins periods until it has no more points than this. */
const SPARK_POINTS = 12;

/** @param {Tally} tally */
export function trendInWords({ trend }) {
  if (!trend) return element("span", { class: "trend note" }, "no clear trend");
  const word = element("strong", {}, trend.direction === "rising" ? "▲ rising" : "▼ falling");
  return element(
    "span",
    { class: `trend ${trend.direction}` },
    word,
    " ",
    element("span", { class: "note" }, changeInWords(trend)),
  );
}

/**
 * The line of the rates over the band of their intervals. A period with no reviews has no point.
 * @param {Rate[]} rates
 * @param {number} top
 */
function drawing(rates, top) {
  const known = [...rates.keys()].filter((index) => rates[index][1] > 0);
  /** @param {(rate: Rate) => number} value */
  const points = (value) => known.map((index) => `${index + 0.5},${1 - Math.min(1, value(rates[index]) / top)}`);
  const band = [...points((rate) => intervalOf(rate)[1]), ...points((rate) => intervalOf(rate)[0]).reverse()];
  return shape(
    "svg",
    { viewBox: `0 0 ${rates.length} 1`, preserveAspectRatio: "none", "aria-hidden": true },
    shape("polygon", { points: band.join(" ") }),
    shape("polyline", { points: points(shareOf).join(" ") }),
    shape("path", {
      d: points(shareOf)
        .map((point) => `M${point}h0`)
        .join(""),
    }),
  );
}

/**
 * A round share that holds the well-known periods' intervals. One with two reviews may run off the top.
 * @param {Rate[]} rates
 */
function topOf(rates) {
  const sizes = rates.map(([, of]) => of).filter((of) => of > 0);
  const usual = sizes.sort((left, right) => left - right)[Math.floor(sizes.length / 2)];
  const highest = Math.max(...rates.filter(([, of]) => 2 * of >= usual).map((rate) => intervalOf(rate)[1]));
  return [0.002, 0.01, 0.02, 0.04, 0.06, 0.1, 0.2, 0.3, 0.4, 0.6, 0.8].find((top) => top >= highest) ?? 1;
}

/** @param {Tally} tally */
export function sparkline(tally) {
  const rates = ratesIn(tally, "periods");
  const step = Math.ceil(rates.length / SPARK_POINTS);
  /** @type {Rate[]} */
  const joined = [];
  for (let end = rates.length; end > 0; end -= step) {
    joined.unshift(
      rates.slice(Math.max(0, end - step), end).reduce((sum, rate) => [sum[0] + rate[0], sum[1] + rate[1]]),
    );
  }
  return joined.length > 1 && element("span", { class: "spark" }, drawing(joined, topOf(joined)));
}

/**
 * @param {number} subject
 * @param {number} polarity
 * @param {number | null} chosen
 */
export function trendChart(subject, polarity, chosen) {
  const rates = ratesIn(tallyOf(subject, polarity), "periods");
  const top = topOf(rates);
  /** @param {number} period */
  const target = (period) => reviewsOf(subject, { polarity, period });
  // The list below serves the keyboard and screen readers.
  const columns = rates.map((_, period) => link(target(period), { tabindex: -1, "aria-current": period === chosen }));
  const dates = [...new Set([0, Math.floor((rates.length - 1) / 2), rates.length - 1])];
  const chart = element(
    "div",
    { class: `chart ${TONES[polarity]}`, "aria-hidden": true },
    element("div", { class: "shares note" }, ...[top, top / 2, 0].map((share) => element("span", {}, percent(share)))),
    element("div", { class: "plot" }, drawing(rates, top), ...columns),
    element("div", { class: "dates note" }, ...dates.map((period) => element("span", {}, periodInWords(period)))),
  );
  /** @param {number} period */
  const value = (period) =>
    link(
      target(period),
      { "aria-current": period === chosen },
      element("span", { class: "name" }, periodInWords(period)),
      element("strong", {}, percent(shareOf(rates[period]))),
      element(
        "span",
        { class: "note" },
        element("span", { class: "count" }, number(rates[period][0])),
        ` of ${number(rates[period][1])}`,
      ),
      element("span", { class: "note" }, intervalInWords(rates[period])),
    );
  const known = [...rates.keys()].filter((period) => rates[period][1] > 0);
  const isCut = figures.totals.periods > rates.length;
  return [
    chart,
    note(`The share of each ${figures.period}'s reviews, with its 95% interval.`),
    element("ol", { class: "periods" }, ...known.map((period) => element("li", {}, value(period)))),
    isCut &&
      note(`These are the last ${rates.length} of ${number(figures.totals.periods)}. The JSON report has them all.`),
  ];
}

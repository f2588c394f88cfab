// Rates as bars, and groups compared by them.

import { link, reviewsOf } from "./address.js";
import { figures, intervalOf, ratesIn, shareOf, tallyOf } from "./data.js";
import { element, isolated, note } from "./dom.js";
import { intervalInWords, number, percent, TONES } from "./words.js";

/** @import { State } from "./address.js" */
/** @import { Rate } from "./data.js" */
/** @import { Child } from "./dom.js" */

/**
 * A bar for a rate, with a line for its interval. `top` is the share that fills it.
 * @param {Rate} rate
 * @param {number} top
 */
function bar(rate, top) {
  const [share, low, high] = [shareOf(rate), ...intervalOf(rate)].map((value) => Math.min(1, value / top));
  const style = `--share: ${share}; --low: ${low}; --high: ${high}`;
  return element("span", { class: "bar", style, "aria-hidden": true }, element("i", {}), element("b", {}));
}

/**
 * A row that leads to the reviews that it counts.
 * @param {string} name
 * @param {Rate} rate
 * @param {number} top
 * @param {Partial<State>} target
 * @param {boolean} [isCurrent]
 */
export const rateRow = (name, rate, top, target, isCurrent = false) =>
  link(
    target,
    { class: "rate", "aria-current": isCurrent },
    element("span", { class: "name" }, isolated(name)),
    bar(rate, top),
    element("strong", {}, percent(shareOf(rate))),
    element(
      "span",
      { class: "note" },
      element("span", { class: "count" }, number(rate[0])),
      ` of ${number(rate[1])} (${intervalInWords(rate)})`,
    ),
  );

/**
 * Every group by its rate, the highest first. Small ones follow, since their rates are mostly chance.
 * @param {number} subject
 * @param {number} polarity
 * @param {number | null} chosen
 * @param {(group: number) => Child} [more] What to say under each.
 */
export function groupRows(subject, polarity, chosen, more = () => null) {
  const rates = ratesIn(tallyOf(subject, polarity), "groups");
  const ranked = [...rates.keys()].sort((left, right) => shareOf(rates[right]) - shareOf(rates[left]));
  const { smallestGroup } = figures.limits;
  const large = ranked.filter((group) => rates[group][1] >= smallestGroup);
  const small = ranked.filter((group) => rates[group][1] < smallestGroup);
  const top = Math.max(0.01, ...(large.length > 0 ? large : small).map((group) => intervalOf(rates[group])[1]));
  /** @param {number} group */
  const row = (group) => {
    const target = reviewsOf(subject, { polarity, group });
    return element(
      "li",
      {},
      rateRow(figures.groups[group].name, rates[group], top, target, group === chosen),
      more(group),
    );
  };
  /** @param {number[]} groups */
  const list = (groups) => groups.length > 0 && element("ol", { class: TONES[polarity] }, ...groups.map(row));
  const isCut = figures.totals.groups > rates.length;
  return [
    note("The highest share of its own reviews first, with 95% intervals."),
    list(large),
    small.length > 0 && note(`With under ${smallestGroup} reviews, too few to compare:`),
    list(small),
    isCut &&
      note(`These are the largest ${rates.length} of ${number(figures.totals.groups)}. The JSON report has them all.`),
  ];
}

// One review, with what was sought marked in it.

import { figures } from "./data.js";
import { element, isolated, note, separated } from "./dom.js";
import { hitsIn } from "./search.js";
import { dayInWords, number, TONES } from "./words.js";

/** @import { Mark, StoredReview } from "./data.js" */

/** A longer review is folded down to the text around its first marks. */
const LONGEST_WHOLE = 900;
const CONTEXT = 160;
const MOST_EXCERPTS = 4;

/** @typedef {{start: number, end: number, style: string}} Stretch */

/**
 * A part of the text, cut wherever a stretch starts or ends.
 * @param {string} text
 * @param {Stretch[]} stretches In order of their starts.
 * @param {number} from
 * @param {number} to
 */
function marked(text, stretches, from, to) {
  const edges = stretches.flatMap(({ start, end }) => [start, end]).filter((edge) => edge > from && edge < to);
  const cuts = [...new Set([from, ...edges, to])].sort((left, right) => left - right);
  const parts = document.createDocumentFragment();
  let [open, next] = [/** @type {Stretch[]} */ ([]), 0];
  cuts.slice(1).forEach((end, index) => {
    const start = cuts[index];
    while (stretches[next]?.start <= start) open.push(stretches[next++]);
    open = open.filter((stretch) => stretch.end > start);
    const styles = [...new Set(open.map(({ style }) => style))].join(" ");
    parts.append(styles ? element("mark", { class: styles }, text.slice(start, end)) : text.slice(start, end));
  });
  return parts;
}

/**
 * The parts of a long text to show, each from a space to a space where there is one.
 * @param {string} text
 * @param {Stretch[]} stretches
 */
function excerpts(text, stretches) {
  /** @param {number} at */
  const gapNear = (at) => {
    if (at <= 0 || at >= text.length) return at <= 0 ? 0 : text.length;
    const space = text.slice(at, at + 30).search(/\s/);
    return space >= 0 ? at + space : at + Number(/[\udc00-\udfff]/.test(text[at]));
  };
  /** @type {[number, number][]} */
  const parts = [];
  for (const { start, end } of stretches.length > 0 ? stretches : [{ start: 0, end: 2 * CONTEXT }]) {
    const [from, to, last] = [gapNear(start - CONTEXT), gapNear(end + CONTEXT), parts.at(-1)];
    if (last && from <= last[1] && to - last[0] <= LONGEST_WHOLE) last[1] = Math.max(last[1], to);
    else if (parts.length < MOST_EXCERPTS && end > (last?.[1] ?? 0)) parts.push([Math.max(from, last?.[1] ?? 0), to]);
  }
  return parts;
}

/**
 * @param {StoredReview} review
 * @param {Mark[]} marks
 * @param {string[]} terms
 */
export function quotation([text, , group, , day, stars, file, row], marks, terms) {
  const hits = hitsIn(text, terms).map(([start, end]) => ({ start, end, style: "hit" }));
  const said = marks.flatMap(([start, length, aspectStart, aspectLength, polarity]) => [
    { start, end: start + length, style: TONES[polarity] },
    { start: aspectStart, end: aspectStart + aspectLength, style: "about" },
  ]);
  /** @param {Stretch[]} some */
  const inOrder = (some) =>
    some.filter(({ start, end }) => end > start).sort((left, right) => left.start - right.start);
  const stretches = inOrder([...hits, ...said]);

  const quote = element("blockquote", { dir: "auto" });
  const showAll = () => quote.replaceChildren(text ? marked(text, stretches, 0, text.length) : note("(no text)"));
  const parts = text.length > LONGEST_WHOLE ? excerpts(text, hits.length > 0 ? inOrder(hits) : stretches) : [];
  const isFolded = parts.length > 0 && parts.reduce((sum, [from, to]) => sum + to - from, 0) < text.length;
  const unfold = element("button", { type: "button", class: "plain" }, "Read it all");
  const source = [
    day && dayInWords(day),
    stars !== null && `${Number(stars.toFixed(1))} ★`,
    group !== null && isolated(figures.groups[group].name),
    figures.files.length > 1 && isolated(figures.files[file]),
    `review ${number(row)}`,
  ];
  const item = element("li", { tabindex: -1 }, quote, note(...separated(source, " · "), isFolded && unfold));
  unfold.onclick = () => {
    showAll();
    unfold.remove();
    item.focus({ preventScroll: true });
  };
  if (!isFolded) showAll();
  else {
    for (const [index, [from, to]] of parts.entries()) {
      quote.append(from > (parts[index - 1]?.[1] ?? 0) ? " … " : "", marked(text, stretches, from, to));
    }
    if (parts[parts.length - 1][1] < text.length) quote.append(" …");
  }
  return item;
}

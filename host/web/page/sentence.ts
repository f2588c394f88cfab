// The box that marks a sentence as it is typed.

import type { Answer, Aspect, Opinion, Polarity, Term } from "../npm/types.js";
import { Dismissed } from "./crew.js";
import { element, one } from "./dom.js";
import type { Loaded } from "./model.js";
import { messageOf } from "./words.js";

const VERDICTS: Record<Polarity, string> = { positive: "Praise", negative: "Complaint", neutral: "Neutral" };

const box = one<HTMLTextAreaElement>("#sentence");
let model: Loaded | null = null;
let isBusy = false;
let isStale = false;

box.addEventListener("input", refresh);

export function markWith(loaded: Loaded): void {
  model = loaded;
  refresh();
}

/** Whatever is typed during an analysis waits for one more, so that no queue builds up. */
async function refresh(): Promise<void> {
  isStale = true;
  while (model && isStale && !isBusy) {
    [isBusy, isStale] = [true, false];
    const text = box.value;
    try {
      show(text, await model.analyze(text));
    } catch (error) {
      if (!(error instanceof Dismissed))
        one("#said").replaceChildren(element("li", { className: "problem" }, messageOf(error)));
    }
    isBusy = false;
  }
}

function show(text: string, { aspects, opinions }: Answer): void {
  const judged = opinions.flatMap(({ aspect, polarity, confidence }) =>
    aspect ? [{ ...aspect, polarity, confidence }] : [],
  );
  const others = aspects.filter((aspect) => !judged.some((known) => overlap(known, aspect)));
  one("#marked").replaceChildren(...marked(text, [...judged, ...others], opinions));
  const lines = [...opinions, ...others].sort((first, second) => first.start - second.start).map(line);
  const nothing = text.trim() ? [element("li", { className: "note" }, "No praise or complaint found.")] : [];
  one("#said").replaceChildren(...(lines.length > 0 ? lines : nothing));
}

const overlap = (first: Term, second: Term): boolean => first.start < second.end && second.start < first.end;

/** An aspect may lie inside an opinion's words, so the text is cut at every edge. */
function marked(text: string, aspects: Aspect[], opinions: Opinion[]): (Node | string)[] {
  const edges = new Set([0, ...[...aspects, ...opinions].flatMap(({ start, end }) => [start, end])]);
  const starts = [...edges].sort((first, second) => first - second);
  return starts.map((start, index) => {
    const end = starts[index + 1] ?? text.length;
    const piece = { term: text.slice(start, end), start, end };
    const aspect = aspects.find((found) => overlap(found, piece));
    const opinion = opinions.find((found) => overlap(found, piece));
    const kinds = [(opinion ?? aspect)?.polarity, aspect && "aspect", opinion && "opinion"].filter(Boolean);
    return kinds.length > 0 ? element("mark", { className: kinds.join(" ") }, piece.term) : piece.term;
  });
}

function line(found: Opinion | Aspect): HTMLElement {
  const isOpinion = "topic" in found;
  const words = isOpinion && found.aspect ? `${found.aspect.term}: ${found.term}` : found.term;
  const facts = `${isOpinion ? found.topic : "aspect"}, ${Math.round(100 * found.confidence)}% sure`;
  const parts = [element("strong", {}, VERDICTS[found.polarity]), " ", element("bdi", {}, words), " "];
  return element("li", { className: found.polarity }, ...parts, element("span", { className: "note" }, `(${facts})`));
}

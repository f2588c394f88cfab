// The bar, and the words beside it.

import { one } from "./dom.js";
import { counted, duration, grouped } from "./words.js";

/** Before this, a guess at the time left would mostly measure the start. */
const SETTLED_MILLISECONDS = 3000;

const bar = one<HTMLProgressElement>("progress");
let started = 0;

function showStep(words: string): void {
  bar.removeAttribute("value");
  one("#progress").textContent = words;
}

export function setRunning(isRunning: boolean): void {
  one<HTMLFieldSetElement>("#settings").disabled = isRunning;
  one("#running").hidden = !isRunning;
  showStep("Reading…");
}

export function showProgress(done: number, all: number): void {
  if (done === 0) started = performance.now();
  if (done === all) {
    showStep("Ranking the findings…");
    return;
  }
  const spent = performance.now() - started;
  const left =
    done > 0 && spent > SETTLED_MILLISECONDS ? `, about ${duration((spent * (all - done)) / done)} left` : "";
  bar.value = done / all;
  one("#progress").textContent = `${grouped(done)} of ${counted(all, "review")}${left}`;
}

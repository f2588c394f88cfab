// The finished report, and the ways to save it.

import { element, one } from "./dom.js";
import type { Written } from "./worker.js";

let addresses: string[] = [];

function addressOf(blob: Blob): string {
  const address = URL.createObjectURL(blob);
  addresses.push(address);
  return address;
}

export function hideResult(): void {
  one("#result").hidden = true;
  one("#frame").replaceChildren();
  for (const address of addresses) URL.revokeObjectURL(address);
  addresses = [];
}

export function showResult({ html, json, findingsCsv, aspectsCsv }: Written, source: string): void {
  hideResult();
  const stem = source.replace(/(\.\w+)?(\.gz)?$/i, "");
  const save = (label: string, blob: Blob, ending: string, className = "button") =>
    element("a", { className, href: addressOf(blob), download: `${stem}-${ending}` }, label);
  one("#saves").replaceChildren(
    save("Save the report", html, "report.html", "button main"),
    save("Findings as CSV", findingsCsv, "findings.csv"),
    save("Aspects as CSV", aspectsCsv, "aspects.csv"),
    save("JSON", json, "report.json"),
  );
  const frame = element("iframe", { title: "The report", src: addressOf(html) });
  frame.sandbox.add("allow-scripts");
  one("#frame").append(frame);
  one("#result").hidden = false;
  // What the report lacks is said just above it.
  (document.querySelector("#warnings li") ?? one("#result")).scrollIntoView();
  one("#result-heading").focus({ preventScroll: true });
}

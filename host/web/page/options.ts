// The form's fields, which are named as the options are.

import type { ReportOptions } from "../npm/types.js";
import { chosenColumns } from "./columns.js";
import { one } from "./dom.js";

/** Each holds its own copy of the model. */
const MOST_WORKERS_UNASKED = 8;

const field = (name: string): HTMLInputElement => one(`#options [name=${name}]`);

field("workers").defaultValue = String(Math.min(navigator.hardwareConcurrency || 2, MOST_WORKERS_UNASKED));

function optionsIn(fields: Iterable<HTMLInputElement>): ReportOptions {
  const valueIn = ({ type, checked, value }: HTMLInputElement) =>
    type === "checkbox" ? checked : type === "number" ? Number(value) : value;
  return Object.fromEntries(
    [...fields].filter(({ value }) => value !== "").map((input) => [input.name, valueIn(input)]),
  );
}

/** Those that decide which columns a file has. */
export const readingOptions = (): ReportOptions =>
  optionsIn(one("#reading").querySelectorAll<HTMLInputElement>("[name]"));

export const reportOptions = (): ReportOptions => ({
  ...readingOptions(),
  ...optionsIn(["dateOrder", "period", "topics", "merge"].map(field)),
  ...chosenColumns(),
  ...(field("compareFiles").checked ? { by: "file" } : {}),
});

export const workerCount = (): number => Number(field("workers").value);

/** What was set for one file could misread the next. */
export function resetReading(): void {
  const inputs = one("#reading").querySelectorAll<HTMLInputElement>("[name]");
  for (const input of [...inputs, field("dateOrder"), field("compareFiles")]) {
    if (input.type === "checkbox") input.checked = false;
    else input.value = "";
  }
}

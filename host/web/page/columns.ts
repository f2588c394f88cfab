// The table in which the user says what each column is for.

import type { ReportOptions } from "../npm/types.js";
import { element, one } from "./dom.js";
import type { Column } from "./worker.js";

const ROLES = { "": "Not used", review: "Review", by: "Group", date: "Date", rating: "Rating" };

interface Row {
  column: Column;
  line: HTMLElement;
  choice: HTMLSelectElement;
}

let rows: Row[] = [];

/** With `keepsChoices`, the same columns as before keep their roles. */
export function showColumns(columns: Column[], keepsChoices: boolean): void {
  const isSame = columns.length === rows.length && columns.every(({ key }, index) => key === rows[index]?.column.key);
  const kept = keepsChoices && isSame ? rows.map(({ choice }) => choice.value) : [];
  rows = columns.map((column, index) => row(column, index, kept[index] ?? column.role ?? ""));
  one("#columns tbody").replaceChildren(...rows.map(({ line }) => line));
  one("#columns").hidden = columns.length === 0;
  shadeUnused();
}

function row(column: Column, index: number, role: string): Row {
  const name = column.name || `Column ${index + 1}`;
  const options = Object.entries(ROLES).map(([value, label]) =>
    element("option", { value, selected: value === role }, label),
  );
  const choice = element("select", { ariaLabel: `Use ${name} as`, onchange: shadeUnused }, ...options);
  const cells = [
    element("th", { scope: "row" }, element("bdi", {}, name)),
    element("td", { className: "note", title: column.example }, element("bdi", {}, column.example)),
    element("td", {}, choice),
  ];
  return { column, choice, line: element("tr", {}, ...cells) };
}

function shadeUnused(): void {
  for (const { line, choice } of rows) line.classList.toggle("unused", choice.value === "");
}

/**
 * The choices as options. They are checked only now, since arrow keys pass through every role on the
 * way to the one that is meant.
 */
export function chosenColumns(): ReportOptions {
  const keys = (role: string) => rows.filter(({ choice }) => choice.value === role).map(({ column }) => column.key);
  const options: ReportOptions = {};
  for (const role of ["by", "date", "rating"] as const) {
    const chosen = keys(role);
    if (chosen.length > 1)
      throw new Error(`Only one column can be used as ${ROLES[role]}, not ${chosen.join(" and ")}.`);
    options[role] = chosen[0];
  }
  [options.noDate, options.noRating] = [!options.date, !options.rating];
  if (rows.length > 0 && keys("review").length === 0) throw new Error("Choose a column to use as Review.");
  // Left alone, the review's column is found in each file, with the command's warnings.
  const isAsFound = rows.every(({ column, choice }) => (column.role === "review") === (choice.value === "review"));
  return isAsFound ? options : { ...options, columns: keys("review") };
}

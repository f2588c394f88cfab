import type { Reading } from "../npm/types.js";

export const grouped = (count: number): string => count.toLocaleString("en");

export const counted = (count: number, thing: string): string => `${grouped(count)} ${thing}${count === 1 ? "" : "s"}`;

export function duration(milliseconds: number): string {
  const seconds = Math.max(1, Math.round(milliseconds / 1000));
  return seconds < 100 ? counted(seconds, "second") : counted(Math.round(seconds / 60), "minute");
}

export function messageOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  if (error.name !== "RuntimeError") return error.message;
  return `The engine stopped (${error.message}), most likely for lack of memory. The tagtone command needs less.`;
}

/** Only of the built-in model is it known which language it reads. */
export function languagesWarning({ otherLanguages }: Reading, isBuiltIn: boolean): string[] {
  const all = otherLanguages.reduce((sum, { reviews }) => sum + reviews, 0);
  if (all === 0) return [];
  const kinds = otherLanguages.map(({ language, reviews }) => `${language ?? "unknown"} ${grouped(reviews)}`);
  const advice = isBuiltIn
    ? "The built-in model reads only English. If you have a model that reads more, drop its file here."
    : "Check that your model reads them.";
  return [`${counted(all, "review")} may not be in English (${kinds.join(", ")}). ${advice}`];
}

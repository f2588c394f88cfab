import type { Reading } from "../npm/types.js";
import type { Loaded } from "./model.js";

const OF_MULTI = ["es", "fr", "de", "it", "pt"];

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

/** The reviews that this model does not read, by their language. */
export function languagesWarning({ otherLanguages }: Reading, { info, file }: Loaded): string[] {
  const unread = otherLanguages.filter(({ tag }) => !info.languages.includes(tag));
  const all = unread.reduce((sum, { reviews }) => sum + reviews, 0);
  if (all === 0) return [];
  const kinds = unread.map(({ language, reviews }) => `${language} ${grouped(reviews)}`).join(", ");
  if (file) return [`${counted(all, "review")} may be in a language that your model cannot read (${kinds}).`];
  const advice = unread.some(({ tag }) => OF_MULTI.includes(tag))
    ? " For Spanish, French, German, Italian and Portuguese, drop the file multi.tagtone here."
    : "";
  return [`${counted(all, "review")} left out, in a language that this model does not read (${kinds}).${advice}`];
}

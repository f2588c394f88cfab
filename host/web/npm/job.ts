// The two ends of a report's making, which the package and the page's workers share.

import type { Export, Reading, Report, ReportOptions } from "./types.js";
import { Job } from "./wasm/tagtone.js";

export function bytesOf(contents: Export["contents"]): Uint8Array {
  if (typeof contents === "string") return new TextEncoder().encode(contents);
  if (ArrayBuffer.isView(contents)) return new Uint8Array(contents.buffer, contents.byteOffset, contents.byteLength);
  if (contents instanceof ArrayBuffer) return new Uint8Array(contents);
  throw new TypeError("a file's contents must be a Uint8Array, an ArrayBuffer or a string");
}

export function textOf(value: unknown, what: string): string {
  if (typeof value !== "string") throw new TypeError(`${what} must be a string`);
  return value;
}

export function startJob(files: Iterable<Export>, options: ReportOptions): Job {
  const job = new Job(JSON.stringify(options));
  try {
    for (const { name, contents } of files) job.read(textOf(name, "a file's name"), bytesOf(contents));
    // This throws if the order of the dates is in doubt.
    job.reading();
    return job;
  } catch (error) {
    job.free();
    throw error;
  }
}

export function finishJob(job: Job): Report {
  const reading: Reading = JSON.parse(job.reading());
  const [html = "", json = "", findingsCsv = "", aspectsCsv = "", ...warnings] = job.finish();
  return { ...reading, warnings, html, json, findingsCsv, aspectsCsv };
}

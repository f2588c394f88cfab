// The two ends of a report's making, which the package and the page's workers share.

import type { Export, Reading, Report, ReportOptions } from "./types.js";
import { Intake, type Job } from "./wasm/tagtone.js";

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
  const intake = new Intake(JSON.stringify(options));
  try {
    for (const { name, contents } of files) intake.read(textOf(name, "a file's name"), bytesOf(contents));
    return intake.takeJob();
  } finally {
    intake.free();
  }
}

export function finishJob(job: Job): Report {
  const reading: Reading = JSON.parse(job.reading());
  const report = job.finish();
  try {
    return {
      ...reading,
      warnings: [...reading.warnings, ...report.warnings()],
      html: report.html(),
      json: report.json(),
      findingsCsv: report.findingsCsv(),
      aspectsCsv: report.aspectsCsv(),
    };
  } finally {
    report.free();
  }
}

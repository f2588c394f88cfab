// What a worker can do. One holds a job, others each hold a model, and the page carries batches between them.

import { expose } from "comlink";
import { finishJob, startJob } from "../npm/job.js";
import type { Answer, Export, ModelInfo, Reading, ReportOptions } from "../npm/types.js";
import { initSync, isModel, type Job, Model, preview } from "../npm/wasm/tagtone.js";

export interface Column {
  name: string;
  /** What names it in an option. */
  key: string;
  example: string;
  role: "review" | "date" | "rating" | null;
}

export interface Preview {
  columns: Column[];
  /** What keeps the file from being read as it stands. */
  problem: string | null;
}

export interface Written {
  warnings: string[];
  html: Blob;
  json: Blob;
  findingsCsv: Blob;
  aspectsCsv: Blob;
}

/** Enough of a file to tell a model by. */
const HEAD_BYTES = 64;

let model: Model;
let job: Job;

async function bytesIn(file: File, end?: number): Promise<Uint8Array> {
  try {
    return new Uint8Array(await (end ? file.slice(0, end) : file).arrayBuffer());
  } catch {
    throw new Error(`${file.name}: cannot be read. If it has changed since you chose it, choose it again.`);
  }
}

/** The mark tells Excel that it is UTF-8. */
const table = (text: string): Blob => new Blob(["\uFEFF", text], { type: "text/csv" });

const service = {
  start(module: WebAssembly.Module): void {
    initSync({ module });
  },

  isModel: async (file: File): Promise<boolean> => isModel(await bytesIn(file, HEAD_BYTES)),

  load(bytes: ArrayBuffer, isBuiltIn: boolean): ModelInfo {
    model = new Model(new Uint8Array(bytes), isBuiltIn);
    return JSON.parse(model.info());
  },

  analyze: (text: string): Answer => JSON.parse(model.analyze([text]))[0],

  work: (batch: Uint8Array): Uint8Array => model.work(batch),

  preview: async (file: File, options: ReportOptions): Promise<Preview> =>
    JSON.parse(preview(file.name, await bytesIn(file), JSON.stringify(options))),

  async read(files: File[], options: ReportOptions): Promise<Reading> {
    const exports: Export[] = [];
    for (const file of files) exports.push({ name: file.name, contents: await bytesIn(file) });
    job = startJob(exports, options);
    return JSON.parse(job.reading());
  },

  nextBatch: (): Uint8Array | undefined => job.nextBatch(),

  collect: (worked: Uint8Array): [number, Reading] => [job.collect(worked), JSON.parse(job.reading())],

  finish(): Written {
    const { warnings, html, json, findingsCsv, aspectsCsv } = finishJob(job);
    return {
      warnings,
      html: new Blob([html], { type: "text/html" }),
      json: new Blob([json], { type: "application/json" }),
      findingsCsv: table(findingsCsv),
      aspectsCsv: table(aspectsCsv),
    };
  },
};

export type Service = typeof service;

expose(service);

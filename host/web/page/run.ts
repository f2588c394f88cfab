// One run, from files to a written report.

import type { Reading, ReportOptions } from "../npm/types.js";
import { Crew, type Helper } from "./crew.js";
import type { Written } from "./worker.js";

export interface Run {
  files: File[];
  options: ReportOptions;
  model: ArrayBuffer;
  workers: number;
  signal: AbortSignal;
  onRead(reading: Reading): void;
  onProgress(done: number, all: number): void;
}

export function run({ files, options, model, workers, signal, onRead, onProgress }: Run): Promise<Reading & Written> {
  return Crew.during(signal, async (crew) => {
    const desk = await crew.hire();
    const reading = await desk.read(files, options);
    onRead(reading);
    let done = 0;
    const analyse = async () => {
      // A small file needs few workers, so each starts with its first batch.
      let helper: Helper | undefined;
      for (let batch = await desk.nextBatch(); batch; batch = await desk.nextBatch()) {
        if (!helper) {
          helper = await crew.hire();
          await helper.load(model);
        }
        const reviews = await desk.collect(await helper.work(batch));
        done += reviews;
        onProgress(done, reading.reviews);
      }
    };
    await Promise.all(Array.from({ length: workers }, analyse));
    return { ...reading, ...(await desk.finish()) };
  });
}

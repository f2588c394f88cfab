// One run, from files to a written report.

import type { Reading, ReportOptions } from "../npm/types.js";
import { Crew, type Helper } from "./crew.js";
import type { Loaded } from "./model.js";
import type { Written } from "./worker.js";

export interface Run {
  files: File[];
  options: ReportOptions;
  model: Loaded;
  workers: number;
  signal: AbortSignal;
  /** The reading has the languages of the reviews that are done. */
  onProgress(done: number, reading: Reading): void;
}

export function run({ files, options, model, workers, signal, onProgress }: Run): Promise<Reading & Written> {
  return Crew.during(signal, async (crew) => {
    const desk = await crew.hire();
    let reading = await desk.read(files, options);
    let done = 0;
    onProgress(done, reading);
    const analyse = async () => {
      // A small file needs few workers, so each starts with its first batch.
      let helper: Helper | undefined;
      for (let batch = await desk.nextBatch(); batch; batch = await desk.nextBatch()) {
        if (!helper) {
          helper = await crew.hire();
          await helper.load(model.bytes, model.file === null);
        }
        const [reviews, latest] = await desk.collect(await helper.work(batch));
        [done, reading] = [done + reviews, latest];
        onProgress(done, reading);
      }
    };
    await Promise.all(Array.from({ length: workers }, analyse));
    return { ...reading, ...(await desk.finish()) };
  });
}

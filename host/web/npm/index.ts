import { read } from "#read";
import { bytesOf, finishJob, startJob, textOf } from "./job.js";
import type { Answer, Model } from "./types.js";
import initialise, { Model as Engine } from "./wasm/tagtone.js";

export type * from "./types.js";

let module: Promise<unknown> | undefined;

/** Loads the built-in model, or else a `.tagtone` file from its contents or its address. */
export async function load(model?: Uint8Array | ArrayBuffer | URL): Promise<Model> {
  if (typeof model === "string") throw new TypeError("a model is given by its file's bytes, or by a URL object");
  // Bundlers know this form of address, and copy the file.
  const source = model ?? new URL("./model.tagtone", import.meta.url);
  const [bytes] = await Promise.all([source instanceof URL ? read(source) : bytesOf(source), loadModule()]);
  return wrapped(new Engine(bytes, model === undefined));
}

function loadModule(): Promise<unknown> {
  module ??= read(new URL("./wasm/tagtone_bg.wasm", import.meta.url))
    .then((bytes) => initialise({ module_or_path: bytes }))
    .catch((error: unknown) => {
      // A later call may try again.
      module = undefined;
      throw error;
    });
  return module;
}

function wrapped(loaded: Engine): Model {
  let held: Engine | null = loaded;
  const engine = (): Engine => {
    if (!held) throw new Error("the model has been freed");
    return held;
  };
  const analyzeBatch = (texts: readonly string[]): Answer[] =>
    JSON.parse(engine().analyze(texts.map((text) => textOf(text, "a review"))));
  return {
    info: JSON.parse(loaded.info()),
    analyze: (text) => analyzeBatch([text])[0] as Answer,
    analyzeBatch,
    polarity: (text, term) => JSON.parse(engine().polarity(textOf(text, "a review"), textOf(term, "a term"))),
    report(files, options = {}) {
      const job = startJob([files].flat(), options);
      try {
        for (let batch = job.nextBatch(); batch; batch = job.nextBatch()) job.collect(engine().work(batch));
        return finishJob(job);
      } finally {
        job.free();
      }
    },
    free() {
      held?.free();
      held = null;
    },
  };
}

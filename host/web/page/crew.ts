// Workers that end together, which also frees their memory.

import { type Remote, wrap } from "comlink";
import { stored } from "./stored.js";
import type { Service } from "./worker.js";

export type Helper = Remote<Service>;

const module = stored("module").then((bytes) => WebAssembly.compile(bytes));
const script = stored("worker").then((bytes) => URL.createObjectURL(new Blob([bytes], { type: "text/javascript" })));

export class Dismissed extends Error {}

export class Crew {
  #workers: Worker[] = [];
  #isDismissed = false;
  #fail: (error: Error) => void = () => {};
  /** A call to a worker that has ended is never answered, so this stands in for its answer. */
  #failure = new Promise<never>((_, reject) => {
    this.#fail = reject;
  });

  constructor() {
    this.#failure.catch(() => {});
  }

  /** Does some work with a new crew, until it ends or `signal` ends it. */
  static async during<Result>(signal: AbortSignal, work: (crew: Crew) => Promise<Result>): Promise<Result> {
    const crew = new Crew();
    const dismiss = () => crew.dismiss();
    if (signal.aborted) dismiss();
    signal.addEventListener("abort", dismiss);
    try {
      return await crew.watch(work(crew));
    } finally {
      signal.removeEventListener("abort", dismiss);
      dismiss();
    }
  }

  async hire(): Promise<Helper> {
    const [compiled, address] = await Promise.all([module, script]);
    if (this.#isDismissed) throw new Dismissed();
    const worker = new Worker(address);
    this.#workers.push(worker);
    worker.onerror = ({ message }) => this.#fail(new Error(`A worker failed: ${message ?? "it could not start"}`));
    const helper = wrap<Service>(worker);
    await this.watch(helper.start(compiled));
    return helper;
  }

  /** The same answer, unless the crew fails or is dismissed first. */
  watch<Result>(answer: Promise<Result>): Promise<Result> {
    return Promise.race([this.#failure, answer]);
  }

  dismiss(): void {
    this.#isDismissed = true;
    for (const worker of this.#workers.splice(0)) worker.terminate();
    this.#fail(new Dismissed());
  }
}

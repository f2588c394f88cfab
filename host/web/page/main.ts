// Joins the page's parts: files come in, their columns are shown, and a run makes the report.

import type { Reading } from "../npm/types.js";
import { showColumns } from "./columns.js";
import { Crew, Dismissed } from "./crew.js";
import { element, one } from "./dom.js";
import { type Loaded, loadModel, nameOf } from "./model.js";
import { readingOptions, reportOptions, resetReading, workerCount } from "./options.js";
import { setRunning, showProgress } from "./progress.js";
import { hideResult, showResult } from "./result.js";
import { run } from "./run.js";
import { markWith } from "./sentence.js";
import { onFiles } from "./sources.js";
import { stored } from "./stored.js";
import { counted, duration, languagesWarning, messageOf } from "./words.js";

/** Files are held whole in memory. */
const MOST_MEGABYTES = 500;

let files: File[] = [];
let model: Promise<Loaded> = stored("model").then((bytes) => loadModel(bytes, null));
let previewed: Promise<void> = Promise.resolve();
let task = new AbortController();

/** Ends whatever was going on with the files. */
function nextTask(): AbortSignal {
  task.abort();
  task = new AbortController();
  setRunning(false);
  for (const place of ["#problem", "#status", "#warnings"]) one(place).replaceChildren();
  return task.signal;
}

const tellIn = (place: string) => (error: unknown) => {
  if (error instanceof Dismissed) return;
  one(place).textContent = messageOf(error);
  if (/--(?!column|by|rating|date\b(?!-))/.test(messageOf(error))) one<HTMLDetailsElement>("#more").open = true;
  one(place).scrollIntoView({ block: "nearest" });
};

function useModel(loaded: Loaded): void {
  one("#model").textContent = `The model is ${nameOf(loaded)}.`;
  markWith(loaded);
}

/** A file that fails to load leaves the last model in use. */
async function takeModel(file: File): Promise<void> {
  const before = await model;
  const loaded = await loadModel(await file.arrayBuffer(), file.name).catch((error: unknown) => {
    throw new Error(`${file.name}: ${messageOf(error)}`);
  });
  model = Promise.resolve(loaded);
  useModel(loaded);
  before.release();
  one("#status").textContent = `The next report will be made by ${nameOf(loaded)}.`;
}

async function take(given: File[]): Promise<void> {
  one("#file-problem").replaceChildren();
  if (given.reduce((sum, { size }) => sum + size, 0) > MOST_MEGABYTES * 1e6) {
    throw new Error(`This page takes up to ${MOST_MEGABYTES} MB at a time. The tagtone command reads more.`);
  }
  const areModels = await Crew.during(new AbortController().signal, async (crew) => {
    const helper = await crew.hire();
    return Promise.all(given.map((file) => /\.tagtone$/i.test(file.name) || helper.isModel(file)));
  });
  const [first, ...others] = given.filter((_, index) => areModels[index]);
  if (others.length > 0) throw new Error("Only one model can be used at a time.");
  if (first) await takeModel(first);
  const reviews = given.filter((_, index) => !areModels[index]);
  if (reviews.length === 0) return;
  files = reviews;
  hideResult();
  resetReading();
  showColumns([], false);
  one("#source").replaceChildren(element("bdi", {}, files.map(({ name }) => name).join(", ")));
  one("#compare").hidden = files.length < 2;
  one("#setup").hidden = false;
  await preview(false);
  one("#source").focus();
  one("#setup").scrollIntoView({ block: "nearest" });
}

function preview(keepsChoices: boolean): Promise<void> {
  const [signal, first] = [nextTask(), files[0] as File];
  one("#plain").hidden = true;
  one("#status").textContent = "Looking at the columns…";
  previewed = Crew.during(signal, async (crew) => (await crew.hire()).preview(first, readingOptions()))
    .finally(() => signal.aborted || one("#status").replaceChildren())
    .then(({ columns, problem }) => {
      showColumns(columns, keepsChoices);
      one("#plain").hidden = columns.length > 0 || problem !== null;
      if (problem) throw new Error(problem);
    })
    .catch(tellIn("#problem"));
  return previewed;
}

async function makeReport(): Promise<void> {
  // Leaving a changed field for this button has started a preview.
  await previewed;
  const loaded = await model;
  const [signal, options, started] = [nextTask(), reportOptions(), performance.now()];
  const warn = (reading: Reading) => {
    const warnings = [...languagesWarning(reading, loaded), ...reading.warnings];
    one("#warnings").replaceChildren(...warnings.map((warning) => element("li", {}, warning)));
  };
  const onProgress = (done: number, reading: Reading) => {
    warn(reading);
    showProgress(done, reading.reviews);
  };
  setRunning(true);
  one("#cancel").focus();
  try {
    const report = await run({ files, options, model: loaded, workers: workerCount(), signal, onProgress });
    setRunning(false);
    warn(report);
    const time = duration(performance.now() - started);
    one("#status").textContent = `${counted(report.reviews, "review")} read in ${time} by ${nameOf(loaded)}.`;
    showResult(report, files[0]?.name ?? "");
  } catch (error) {
    if (signal.aborted) return;
    setRunning(false);
    one("#start").focus();
    throw error;
  }
}

model.then(useModel, (error: unknown) => {
  one("#said").replaceChildren();
  tellIn("#file-problem")(`This browser cannot run the engine, which needs WebAssembly with SIMD: ${messageOf(error)}`);
});
onFiles((given) => take(given).catch(tellIn("#file-problem")));
one("#reading").onchange = () => preview(true);
one("#columns").onchange = () => one("#problem").replaceChildren();
one("#options").onsubmit = (event) => {
  event.preventDefault();
  makeReport().catch(tellIn("#problem"));
};
one("#cancel").onclick = () => {
  nextTask();
  one("#status").textContent = "Cancelled.";
  one("#start").focus();
};

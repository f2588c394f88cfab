// A model, with a worker that holds it for single sentences.

import type { Answer, ModelInfo } from "../npm/types.js";
import { Crew } from "./crew.js";

export interface Loaded {
  bytes: ArrayBuffer;
  info: ModelInfo;
  /** The file's name, unless it is the built-in one. */
  file: string | null;
  analyze(text: string): Promise<Answer>;
  release(): void;
}

export async function loadModel(bytes: ArrayBuffer, file: string | null): Promise<Loaded> {
  const crew = new Crew();
  try {
    const helper = await crew.hire();
    const info = await crew.watch(helper.load(bytes, file === null));
    return { bytes, info, file, analyze: (text) => crew.watch(helper.analyze(text)), release: () => crew.dismiss() };
  } catch (error) {
    crew.dismiss();
    throw error;
  }
}

export const nameOf = ({ info, file }: Loaded): string =>
  file ? `${info.name}, from ${file}` : `the built-in ${info.name}`;

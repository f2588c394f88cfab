// What the page carries inside itself, gzipped and in base 64.

import { one } from "./dom.js";

export function stored(name: "module" | "model" | "worker" | "reviews"): Promise<ArrayBuffer> {
  const letters = atob(one(`#stored-${name}`).textContent);
  const bytes = new Uint8Array(letters.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = letters.charCodeAt(index);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

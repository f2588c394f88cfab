import { readFile } from "node:fs/promises";
import { read as download } from "./read-web.js";

/** Node's `fetch` opens no files. */
export const read = (address: URL): Promise<Uint8Array> =>
  address.protocol === "file:" ? readFile(address) : download(address);

// Prints what a model's file finds in a text: `node analyze.js MODEL TEXT`.

import { readFileSync } from "node:fs";
import { load } from "tagtone";

const [file, text] = process.argv.slice(2);
console.log(JSON.stringify((await load(readFileSync(file))).analyze(text)));

// Prints a report's JSON: `node report.js MODEL FILE OPTIONS`.

import { readFileSync } from "node:fs";
import { load } from "tagtone";

const [model, name, options] = process.argv.slice(2);
console.log((await load(readFileSync(model))).report({ name, contents: readFileSync(name) }, JSON.parse(options)).json);

// Runs a test binary built for wasm32-unknown-unknown, the browsers' target. It has no arguments and
// no output there, so every test runs, and one that fails traps with its name in the stack.
import { readFileSync } from "node:fs";

Error.stackTraceLimit = 40;
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
process.exitCode = instance.exports.main(0, 0);
console.log(process.exitCode === 0 ? "all tests passed under node" : "tests failed under node");

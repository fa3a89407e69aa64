// Runs a test program that was built for wasm32-unknown-unknown. It cannot print, so a failure is a trap, and the stack
// names the test.

import { readFileSync } from 'node:fs';

Error.stackTraceLimit = Infinity;
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
process.exitCode = instance.exports.main(0, 0);
console.log(process.exitCode === 0 ? 'the core passes its tests under Node' : 'the tests failed under Node');

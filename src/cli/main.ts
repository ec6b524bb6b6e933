#!/usr/bin/env node
import { readAhead } from "../node/io/bundled-model.ts";

const words = process.argv.slice(2);
// Reading the default model takes about as long as compiling the rest of the command, so the two go on together.
if (words[0] === "tag" && !words.some((word) => word.startsWith("--model"))) readAhead();
await (await import("./program.ts")).runProgram(words);

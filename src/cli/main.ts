#!/usr/bin/env node
// The command is built as CommonJS, which Node starts sooner and whose bytecode can be cached.
import { join } from "node:path";
import { readAhead } from "../node/io/bundled-model.ts";
import { preload } from "./code-cache.ts";

const words = process.argv.slice(2);
if (words[0] === "tag") {
  // Another thread reads the default model while this one loads the code.
  if (!words.some((word) => word.startsWith("--model"))) readAhead();
  preload(join(__dirname, "cli-tagging.cjs"));
}
void import("./program.ts").then(({ runProgram }) => runProgram(words));

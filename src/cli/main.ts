#!/usr/bin/env node
import { CommanderError } from "commander";
import { MixtagError } from "../errors.ts";
import { createProgram } from "./program.ts";
import { say } from "./terminal.ts";

/** Tells the user what went wrong, and gives the exit status. */
function report(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  if ((error as NodeJS.ErrnoException).code === "EPIPE") return 0;
  if ((error as Error).name === "AbortError") {
    say("mixtag: cancelled.");
    return 130;
  }
  say(`mixtag: ${error instanceof MixtagError ? error.message : (error as Error).stack}`);
  return error instanceof MixtagError && error.code === "usage" ? 2 : 1;
}

process.stdout.on("error", (error) => process.exit(report(error)));
try {
  await (await createProgram(process.argv.slice(2))).parseAsync();
} catch (error) {
  process.exitCode = report(error);
}

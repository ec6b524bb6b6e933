#!/usr/bin/env node
import { CommanderError } from "commander";
import { MixtagError } from "../core/errors.ts";
import { fileError } from "../node/io/files.ts";
import { createProgram } from "./program.ts";
import { say } from "./terminal.ts";

/** Tells the user what went wrong, and gives the exit status. */
function report(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  if ((error as Error).name === "AbortError") {
    say("mixtag: cancelled.");
    return 130;
  }
  say(`mixtag: ${error instanceof MixtagError ? error.message : (error as Error).stack}`);
  return error instanceof MixtagError && error.code === "usage" ? 2 : 1;
}

// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) =>
  process.exit(error.code === "EPIPE" ? 0 : report(fileError(error, "stdout", "output"))),
);
try {
  await (await createProgram(process.argv.slice(2))).parseAsync();
} catch (error) {
  process.exitCode = report(error);
  // A pending read of a live feed would keep the command from ending.
  process.stdin.destroy();
}

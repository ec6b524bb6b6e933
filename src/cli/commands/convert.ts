import type { Command } from "commander";
import { cleanOptions } from "../../corpus/clean.ts";
import { readOptions, writeOptions } from "../../corpus/options.ts";
import { convert } from "../../node/api/corpus-tools.ts";
import { addFlags } from "../flags.ts";
import { filesOrPipe } from "../inputs.ts";
import { say, terminalControl } from "../terminal.ts";

export function define(command: Command): void {
  command
    .argument("[file...]", "posts or corpora in any format; none, or -, reads standard input")
    .option("-o, --output <file>", "write here, not to standard output");
  addFlags(command, writeOptions, cleanOptions, readOptions).action(async (files: string[], flags) => {
    const { posts, dropped } = await convert(filesOrPipe(files, "Name a file."), { ...flags, ...terminalControl() });
    const losses = Object.entries(dropped)
      .filter(([, count]) => count > 0)
      .map(([what, count]) => `; ${what} dropped: ${count}`);
    if (flags.output || losses.length > 0) say(`Posts written: ${posts}${losses.join("")}.`);
  });
}

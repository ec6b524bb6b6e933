import type { Command } from "commander";
import { readOptions, writeOptions } from "../../corpus/options.ts";
import { splitOptions } from "../../corpus/split.ts";
import { split } from "../../node/api/corpus-tools.ts";
import { addFlags } from "../flags.ts";
import { textTable } from "../table.ts";
import { terminalControl } from "../terminal.ts";

const outputOptions = writeOptions.pick({ scheme: true, offsets: true }).extend({
  to: writeOptions.shape.to.describe(
    "the parts' format (default: conll, conllu, crfsuite or lines as the input, else jsonl)",
  ),
});

export function define(command: Command): void {
  command.argument("<file...>", "the corpus").requiredOption("-o, --output <folder>", "where the parts go");
  addFlags(command, splitOptions, outputOptions, readOptions).action(async (files: string[], flags) => {
    const parts = await split(files, { ...flags, ...terminalControl() });
    const rows = parts.map(({ path, documents }) => [
      path,
      documents.length,
      documents.flatMap((post) => post.entities ?? []).length,
    ]);
    console.log(textTable(["file", "posts", "entities"], rows));
  });
}

import type { Command } from "commander";
import { corpusOptions, nearestWords, neighbourOptions, pruneOptions, pruneVectors } from "../../node/io/vectors.ts";
import { addFlags, flagsOf } from "../flags.ts";
import { textTable } from "../table.ts";
import { say, terminalControl } from "../terminal.ts";

const FILE = "word2vec, GloVe, fastText .vec or quantised vectors, gzipped or not";

async function prune(file: string, flags: { output: string }): Promise<void> {
  const { words, dimensions } = await pruneVectors(file, flags.output, {
    ...flagsOf(pruneOptions, flags),
    ...flagsOf(corpusOptions, flags),
    ...terminalControl(),
  });
  say(`Wrote ${words.length} words of ${dimensions} dimensions.`);
}

async function neighbours(file: string, words: string[], flags: { json?: boolean }): Promise<void> {
  const found = await nearestWords(file, words, { ...flagsOf(neighbourOptions, flags), ...terminalControl() });
  if (flags.json) {
    console.log(JSON.stringify(words.map((word, index) => ({ word, neighbours: found[index] }))));
    return;
  }
  const rows = found.flatMap((nearest, index) =>
    nearest.map(({ word, cosine }) => [words[index], word, cosine.toFixed(3)]),
  );
  console.log(textTable(["word", "neighbour", "cosine"], rows, 2));
}

export function define(command: Command): void {
  const pruner = command
    .command("prune")
    .description("keep some words or dimensions, convert, or quantise to a byte a value");
  pruner
    .argument("<file>", FILE)
    .requiredOption("-o, --output <file>", "where to write; .gz is gzipped, - is standard output");
  addFlags(pruner, pruneOptions, corpusOptions).action(prune);
  const finder = command.command("neighbours").alias("neighbors").description("list the nearest words by cosine");
  finder.argument("<file>", FILE).argument("<word...>", "the words to look up").option("--json", "print JSON");
  addFlags(finder, neighbourOptions).action(neighbours);
}

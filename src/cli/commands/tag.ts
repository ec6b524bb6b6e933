import type { Command } from "commander";
import type { Document } from "../../core/document.ts";
import { MixtagError } from "../../core/errors.ts";
import { refuseUnused } from "../../core/options.ts";
import { postFilters } from "../../corpus/clean.ts";
import { formatNamedBy } from "../../corpus/format-names.ts";
import { readOptions, type WriteOptions, writeOptions } from "../../corpus/options.ts";
import { tagBatches, tagStreamOptions } from "../../node/api/tag-stream.ts";
import { load } from "../../node/host/models.ts";
import { guardInputs, streamCorpus, writeCorpus } from "../../node/io/corpus.ts";
import { refuseOverwrite, STANDARD } from "../../node/io/streams.ts";
import { listOptions } from "../../rules/options.ts";
import type { Tagger } from "../../tagger/tagger.ts";
import { addFlags, flagsOf } from "../flags.ts";
import { filesOrPipe } from "../inputs.ts";
import { terminalControl } from "../terminal.ts";

interface Flags {
  text?: string;
  model?: string;
  output?: string;
  link?: boolean;
}

/** Labels in the input are read only by a typing model, so the options about them are left out. */
const inputOptions = readOptions.omit({ inputScheme: true, tagNames: true, misaligned: true, acceptPredictions: true });

function outputOptions(flags: Flags, output: string): WriteOptions {
  const given = flagsOf(writeOptions, flags);
  const onScreen = output === STANDARD && process.stdout.isTTY;
  const to = given.to ?? formatNamedBy(output) ?? (onScreen && !given.tokens && !given.offsets ? "highlight" : "jsonl");
  return {
    allPosts: false,
    predicted: true,
    linked: Boolean(flags.link),
    ...given,
    to,
    colour: onScreen && process.stdout.hasColors(),
  };
}

async function* withTokens(batches: AsyncIterable<Document[]>, tagger: Tagger): AsyncGenerator<Document[]> {
  for await (const batch of batches) yield batch.map((post) => tagger.withTokens(post));
}

async function run(files: string[], flags: Flags): Promise<void> {
  const { text, model, output = STANDARD } = flags;
  if (text !== undefined && files.length > 0) {
    throw new MixtagError("usage", "Both --text and a file were given.", "Choose one.");
  }
  if (text !== undefined)
    refuseUnused({ ...flagsOf(inputOptions, flags), ...flagsOf(postFilters, flags) }, "with --text");
  const paths = text === undefined ? filesOrPipe(files, "Name a file, give --text, or give - to type posts.") : [];
  const { signal, onWarning, onProgress } = terminalControl();
  const reading = { ...flagsOf(inputOptions, flags), ignoreLabels: true, signal, onWarning };
  const writing = { ...outputOptions(flags, output), skipInvalid: reading.skipInvalid, signal, onWarning };
  const lists = flagsOf(listOptions, flags);
  await guardInputs(output, paths, { ...reading, ...writing });
  await refuseOverwrite(output, [
    model,
    ...Object.values(lists)
      .flat()
      .filter((value) => typeof value === "string"),
  ]);

  // The writers convert offsets, since some need to slice the text first.
  const { offsets: _, ...tagging } = flagsOf(tagStreamOptions, flags);
  const tagger = await load(model, { ...lists, threads: tagging.threads, signal, onProgress });
  // A typing model labels the spans that the input has.
  reading.ignoreLabels = tagger.data.kind !== "typing";
  if (reading.ignoreLabels) refuseUnused({ inputOffsets: reading.inputOffsets }, "unless the model is a typing model");
  const posts: Document[] | AsyncIterable<Document[]> = text === undefined ? streamCorpus(paths, reading) : [{ text }];
  const watching = { signal, onWarning, onProgress: output === STANDARD ? undefined : onProgress };
  const tagged = tagBatches(posts, { ...tagging, ...watching, model: tagger });
  await writeCorpus(writing.tokens ? withTokens(tagged, tagger) : tagged, output, writing);
}

export function define(command: Command): void {
  command
    .argument("[file...]", "posts in any format; none, or -, reads standard input")
    .option("--text <post>", "tag this one post")
    .option("--model <model>", "small, accurate, hf:OWNER/NAME, a folder, or a .mixtag file or address")
    .option("-o, --output <file>", "write here, not to standard output");
  addFlags(command, tagStreamOptions, listOptions, writeOptions, inputOptions).action(run);
}

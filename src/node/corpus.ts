import type { Document } from "../corpus/document.ts";
import { formatNamedBy } from "../corpus/formats.ts";
import { collect } from "../corpus/input.ts";
import type { ReadOptions, WriteOptions } from "../corpus/options.ts";
import { readDocuments } from "../corpus/read.ts";
import { type Documents, writeDocuments } from "../corpus/write.ts";
import { openSource, writePieces } from "./streams.ts";

/** One path or several; `-` is standard input. */
export type Paths = string | readonly string[];

/** The posts of some files in flat memory: one array for each chunk read. */
export async function* streamCorpus(paths: Paths, options: ReadOptions = {}): AsyncGenerator<Document[]> {
  for (const path of [paths].flat()) yield* readDocuments(openSource(path, options.signal), options);
}

export function readCorpus(paths: Paths, options?: ReadOptions): Promise<Document[]> {
  return collect(streamCorpus(paths, options));
}

/** Writes posts, or a stream of arrays of them, to a file (atomically) or to `-`, standard output. */
export async function writeCorpus(documents: Documents, path: string, options: WriteOptions = {}): Promise<void> {
  await writePieces(writeDocuments(documents, { ...options, to: options.to ?? formatNamedBy(path) }), path);
}

// Reading and writing corpora for programs, which may misspell an option.
import type { Document } from "../../core/document.ts";
import { type ReadOptions, readOptions, type WriteOptions, writeOptions } from "../../corpus/options.ts";
import { refuseUnknown } from "../../corpus/unused-options.ts";
import type { Documents } from "../../corpus/write.ts";
import * as files from "../io/corpus.ts";

/** The posts of some files in flat memory: one array for each chunk read. */
export async function* streamCorpus(paths: files.Paths, options: ReadOptions = {}): AsyncGenerator<Document[]> {
  refuseUnknown(options, readOptions);
  yield* files.streamCorpus(paths, options);
}

export async function readCorpus(paths: files.Paths, options: ReadOptions = {}): Promise<Document[]> {
  refuseUnknown(options, readOptions);
  return files.readCorpus(paths, options);
}

/** Writes posts, or a stream of arrays of them, to a file (atomically) or to `-`, standard output. */
export async function writeCorpus(documents: Documents, path: string, options: WriteOptions = {}): Promise<void> {
  refuseUnknown(options, writeOptions);
  return files.writeCorpus(documents, path, options);
}

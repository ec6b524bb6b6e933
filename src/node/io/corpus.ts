import type { Document } from "../../core/document.ts";
import { formatNamedBy } from "../../corpus/format-names.ts";
import { firePostsPath, neelPostsPath } from "../../corpus/formats/posts.ts";
import { collect } from "../../corpus/input.ts";
import type { ReadOptions, WriteOptions } from "../../corpus/options.ts";
import { readDocuments } from "../../corpus/read.ts";
import { type Documents, writeDocuments } from "../../corpus/write.ts";
import { openSource, refuseOverwrite, STANDARD, writePieces } from "./streams.ts";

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
  const to = options.to ?? formatNamedBy(path);
  if (to !== "fire" || path === STANDARD) return writePieces(writeDocuments(documents, { ...options, to }), path);
  // FIRE keeps the posts in a second file.
  const all = Symbol.asyncIterator in documents ? await collect(documents) : documents;
  await writePieces(writeDocuments(all, { ...options, to: "fire-posts" }), firePostsPath(path));
  await writePieces(writeDocuments(all, { ...options, to }), path);
}

/** Refuses to let `writeCorpus` replace a file that is being read. */
export async function guardInputs(
  output: string | undefined,
  inputs: Paths,
  { to, posts }: WriteOptions & ReadOptions,
): Promise<void> {
  const read = [inputs].flat().flatMap((path) => [path, neelPostsPath(path)]);
  await refuseOverwrite(output, [...read, posts]);
  if (output && to === "fire") await refuseOverwrite(firePostsPath(output), [...read, posts]);
}

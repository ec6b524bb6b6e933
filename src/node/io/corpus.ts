import type { Document } from "../../core/document.ts";
import { MixtagError } from "../../core/errors.ts";
import { checkOutputName, extensionOf, formatNamedBy, type InputFormat } from "../../corpus/format-names.ts";
import { firePostsPath, neelPostsPath } from "../../corpus/formats/posts.ts";
import { collect } from "../../corpus/input.ts";
import type { ReadOptions, WriteOptions } from "../../corpus/options.ts";
import { readDocuments } from "../../corpus/read.ts";
import { refuseUnread } from "../../corpus/unused-options.ts";
import { type Documents, writeDocuments } from "../../corpus/write.ts";
import { openSource, refuseOverwrite, STANDARD, writePieces } from "./streams.ts";

/** One path or several; `-` is standard input. */
export type Paths = string | readonly string[];

/**
 * The posts of some files in flat memory: one array for each chunk read. A caller that listens with `onFormat` may read
 * more files with these options, and so judges for itself whether they are used.
 */
export async function* streamCorpus(paths: Paths, options: ReadOptions = {}): AsyncGenerator<Document[]> {
  const files = [paths].flat();
  const formats: InputFormat[] = [];
  const onFormat = (format: InputFormat): void => {
    if (formats.push(format) === files.length) refuseUnread(options, formats);
  };
  for (const path of files) yield* readDocuments(openSource(path, options.signal), { onFormat, ...options });
}

export function readCorpus(paths: Paths, options?: ReadOptions): Promise<Document[]> {
  return collect(streamCorpus(paths, options));
}

/**
 * A table's header must name the fields of posts that are still to come, so they wait in a temporary file. `sample`
 * gains each post that has a new field.
 */
async function* surveyed(
  batches: AsyncIterable<readonly Document[]>,
  sample: Document[],
): AsyncGenerator<readonly Document[]> {
  const names = new Set<string>();
  const isNovel = ({ fields = {} }: Document): boolean =>
    Object.keys(fields).filter((name) => names.size < names.add(name).size).length > 0;
  const { Spool } = await import("./spool.ts");
  const spool = await Spool.open<readonly Document[]>();
  try {
    for await (const batch of batches) {
      sample.push(...batch.filter((post, at) => isNovel(post) || at + sample.length === 0));
      await spool.add(batch);
    }
    yield* spool.all();
  } finally {
    await spool.close();
  }
}

/** Writes posts, or a stream of arrays of them, to a file (atomically) or to `-`, standard output. */
export async function writeCorpus(documents: Documents, path: string, options: WriteOptions = {}): Promise<void> {
  const to = options.to ?? formatNamedBy(path);
  checkOutputName(path, to);
  if (path === STANDARD) {
    if (to !== "xlsx" || !process.stdout.isTTY) return writePieces(writeDocuments(documents, options));
    throw new MixtagError("usage", "A workbook cannot be shown in a terminal.", "Name a file with --output.");
  }
  if ((to === "csv" || to === "tsv") && Symbol.asyncIterator in documents) {
    const sample: Document[] = [];
    return writePieces(writeDocuments(surveyed(documents, sample), { ...options, to, sample }), path);
  }
  if (to !== "fire")
    return writePieces(writeDocuments(documents, { ...options, to, extension: extensionOf(path) }), path);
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

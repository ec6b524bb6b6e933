// `convert`, `check` and `split` on files.

import { readdir, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import type { Document } from "../../core/document.ts";
import { MixtagError } from "../../core/errors.ts";
import { fingerprint } from "../../core/text/fingerprint.ts";
import { type CheckedFile, type CheckReport, checkDocuments } from "../../corpus/check.ts";
import { Cleaner, type CleanOptions, cleanOptions } from "../../corpus/clean.ts";
import { extensionFor, type InputFormat, type OutputFormat, WRITABLE } from "../../corpus/format-names.ts";
import { firePostsPath } from "../../corpus/formats/posts.ts";
import { type ReadOptions, readOptions, type WriteOptions, writeOptions } from "../../corpus/options.ts";
import type { Problem } from "../../corpus/problems.ts";
import { type SplitOptions, splitCorpus, splitOptions } from "../../corpus/split.ts";
import { refuseUnknown, refuseUnread } from "../../corpus/unused-options.ts";
import { writeDocuments } from "../../corpus/write.ts";
import { guardInputs, type Paths, readCorpus, streamCorpus, writeCorpus } from "../io/corpus.ts";
import { isAmong, STANDARD } from "../io/streams.ts";

export type ConvertOptions = ReadOptions & CleanOptions & WriteOptions & { output?: string };

/** Reads, cleans and writes as a stream. The result counts the posts written and what was dropped. */
export async function convert(
  paths: Paths,
  options: ConvertOptions = {},
): Promise<{ posts: number; dropped: Cleaner["dropped"] }> {
  refuseUnknown(options, readOptions, cleanOptions, writeOptions);
  const { output = STANDARD, onWarning } = options;
  await guardInputs(output, paths, options);
  const cleaner = new Cleaner(options);
  let posts = 0;
  async function* cleaned(): AsyncGenerator<Document[]> {
    for await (const batch of streamCorpus(paths, options)) {
      const kept = cleaner.clean(batch);
      posts += kept.length;
      yield kept;
    }
  }
  // The reader has marked each file's predictions.
  await writeCorpus(cleaned(), output, { predicted: false, ...options });
  for (const label of cleaner.unmet()) onWarning?.(`No entity has the label "${label}".`);
  return { posts, dropped: cleaner.dropped };
}

/** Counts and faults of some corpora. A bad record is one more problem, and does not stop the run. */
export async function check(paths: Paths, options: ReadOptions = {}): Promise<CheckReport> {
  refuseUnknown(options, readOptions);
  const found: Problem[] = [];
  const files: CheckedFile[] = [];
  for (const file of [paths].flat()) {
    let format: InputFormat | undefined;
    const onFormat = (detected: InputFormat): void => {
      format = detected;
    };
    const documents = await readCorpus(file, {
      ...options,
      skipInvalid: true,
      onFormat,
      onProblem: (problem) => found.push(problem),
    });
    files.push({ file, format, documents });
  }
  refuseUnread(
    options,
    files.flatMap(({ format }) => format ?? []),
  );
  const report = checkDocuments(files, options.inputScheme);
  const order = ({ file }: Problem): number => files.findIndex((checked) => checked.file === file);
  const problems = [...found, ...report.problems].sort((a, b) => order(a) - order(b) || (a.line ?? 0) - (b.line ?? 0));
  return { files: report.files, problems };
}

function partNames(count: number, isFolds: boolean): string[] {
  if (!isFolds && count <= 3) return count === 2 ? ["train", "test"] : ["train", "dev", "test"];
  return Array.from({ length: count }, (_, index) => `${isFolds ? "fold" : "part"}-${index + 1}`);
}

const PART = /^(?:train|dev|test|(?:fold|part)-\d+)(?:\.posts)?\.(\w+)$/;

/**
 * The parts of an earlier split that this one will not replace. Left there, they would share posts with the new ones.
 * A file that has other posts is not ours to delete.
 */
async function staleParts(folder: string, kept: string[], corpus: readonly Document[]): Promise<string[]> {
  const names = await readdir(folder).catch((): string[] => []);
  const extensions = WRITABLE.map(extensionFor);
  const known = new Set(corpus.map(({ text }) => fingerprint(text)));
  const stale: string[] = [];
  for (const name of names.filter((other) => extensions.includes(PART.exec(other)?.[1] ?? ""))) {
    const file = join(folder, name);
    if (await isAmong(file, kept)) continue;
    const posts = await readCorpus(file, { ignoreLabels: true }).catch(() => {});
    if (!posts?.every(({ text }) => known.has(fingerprint(text)))) {
      throw new MixtagError(
        "output",
        "This would pass for one of the parts, and has other posts.",
        "Move it, or choose another folder.",
        { file },
      );
    }
    stale.push(file);
  }
  return stale;
}

/** Writes the parts into the folder `output`: as CoNLL, CoNLL-U, CRFsuite or lines if all the input was, and else as JSON Lines. */
export async function split(
  paths: Paths,
  options: ReadOptions & SplitOptions & WriteOptions & { output: string },
): Promise<{ path: string; documents: Document[] }[]> {
  refuseUnknown(options, readOptions, splitOptions, writeOptions);
  if (!options.output || basename(options.output) === STANDARD) {
    throw new MixtagError("usage", "The parts need a folder.", "Name one with --output.");
  }
  const formats = new Set<InputFormat>();
  const corpus = await readCorpus(paths, { ...options, onFormat: (format) => formats.add(format) });
  refuseUnread(options, [...formats]);
  const fitting: (InputFormat & OutputFormat)[] = corpus.some(({ entities }) => entities)
    ? ["conll", "conllu", "crfsuite"]
    : ["conll", "conllu", "lines"];
  const isUniform = formats.size === 1 && corpus.every(({ entities }) => !entities === !corpus[0].entities);
  const to = options.to ?? fitting.find((format) => isUniform && formats.has(format)) ?? "jsonl";
  const parts = splitCorpus(corpus, options);
  const files = partNames(parts.length, options.folds !== undefined).map((name, index) => ({
    path: join(options.output, `${name}.${extensionFor(to)}`),
    documents: parts[index],
  }));
  for (const { path } of files) await guardInputs(path, paths, options);
  const written = files.flatMap(({ path }) => (to === "fire" ? [path, firePostsPath(path)] : [path]));
  const stale = await staleParts(options.output, [...written, ...[paths].flat()], corpus);
  // Whatever the format cannot hold is refused before any part is replaced.
  const writing = { predicted: false, ...options, to };
  for await (const _ of writeDocuments(corpus, { ...writing, onProblem: () => {} }));
  for (const { path, documents } of files) await writeCorpus(documents, path, writing);
  for (const file of stale) {
    await rm(file);
    options.onWarning?.(`${file}, a part of an earlier split, was removed.`);
  }
  return files;
}

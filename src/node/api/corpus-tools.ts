// `convert`, `check` and `split` on files.
import { basename, join } from "node:path";
import type { Document } from "../../core/document.ts";
import { MixtagError } from "../../core/errors.ts";
import { type CheckedFile, type CheckReport, checkDocuments } from "../../corpus/check.ts";
import { Cleaner, type CleanOptions } from "../../corpus/clean.ts";
import { extensionFor, type InputFormat, WRITABLE } from "../../corpus/format-names.ts";
import type { ReadOptions, WriteOptions } from "../../corpus/options.ts";
import type { Problem } from "../../corpus/problems.ts";
import { type SplitOptions, splitCorpus } from "../../corpus/split.ts";
import { guardInputs, type Paths, readCorpus, streamCorpus, writeCorpus } from "../io/corpus.ts";
import { STANDARD } from "../io/streams.ts";

export type ConvertOptions = ReadOptions & CleanOptions & WriteOptions & { output?: string };

/** Reads, cleans and writes as a stream. The result counts the posts written and what was dropped. */
export async function convert(
  paths: Paths,
  options: ConvertOptions = {},
): Promise<{ posts: number; dropped: Cleaner["dropped"] }> {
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
  await writeCorpus(cleaned(), output, options);
  for (const label of cleaner.unmet()) onWarning?.(`No entity has the label "${label}".`);
  return { posts, dropped: cleaner.dropped };
}

/** Counts and faults of some corpora. A bad record is one more problem, and does not stop the run. */
export async function check(paths: Paths, options: ReadOptions = {}): Promise<CheckReport> {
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
  const report = checkDocuments(files, options.inputScheme);
  const order = ({ file }: Problem): number => files.findIndex((checked) => checked.file === file);
  const problems = [...found, ...report.problems].sort((a, b) => order(a) - order(b) || (a.line ?? 0) - (b.line ?? 0));
  return { files: report.files, problems };
}

function partNames(count: number, isFolds: boolean): string[] {
  if (!isFolds && count <= 3) return count === 2 ? ["train", "test"] : ["train", "dev", "test"];
  return Array.from({ length: count }, (_, index) => `${isFolds ? "fold" : "part"}-${index + 1}`);
}

/** Writes the parts into the folder `output`: as CoNLL or CoNLL-U or CRFsuite if the input was, and else as JSON Lines. */
export async function split(
  paths: Paths,
  options: ReadOptions & SplitOptions & WriteOptions & { output: string },
): Promise<{ path: string; documents: Document[] }[]> {
  if (!options.output || basename(options.output) === STANDARD) {
    throw new MixtagError("usage", "The parts need a folder.", "Name one with --output.");
  }
  let { to } = options;
  const onFormat = (format: InputFormat): void => {
    to ??= WRITABLE.find((name) => name === format && /^(?:conllu?|crfsuite|lines)$/.test(name)) ?? "jsonl";
  };
  const parts = splitCorpus(await readCorpus(paths, { ...options, onFormat }), options);
  const files = partNames(parts.length, options.folds !== undefined).map((name, index) => ({
    path: join(options.output, `${name}.${extensionFor(to ?? "jsonl")}`),
    documents: parts[index],
  }));
  for (const { path } of files) await guardInputs(path, paths, options);
  for (const { path, documents } of files) await writeCorpus(documents, path, { ...options, to });
  return files;
}

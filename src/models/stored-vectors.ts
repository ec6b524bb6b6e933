// The vectors that a model carries in its file.

import * as z from "zod";
import { decodeModel } from "../core/model/file.ts";
import { type SegmenterData, segmenterOfCounts } from "../core/text/segmenter.ts";
import { openQuantised, type QuantisedVectors, quantise } from "../vectors/quantise.ts";
import { reduceVectors } from "../vectors/reduce.ts";
import type { Embedding } from "../vectors/vectors.ts";
import { vocabularyOf } from "../vectors/vocabulary.ts";
import type { CompactData } from "./neural/compact/data.ts";
import type { TrainingJob } from "./training/job.ts";
import type { TrainSettings } from "./training/options.ts";

/** How a recipe asks for vectors. */
export const vectorsSpec = z.strictObject({
  /** Among the resources. The `vectors` option overrides it; with neither, the bundled model's word rows are used. */
  file: z.string().optional(),
  /** How many words from the top of the file the model keeps, besides those of its training posts. */
  words: z.int().min(0).default(100_000),
  /** Keeps only this many principal components. */
  dimensions: z.int().min(1).optional(),
});

export type StoredVectors = { table: QuantisedVectors } | { model: CompactData };

export async function bundledData({ host }: TrainingJob): Promise<CompactData> {
  return (await decodeModel(await host.bundledModel())) as CompactData;
}

/** The recipe's own file of vectors, unless the user named another. */
export function vectorFiles({ file }: z.output<typeof vectorsSpec>, options: TrainSettings): string[] {
  return file === undefined || options.vectors !== undefined ? [] : [file];
}

/** A table keeps the words of `posts`. */
export async function storeVectors(
  spec: z.output<typeof vectorsSpec>,
  job: TrainingJob,
  posts = job.documents,
): Promise<StoredVectors> {
  const path = job.options.vectors ?? (spec.file && job.resources.locate(spec.file));
  if (path === undefined) return { model: await bundledData(job) };
  const vectors = await job.resources.vectors(path, { limit: spec.words, keep: vocabularyOf(posts) });
  return { table: quantise(reduceVectors(vectors, spec.dimensions ?? vectors.dimensions)) };
}

export async function openVectors(stored: StoredVectors): Promise<Embedding> {
  if ("table" in stored) return openQuantised(stored.table);
  const table = new (await import("./neural/compact/word-table.ts")).WordTable(stored.model.words);
  return { dimensions: table.dimensions, get: (word) => table.vectorOf(word) };
}

/** The order of a table's words stands in for their frequency, by Zipf's law. */
export function segmenterFor(stored: StoredVectors): SegmenterData | undefined {
  if ("model" in stored) return stored.model.segmenter;
  return segmenterOfCounts(stored.table.words.map((word, rank) => [word, 1e9 / (rank + 10)]));
}

/** Fingerprints of the labelled posts that went into the vectors: the bundled model's rows were trained on some. */
export function fingerprintsIn(stored: StoredVectors): Float64Array {
  return "model" in stored ? stored.model.fingerprints : new Float64Array();
}

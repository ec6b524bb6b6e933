// The vectors that a model carries in its file.
import * as z from "zod";
import { type SegmenterData, segmenterOfCounts } from "../text/segmenter.ts";
import type { TrainingJob } from "../train/job.ts";
import { openQuantised, type QuantisedVectors, quantise } from "./quantise.ts";
import { reduceVectors } from "./reduce.ts";
import type { Embedding } from "./vectors.ts";
import { vocabularyOf } from "./vocabulary.ts";

/** How a recipe asks for vectors. */
export const vectorsSpec = z.strictObject({
  /** Among the resources. The `vectors` option overrides it; with neither, the bundled model's word rows are used. */
  file: z.string().optional(),
  /** How many words from the top of the file the model keeps, besides those of its training posts. */
  words: z.int().min(0).default(100_000),
  /** Keeps only this many principal components. */
  dimensions: z.int().min(1).optional(),
});

export type StoredVectors = { table: QuantisedVectors };

export async function storeVectors(
  spec: z.output<typeof vectorsSpec>,
  job: TrainingJob,
  posts = job.documents,
): Promise<StoredVectors> {
  const path = job.options.vectors ?? job.resources.locate(spec.file as string);
  const vectors = await job.resources.vectors(path, { limit: spec.words, keep: vocabularyOf(posts) });
  return { table: quantise(reduceVectors(vectors, spec.dimensions ?? vectors.dimensions)) };
}

export async function openVectors({ table }: StoredVectors): Promise<Embedding> {
  return openQuantised(table);
}

/** Takes the order of a file's words for their frequency, by Zipf's law. */
export function segmenterFor({ table: { words } }: StoredVectors): SegmenterData {
  return segmenterOfCounts(words.map((word, rank) => [word, 1e9 / (rank + 10)]));
}

import type { Document } from "../../core/document.ts";
import type { Matrix } from "../../core/matrix/matrix.ts";
import { parseWith } from "../../core/options.ts";
import type { TrainingJob } from "../training/job.ts";
import { MentionEncoder } from "./encoder.ts";
import { type Example, examplesOf, fitRows, trainingExamples } from "./examples.ts";
import { type FeatureName, THESIS_FEATURES } from "./features.ts";
import { typingRecipe } from "./recipe.ts";
import { loadFeatureResources } from "./resources.ts";

export interface MentionRows {
  matrix: Matrix;
  labels: string[];
}

export interface MentionMatrices {
  /** The columns of each feature: none for one that had to be left out. */
  columns: Record<string, number[]>;
  train: MentionRows;
  others: MentionRows[];
}

/** Fits centroids and scaling on `train` alone, and gives its rows and those of each of `others`. */
export type MatrixMaker = (
  train: readonly Document[],
  others: readonly (readonly Document[])[],
) => Promise<MentionMatrices>;

/**
 * Reads the vectors and trains the helper of a typing recipe once, for any number of divisions of the job's posts:
 * its `documents`, `dev` and `exclude`.
 */
export async function matrixMaker(
  job: TrainingJob,
  features: readonly FeatureName[] = THESIS_FEATURES,
): Promise<MatrixMaker> {
  const recipe = parseWith(typingRecipe, job.recipe, job.source);
  // No model is kept, so the vectors need only these posts' words, unless hashtags are to be cut into others.
  const vectors = recipe.split ? recipe.vectors : { ...recipe.vectors, words: 0 };
  const posts = [...job.documents, ...job.dev, ...job.exclude];
  const resources = await loadFeatureResources({ ...recipe, vectors }, features, job, posts);
  const encoder = await MentionEncoder.open(resources, job.host, job.control);
  const prepared = (examples: Example[]): Promise<Example[]> =>
    encoder.prepare(examples, { ...job.control, keep: true });
  const labelsOf = (examples: Example[]): string[] => examples.map(({ label }) => label);
  return async (train, others) => {
    const examples = await prepared(trainingExamples(encoder, train, recipe.repeats, job.options.seed));
    const scored: Example[][] = [];
    for (const documents of others) scored.push(await prepared(examplesOf(encoder, documents)));
    const { fitted, matrix, columns } = fitRows(encoder, examples, recipe.features);
    return {
      columns: Object.fromEntries(features.map((name) => [name, columns[name] ?? []])),
      train: { matrix, labels: labelsOf(examples) },
      others: scored.map((own) => ({ matrix: encoder.rows(own, fitted), labels: labelsOf(own) })),
    };
  };
}

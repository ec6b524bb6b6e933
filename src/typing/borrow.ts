import { MixtagError } from "../errors.ts";
import type { PipelineData } from "../pipeline/pipeline.ts";
import type { TrainingJob } from "../train/job.ts";
import { segmenterFor, storeVectors } from "../vectors/stored.ts";
import type { Borrowed } from "./encoder.ts";
import { FEATURE_TABLE, type FeatureName } from "./features.ts";
import type { TypingRecipe } from "./recipe.ts";

/** Its corpus is cleared of every post that the typing model will learn from or be scored on. */
async function trainHelper(steps: unknown[], job: TrainingJob): Promise<PipelineData> {
  const { trainPipeline } = await import("../pipeline/train.ts");
  const { resources, threads, seed } = job.options;
  const exclude = [...job.documents, ...job.dev, ...job.exclude];
  return trainPipeline({
    ...job,
    recipe: { name: "parts of speech", kind: "linear", steps },
    documents: [],
    dev: [],
    exclude,
    options: { resources, threads, seed },
  });
}

/** Gets what the features need. The vectors keep the words of `posts`. */
export async function borrow(
  recipe: TypingRecipe,
  features: readonly FeatureName[],
  job: TrainingJob,
  posts = job.documents,
): Promise<Borrowed> {
  if (features.length === 0)
    throw new MixtagError("usage", "There are no features to learn from.", "Name at least one.");
  const needs = (what: string): boolean => features.some((name) => FEATURE_TABLE[name].needs === what);
  if (needs("steps") && !recipe.steps) {
    const remedy = 'Add "steps": [{ "include": "pos-penn" }], or leave those features out.';
    throw new MixtagError(
      "input",
      "Features read parts of speech, and the recipe has no helper to give them.",
      remedy,
      job.source,
    );
  }
  const partOfSpeech = needs("steps") && recipe.steps ? await trainHelper(recipe.steps, job) : undefined;
  const vectors = needs("vectors") ? await storeVectors(recipe.vectors, job, posts) : undefined;
  const segmenter = recipe.split && vectors ? segmenterFor(vectors) : undefined;
  return { features, vectors, split: recipe.split, segmenter, partOfSpeech };
}

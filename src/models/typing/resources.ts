import { MixtagError } from "../../core/errors.ts";
import type { PipelineData } from "../linear/pipeline.ts";
import { pretrainedOf } from "../neural/encoder/pretrained.ts";
import { bundledData, segmenterFor, storeVectors } from "../stored-vectors.ts";
import type { Recipe, TrainingJob } from "../training/job.ts";
import { bundledIn, type FeatureResources } from "./encoder.ts";
import { unseenBy } from "./examples.ts";
import { FEATURE_TABLE, type FeatureName } from "./features.ts";
import type { TypingRecipe } from "./recipe.ts";

/** Posts that the bundled model learnt cannot be learnt from with its probabilities; this share of them must be left. */
const LEAST_UNSEEN = 0.9;

export const helperRecipe = (steps: unknown[]): Recipe => ({ name: "parts of speech", kind: "linear", steps });

/** Its corpus is cleared of every post that the typing model will learn from or be scored on. */
async function trainHelper(steps: unknown[], job: TrainingJob): Promise<PipelineData> {
  const { trainPipeline } = await import("../linear/train.ts");
  const { resources, threads, seed } = job.options;
  const exclude = [...job.documents, ...job.dev, ...job.exclude];
  return trainPipeline({
    ...job,
    recipe: helperRecipe(steps),
    documents: [],
    dev: [],
    exclude,
    options: { resources, threads, seed },
  });
}

async function encoderFor(
  recipe: TypingRecipe,
  { options, resources }: TrainingJob,
): Promise<FeatureResources["encoder"]> {
  const { spec, fingerprints } = await pretrainedOf(recipe, options, resources);
  return { ...spec, fingerprints };
}

/** Gets what the features need. The vectors keep the words of `posts`. */
export async function loadFeatureResources(
  recipe: TypingRecipe,
  features: readonly FeatureName[],
  job: TrainingJob,
  posts = job.documents,
): Promise<FeatureResources> {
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
  const encoder = needs("encoder") ? await encoderFor(recipe, job) : undefined;
  const resources = { features, vectors, split: recipe.split, segmenter, partOfSpeech, encoder };
  if (!needs("tagger")) return resources;
  const tagger = bundledIn(resources) ?? (await bundledData(job));
  const unseen = unseenBy(tagger, job.documents).length;
  if (unseen >= LEAST_UNSEEN * job.documents.length) return bundledIn(resources) ? resources : { ...resources, tagger };
  const cause = `The bundled model learnt the labels of ${job.documents.length - unseen} of these posts`;
  if (features.length === 1) throw new MixtagError("input", `${cause}.`, 'Name features other than "tagger".');
  job.control.onWarning?.(`${cause}, so the feature "tagger" is left out.`);
  return { ...resources, features: features.filter((name) => name !== "tagger") };
}

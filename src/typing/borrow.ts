import { MixtagError } from "../errors.ts";
import { PhraseBuilder } from "../features/phrase-index.ts";
import type { PipelineData } from "../pipeline/pipeline.ts";
import type { TrainingJob } from "../train/job.ts";
import { pause } from "../util/pause.ts";
import { segmenterFor, storeVectors } from "../vectors/stored.ts";
import type { Borrowed } from "./encoder.ts";
import { FEATURE_TABLE, type FeatureName, listKey, type NameLists } from "./features.ts";
import type { TypingRecipe } from "./recipe.ts";

async function readLists(
  { files, folders }: NonNullable<TypingRecipe["lists"]>,
  { resources, control }: TrainingJob,
): Promise<NameLists> {
  const paths = [...files];
  for (const folder of folders) paths.push(...(await resources.list(folder)));
  const builder = new PhraseBuilder();
  for (const [list, path] of paths.entries()) {
    await pause(control.signal);
    control.onProgress?.({ task: "reading word lists", done: list, total: paths.length });
    for (const line of (await resources.text(path)).split("\n")) {
      // A title also goes by its subtitle, and by what comes before that.
      for (const name of line.includes(": ") ? [line, ...line.split(": ")] : [line]) {
        const key = listKey(name);
        if (key) builder.add(key, list, [{ start: 0, end: key.length }]);
      }
    }
  }
  return { count: paths.length, index: builder.build() };
}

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

/** Gets what `wanted` features need. The vectors keep the words of `posts`. */
export async function borrow(
  recipe: TypingRecipe,
  wanted: readonly FeatureName[],
  job: TrainingJob,
  posts = job.documents,
): Promise<Borrowed> {
  const features = wanted.filter((name) => name !== "lists" || job.options.resources !== undefined);
  if (features.length === 0)
    throw new MixtagError(
      "usage",
      "There are no features to learn from.",
      "Name at least one; lists need --resources.",
    );
  const needs = (what: string): boolean => features.some((name) => FEATURE_TABLE[name].needs === what);
  const setting = <Name extends "steps" | "lists">(name: Name): TypingRecipe[Name] => {
    if (!needs(name)) return undefined;
    if (recipe[name]) return recipe[name];
    throw new MixtagError(
      "input",
      `A feature needs "${name}", which the recipe lacks.`,
      "Add it, or leave the feature out.",
      job.source,
    );
  };
  const helper = setting("steps");
  const lists = setting("lists");
  const vectors = needs("vectors") ? await storeVectors(recipe.vectors, job, posts) : undefined;
  return {
    features,
    vectors,
    split: recipe.split,
    segmenter: recipe.split && vectors ? segmenterFor(vectors) : undefined,
    partOfSpeech: helper && (await trainHelper(helper, job)),
    lists: lists && (await readLists(lists, job)),
  };
}

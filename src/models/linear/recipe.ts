import * as z from "zod";
import type { StepKind } from "./step.ts";
import { clusters, clustersSpec } from "./steps/clusters.ts";
import { choose, chooseSpec, merge, mergeSpec } from "./steps/combine.ts";
import { habits, habitsSpec } from "./steps/habits.ts";
import { lists, listsSpec } from "./steps/lists.ts";
import { pattern, patternSpec, stem, stemSpec, values, valuesSpec } from "./steps/rules.ts";
import { shares, sharesSpec, statistics, statisticsSpec } from "./steps/statistics.ts";
import { tagger, taggerSpec } from "./steps/tagger.ts";
import { centroids, centroidsSpec, vectors, vectorsStepSpec } from "./steps/vectors.ts";

const stepSpec = z.discriminatedUnion("type", [
  taggerSpec,
  listsSpec,
  clustersSpec,
  habitsSpec,
  statisticsSpec,
  sharesSpec,
  patternSpec,
  stemSpec,
  valuesSpec,
  chooseSpec,
  mergeSpec,
  vectorsStepSpec,
  centroidsSpec,
]);
const KINDS = {
  tagger,
  lists,
  clusters,
  habits,
  statistics,
  shares,
  pattern,
  stem,
  values,
  choose,
  merge,
  vectors,
  centroids,
};

/** A linear recipe is a list of steps, each of which may read those before it. The last one gives the answer. */
export const linearRecipe = z.strictObject({
  name: z.string(),
  kind: z.literal("linear"),
  description: z.string().optional(),
  /** Kinds of token that are taken out before tagging. Offsets still index the whole text. */
  skip: z.array(z.enum(["url", "handle", "hashtag", "emoji"])).optional(),
  /** Tags each sentence of a post apart. */
  segment: z.boolean().optional(),
  folds: z.int().min(2).max(20).default(3),
  steps: z.array(stepSpec).min(1),
});

export type StepSpec = z.output<typeof stepSpec>;
export type LinearRecipe = z.output<typeof linearRecipe>;

export function kindOfStep(spec: StepSpec): StepKind<StepSpec, unknown> {
  return KINDS[spec.type] as StepKind<StepSpec, unknown>;
}

/** The steps that any of `readers` reads, directly or not, in the recipe's order. */
export function stepsBehind(steps: readonly StepSpec[], readers: readonly StepSpec[]): StepSpec[] {
  const names = new Set<string>();
  return steps
    .toReversed()
    .filter((spec) => {
      const isRead = names.has(spec.name);
      if (isRead || readers.includes(spec)) for (const name of kindOfStep(spec).reads?.(spec) ?? []) names.add(name);
      return isRead;
    })
    .reverse();
}

/** The names of the steps whose values for each token are needed. */
export function readSteps(steps: readonly StepSpec[]): Set<string> {
  return new Set(steps.flatMap((spec) => (spec.type === "merge" ? [] : (kindOfStep(spec).reads?.(spec) ?? []))));
}

/** The names of the steps whose entities are needed: the last, and those that are merged. */
export function answeringSteps(steps: readonly StepSpec[]): Set<string> {
  const merged = steps.flatMap((spec) => (spec.type === "merge" ? (merge.reads?.(spec) ?? []) : []));
  return new Set([...merged, steps[steps.length - 1].name]);
}

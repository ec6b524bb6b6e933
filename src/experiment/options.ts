import * as z from "zod";
import { matchOptions } from "../evaluate/options.ts";

const VARIATIONS = ["all", "alone", "without", "subsets"] as const;
export type Variation = (typeof VARIATIONS)[number];

const names = z.array(z.string().min(1)).min(1);

/** What to divide, what to vary and how to score. Every combination is run. */
export const experimentOptions = z.strictObject({
  folds: z
    .int()
    .min(2)
    .max(100)
    .optional()
    .describe("cross-validate in the training file (default: 5 if nothing else is held out)"),
  ratios: z
    .array(z.int().min(1).max(99))
    .optional()
    .describe("train on these percentages of the training file and score on the rest, such as 90,80,70,60,50"),
  ratiosOn: names.optional().describe("the corpora that --ratios applies to (default: all)"),
  cross: z.boolean().optional().describe("score every training set, and all of them combined, on every test set"),
  learner: names.optional().describe("learners or classifiers to compare, or `all`"),
  groups: names.optional().describe("the feature groups to draw from (default: all of the recipe's)"),
  vary: z
    .array(z.enum(VARIATIONS))
    .min(1)
    .optional()
    .describe("feature sets: `all` groups, each `alone`, `without` each, or all `subsets`"),
  rank: z.enum(["f1", "macroF1"]).optional().describe("what to rank by (default: macroF1 for typing, otherwise f1)"),
  seed: z.int().optional().describe("seed of the splits and the learners (default: as in `split` and `train`)"),
  ...matchOptions.shape,
});

export type ExperimentOptions = z.output<typeof experimentOptions>;

import * as z from "zod";
import { CLASSIFIERS } from "../classify/options.ts";
import { encoderOptions } from "../encoder/options.ts";
import { learnerOptions } from "../linear/learner.ts";

export const trainOptions = z.strictObject({
  resources: z.string().optional().describe("the folder of word lists, clusters, vectors and helper corpora"),
  base: z.string().optional().describe("the compact model to start from (default: the bundled one)"),
  extend: z
    .boolean()
    .optional()
    .describe("add the corpus's new types to those of --base; the old types need no labels"),
  ...learnerOptions.shape,
  vectors: z.string().optional().describe("a file of word vectors, for recipes that read them"),
  classifier: z.enum(CLASSIFIERS).optional().describe("the classifier of a typing model"),
  ...encoderOptions.shape,
  groups: z.array(z.string()).optional().describe("use only these of the recipe's feature groups"),
  stage: z.string().optional().describe("stop at this step of the recipe, and give its answers"),
  threads: z.int().min(1).max(256).optional().describe("threads to work on (default: one for each core)"),
  seed: z.int().default(0).describe("the same seed gives the same model"),
});

/** Giving one of these asks for a linear model. */
export const LINEAR_OPTIONS = ["learner", "l1", "l2", "cost", "groups", "stage"] as const;

export type TrainSettings = z.output<typeof trainOptions>;

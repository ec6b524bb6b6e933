import * as z from "zod";
import { givenNames, pickOptions, threadsOption } from "../../core/options.ts";

export const LEARNERS = ["crf", "memm", "mira", "svm"] as const;
export type LearnerName = (typeof LEARNERS)[number];

/** The settings that each learner reads, besides `iterations`. */
export const LEARNER_SETTINGS: Record<LearnerName, string[]> = {
  crf: ["l1", "l2"],
  memm: ["l1", "l2"],
  mira: ["cost"],
  svm: ["cost"],
};

export const learnerOptions = z.strictObject({
  learner: z.enum(LEARNERS).optional().describe("how a linear model is trained"),
  l1: z.number().min(0).optional().describe("L1 penalty of a CRF or MEMM: CRFsuite's c1"),
  l2: z.number().min(0).optional().describe("L2 penalty of a CRF or MEMM: CRFsuite's c2"),
  cost: z.number().positive().optional().describe("C of an SVM, or MIRA's largest step"),
  iterations: z.int().min(1).optional().describe("the most passes over the corpus"),
});

export const CLASSIFIERS = ["logistic", "svm-rbf", "svm-linear", "knn", "naive-bayes", "tree", "forest"] as const;
export type ClassifierName = (typeof CLASSIFIERS)[number];

export const encoderOptions = z.strictObject({
  encoder: z
    .string()
    .min(1)
    .optional()
    .describe("for the encoder recipe: a Hugging Face id or a folder (default: accurate)"),
  layers: z.array(z.int().min(1)).min(1).optional().describe("the encoder's layers to read (default: three of them)"),
});

const size = (most: number): z.ZodNumber => z.number().int().min(8).max(most).multipleOf(8);

/** Of the network in a compact or encoder model. Each kind has its own defaults. */
export const networkOptions = z.strictObject({
  width: size(1024).optional().describe("numbers in a word's row"),
  hidden: size(512).optional().describe("LSTM units in each direction"),
  convolutions: z.number().int().min(0).max(8).optional().describe("layers after the LSTM"),
  iterations: z.number().int().min(1).optional().describe("passes over the posts"),
  learningRate: z.number().positive().max(1).optional().describe("Adam's largest step"),
  dropout: z.number().min(0).max(0.9).optional().describe("the share of values zeroed while training"),
  batch: z.number().int().min(1).max(65536).optional().describe("tokens in each update"),
  seed: z.number().int().optional().describe("the same seed gives the same model"),
});

export const trainOptions = z.strictObject({
  resources: z.string().optional().describe("the folder of word lists, clusters, vectors and helper corpora"),
  base: z.string().optional().describe("the compact model to start from (default: the bundled one)"),
  extend: z
    .boolean()
    .optional()
    .describe("add the corpus's new types to those of --base; the old types need no labels"),
  ...networkOptions.shape,
  ...learnerOptions.shape,
  vectors: z.string().optional().describe("a file of word vectors, for recipes that read them"),
  classifier: z.enum(CLASSIFIERS).optional().describe("the classifier of a typing model"),
  ...encoderOptions.shape,
  groups: z.array(z.string()).optional().describe("use only these of the recipe's feature groups"),
  stage: z.string().optional().describe("stop at this step of the recipe, and give its answers"),
  threads: threadsOption,
  seed: z.int().default(0).describe("the same seed gives the same model"),
});

/** Giving one of these asks for a linear model. */
export const LINEAR_OPTIONS = ["learner", "l1", "l2", "cost", "groups", "stage"] as const;

export type TrainSettings = z.output<typeof trainOptions>;

/** The options that are also fields of a recipe's schema, and so override them. */
export function optionsIn({ shape }: z.ZodObject): string[] {
  return Object.keys(shape).filter((name) => name in trainOptions.shape);
}

/** A recipe's network as the options change it. The seeds add up, so that either changes the model. */
export function networkOf(recipe: z.output<typeof networkOptions>, options: TrainSettings): typeof recipe {
  const given = pickOptions(options, givenNames(options));
  return { ...networkOptions.strip().parse({ ...recipe, ...given }), seed: (recipe.seed ?? 0) + options.seed };
}

import * as z from "zod";
import { threadsOption } from "../../core/options.ts";

export const LEARNERS = ["crf", "memm", "mira", "svm"] as const;
export type LearnerName = (typeof LEARNERS)[number];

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
  encoder: z.string().min(1).optional().describe("for the encoder recipe: a Hugging Face id or a folder"),
  layers: z.array(z.int().min(1)).min(1).optional().describe("the encoder's layers to read (default: 2,5,8 of twelve)"),
});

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
  threads: threadsOption,
  seed: z.int().default(0).describe("the same seed gives the same model"),
});

/** Giving one of these asks for a linear model. */
export const LINEAR_OPTIONS = ["learner", "l1", "l2", "cost", "groups", "stage"] as const;

export type TrainSettings = z.output<typeof trainOptions>;

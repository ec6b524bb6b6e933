import * as z from "zod";
import { pickOptions } from "../../../core/options.ts";
import type { ClassifierName } from "../../training/options.ts";

/** The defaults are scikit-learn's. */
export const classifierOptions = z.strictObject({
  cost: z.number().min(1e-6).max(1e4).default(1).describe("logistic, SVMs: the inverse strength of regularisation, C"),
  gamma: z
    .number()
    .positive()
    .max(1e6)
    .optional()
    .describe("svm-rbf: the kernel's γ (default: 1 / (columns × variance))"),
  gammaFactor: z.number().positive().max(1e6).default(1).describe("svm-rbf: multiplies the default γ"),
  neighbours: z.int().min(1).max(1000).default(5).describe("knn: how many neighbours vote"),
  trees: z.int().min(1).max(10_000).default(100).describe("forest: how many trees vote"),
  balance: z.number().min(0).max(1).default(0).describe("weigh each class by its frequency to the power of minus this"),
  seed: z.int().default(0).describe("tree, forest: the seed of their random choices"),
});

export type ClassifierOptions = z.input<typeof classifierOptions>;
export type ClassifierSettings = z.output<typeof classifierOptions>;

/** The settings that each classifier reads, besides `balance` and `seed`. */
export const CLASSIFIER_SETTINGS: Record<ClassifierName, (keyof ClassifierOptions)[]> = {
  logistic: ["cost"],
  "svm-rbf": ["cost", "gamma", "gammaFactor"],
  "svm-linear": ["cost"],
  knn: ["neighbours"],
  "naive-bayes": [],
  tree: [],
  forest: ["trees"],
};

/** Those of a recipe's settings, which serve any classifier, that this one takes. */
export function settingsFor(name: ClassifierName, options: ClassifierOptions): ClassifierOptions {
  return pickOptions(options, [...CLASSIFIER_SETTINGS[name], "balance", "seed"]);
}

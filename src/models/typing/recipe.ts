import * as z from "zod";
import { vectorsSpec } from "../stored-vectors.ts";
import { CLASSIFIERS, encoderOptions } from "../training/options.ts";
import { classifierOptions } from "./classifiers/options.ts";
import { FEATURES } from "./features.ts";

export const typingRecipe = z.strictObject({
  name: z.string(),
  kind: z.literal("typing"),
  description: z.string().optional(),
  classifier: z.enum(CLASSIFIERS),
  settings: classifierOptions.omit({ seed: true }).prefault({}),
  /** Each feature's columns are standardised, and then multiplied by its number. */
  features: z.partialRecord(z.enum(FEATURES), z.number().positive()),
  /** Cuts hashtags, handles and unknown words into words. */
  split: z.boolean().default(false),
  /** The most times that one name with one label is learnt from, so that a trending name does not drown the rest. */
  repeats: z.int().min(1).optional(),
  vectors: vectorsSpec.prefault({}),
  /** The transformer of the feature `encoder`, and its layers. */
  ...encoderOptions.shape,
  /** The steps of a linear recipe that gives parts of speech, ending in a helper tagger. */
  steps: z.array(z.unknown()).optional(),
});

export type TypingRecipe = z.output<typeof typingRecipe>;

import * as z from "zod";
import { networkOptions, trainOptions } from "../../training/options.ts";

const share = (fallback: number) => z.number().min(0).max(1).default(fallback);

export const augmentOptions = z.strictObject({
  lower: share(0.2).describe("the share of posts put in lower case on each pass"),
  upper: share(0.08).describe("the share of posts put in capitals on each pass"),
  swap: share(0.2).describe("the share of posts whose names are swapped for others on each pass"),
});

export type Augmentation = z.output<typeof augmentOptions>;

export const distillOptions = z.strictObject({
  limit: z.int().min(1).optional().describe("have the teachers read only this many posts, the most instructive"),
  checkpoint: z.string().optional().describe("a folder that keeps the teachers' answers, so that a second run resumes"),
  base: trainOptions.shape.base.describe(
    "the compact model to start from (default: the teacher's, or the bundled one)",
  ),
  vectors: z
    .array(z.string())
    .min(1)
    .optional()
    .describe("start from these word2vec, GloVe or fastText files, not the bundled model"),
  names: z
    .array(z.string())
    .optional()
    .describe("with --vectors: files of names, as for --gazetteer, for the student to know as hints"),
  maxSize: z.number().positive().optional().describe("with --vectors: the most megabytes of the model (default: 25)"),
  nameless: z.number().gt(0).max(1).default(1).describe("the share of the posts without names that each pass reads"),
  ...augmentOptions.shape,
  ...networkOptions.shape,
});

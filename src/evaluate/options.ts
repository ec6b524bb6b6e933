import * as z from "zod";
import { findOptions } from "../core/model/find-options.ts";
import { cleanOptions, postFilters } from "../corpus/clean.ts";

/** What counts as a match. `eval` and `sweep` share these. */
export const matchOptions = z.strictObject({
  untyped: z.boolean().optional().describe("score spans alone, whatever their types"),
  strict: z.boolean().optional().describe("discard entities whose tags break the file's scheme, such as I- after O"),
  map: z.record(z.string(), z.string()).optional().describe("rename types, gold and predicted alike; A=O drops type A"),
  labels: z.array(z.string()).optional().describe("score only these types (after --map)"),
  dropLabels: cleanOptions.shape.dropLabels.describe("do not score these types"),
  allLabels: z.boolean().optional().describe("count as errors the predictions of types that the gold file never uses"),
  skipHandles: z.boolean().optional().describe("leave out entities that are an @handle or a part of one"),
});

export const evaluateOptions = z.strictObject({
  ...matchOptions.shape,
  ...findOptions.shape,
  ...postFilters.shape,
  errors: z.boolean().optional().describe("list every error with its post"),
  samples: z.int().min(0).max(100_000).default(1000).describe("bootstrap resamples; 0 gives no interval"),
  seed: z.int().default(1).describe("seed of the bootstrap"),
});

export type MatchOptions = z.output<typeof matchOptions>;
export type ScoringOptions = z.input<typeof evaluateOptions>;

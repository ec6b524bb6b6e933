import * as z from "zod";
import { findOptions } from "../../../core/model/find-options.ts";
import { postFilters } from "../../../corpus/clean.ts";
import { experimentOptions } from "../../../experiment/options.ts";
import { trainOptions } from "../../../models/training/options.ts";
import { listOptions } from "../../../rules/options.ts";

/** What every trial of a sweep is trained with, if its recipe and learner take it. */
export const fixedOptions = trainOptions.omit({ learner: true, groups: true, threads: true, seed: true });

const list = z.array(z.string().min(1)).min(1).optional();

export const sweepOptions = z.strictObject({
  names: list.describe("a name for each corpus (default: from its path)"),
  recipe: list.describe("the recipes to compare, by name or file (default: the one that `train` would use)"),
  baseline: list.describe("ready-made models to score beside them: `bundled` or .mixtag files"),
  ...experimentOptions.shape,
  ...fixedOptions.shape,
  ...findOptions.shape,
  ...listOptions.omit({ retype: true }).shape,
  ...postFilters.shape,
});

export type SweepSettings = z.output<typeof sweepOptions>;

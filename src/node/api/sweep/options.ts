import * as z from "zod";
import { experimentOptions } from "../../../experiment/options.ts";
import { trainOptions } from "../../../models/training/options.ts";

/** What every trial of a sweep is trained with. */
export const fixedOptions = trainOptions.pick({
  resources: true,
  vectors: true,
  l1: true,
  l2: true,
  cost: true,
  iterations: true,
  stage: true,
  encoder: true,
  layers: true,
});

const list = z.array(z.string().min(1)).min(1).optional();

export const sweepOptions = z.strictObject({
  names: list.describe("a name for each corpus (default: from its path)"),
  recipe: list.describe("the recipes to compare, by name or file (default: the one that `train` would use)"),
  baseline: list.describe("ready-made models to score beside them: `bundled` or .mixtag files"),
  ...experimentOptions.shape,
  ...fixedOptions.shape,
});

export type SweepSettings = z.output<typeof sweepOptions>;

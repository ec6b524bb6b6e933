import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import * as z from "zod";
import { MixtagError } from "../../core/errors.ts";
import { parseWith } from "../../core/options.ts";
import { parseJson } from "../../corpus/json-text.ts";
import { fromCrfpp } from "../../models/linear/features/template.ts";
import type { Recipe } from "../../models/training/job.ts";
import { packageFile } from "./package-files.ts";
import { readText } from "./resources.ts";

/** As much of a recipe as splicing needs; its trainer validates the rest. */
const outline = z.looseObject({
  name: z.string().optional(),
  kind: z.string().default("linear"),
  steps: z
    .array(z.looseObject({ include: z.string().optional(), features: z.record(z.string(), z.unknown()).optional() }))
    .optional(),
});

type Step = NonNullable<z.output<typeof outline>["steps"]>[number];

/** A recipe's name, the path of its file or of a CRF++ template file, or the recipe itself. */
export type RecipeSource = string | Record<string, unknown>;

export function recipeNames(): string[] {
  return readdirSync(packageFile("recipes"))
    .filter((file) => file.endsWith(".json"))
    .map((file) => basename(file, ".json"))
    .sort();
}

function fileOf(source: string, folder: string): string {
  if (recipeNames().includes(source)) return packageFile(`recipes/${source}.json`);
  if (existsSync(resolve(folder, source))) return resolve(folder, source);
  throw new MixtagError(
    "usage",
    `There is no recipe "${source}".`,
    `Give a recipe file, or one of ${recipeNames().join(", ")}.`,
  );
}

async function readWritten(file: string): Promise<unknown> {
  const text = await readText(file);
  if (file.endsWith(".json") || text.trimStart().startsWith("{")) return parseJson(text, { file, line: 1 });
  return { steps: [{ name: "entities", type: "tagger", features: { templates: fromCrfpp(text, file) } }] };
}

/** A step as the steps that it stands for: those of an included recipe, or itself with its CRF++ files read. */
async function expand(step: Step, file: string, including: readonly string[]): Promise<Step[]> {
  const { include, ...changes } = step;
  if (include !== undefined) {
    const { steps = [] } = (await readRecipe(include, dirname(file), [...including, file])).recipe as {
      steps?: Step[];
    };
    return [...steps.slice(0, -1), { ...steps.at(-1), ...changes }];
  }
  if (!step.features) return [step];
  const features: Record<string, unknown> = {};
  for (const [group, templates] of Object.entries(step.features)) {
    const path = typeof templates === "string" && resolve(dirname(file), templates);
    features[group] = path ? fromCrfpp(await readText(path), path) : templates;
  }
  return [{ ...step, features }];
}

/** Reads a recipe and splices in those that it includes. */
export async function readRecipe(
  source: RecipeSource,
  folder = ".",
  including: readonly string[] = [],
): Promise<{ recipe: Recipe; file: string }> {
  const file = typeof source === "string" ? fileOf(source, folder) : "recipe";
  if (including.includes(file))
    throw new MixtagError("input", "The recipe includes itself.", "Remove the include.", { file });
  const written = parseWith(outline, typeof source === "string" ? await readWritten(file) : source, { file });
  const recipe: Recipe = { ...written, name: written.name ?? basename(file, ".json") };
  if (written.steps) {
    const steps: Step[] = [];
    for (const step of written.steps) steps.push(...(await expand(step, file, including)));
    // Two includes may bring the same step.
    recipe.steps = [...new Map(steps.map((step) => [JSON.stringify(step), step])).values()];
  }
  return { recipe, file };
}

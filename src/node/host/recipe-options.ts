// Which options a recipe takes, and the refusal of the others.
import { MixtagError } from "../../core/errors.ts";
import { flagOf, givenNames } from "../../core/options.ts";
import { trainerFor } from "../../models/train.ts";
import type { TrainingJob, Uses } from "../../models/training/job.ts";
import { LEARNER_SETTINGS } from "../../models/training/options.ts";
import { remedyForMissing } from "../io/catalogue.ts";
import { readRecipe } from "../io/recipes.ts";
import { isUnderResources } from "../io/resources.ts";

/** A recipe, and the options that it is to be trained with. */
export type Plan = Pick<TrainingJob, "recipe" | "source" | "options">;

/** The recipes to point to when an option belongs to another. */
const GENERAL_RECIPES = ["compact", "compact-scratch", "linear", "encoder", "typing"];

export async function usesOf(plan: Plan): Promise<Uses> {
  const uses = (await trainerFor(plan)).uses(plan);
  const resources = uses.files.some(isUnderResources) ? ["resources"] : [];
  return { ...uses, options: [...uses.options, ...resources, "seed", "threads"] };
}

async function remedyFor(name: string, { recipe }: Plan): Promise<string> {
  const learners = Object.entries(LEARNER_SETTINGS).filter(([, settings]) => settings.includes(name));
  if (recipe.kind === "linear" && learners.length > 0) {
    return `Leave it out, or give --learner ${learners.map(([learner]) => learner).join(" or ")}.`;
  }
  const takers: string[] = [];
  for (const other of GENERAL_RECIPES.filter((other) => other !== recipe.name)) {
    const { options } = await usesOf({ ...(await readRecipe(other)), source: { file: other }, options: { seed: 0 } });
    if (options.includes(name)) takers.push(other);
  }
  return `Leave it out${takers.length > 0 ? `, or give --recipe ${takers.join(" or ")}` : ""}.`;
}

/** Refuses any of the `given` options that none of the plans takes. */
export async function checkOptions(given: object, plans: readonly Plan[]): Promise<void> {
  const uses = await Promise.all(plans.map(usesOf));
  const unused = givenNames(given).find((name) => !uses.some(({ options }) => options.includes(name)));
  if (unused === undefined) return;
  const names = [...new Set(plans.map(({ recipe }) => recipe.name))].join(" or ");
  const choice = uses.length === 1 && uses[0].choice ? ` with ${uses[0].choice}` : "";
  const cause = `${flagOf(unused)} has no effect on the ${names} recipe${choice}.`;
  throw new MixtagError("usage", cause, await remedyFor(unused, plans[0]));
}

/** A recipe goes on without the optional resources that it lacks, but a folder with none of them is the wrong one. */
export async function checkResources(job: TrainingJob): Promise<void> {
  const { resources: folder } = job.options;
  const wanted = (await usesOf(job)).files.filter(isUnderResources);
  if (folder === undefined || wanted.length === 0 || wanted.some(job.resources.has)) return;
  const cause = `This folder holds none of the recipe's resources, such as ${wanted[0]}.`;
  throw new MixtagError("resource", cause, remedyForMissing(wanted[0], folder), { file: folder });
}

/** For a caller that will train much later, and should hear now that it cannot. */
export async function checkRecipe(name: string, resources?: string): Promise<void> {
  const { recipe, file } = await readRecipe(name);
  await checkOptions({ resources }, [{ recipe, source: { file }, options: { resources, seed: 0 } }]);
}

import { MixtagError } from "../../core/errors.ts";
import type { TrainingJob, Uses } from "../training/job.ts";
import { LEARNER_SETTINGS, learnerOptions, optionsIn, type TrainSettings } from "../training/options.ts";
import { parseTemplates, sourcesOf } from "./features/template.ts";
import { kindOfStep, type LinearRecipe, type StepSpec, stepsBehind } from "./recipe.ts";
import { type TaggerSpec, taggerSpec } from "./steps/tagger.ts";

/** The taggers that options apply to: all but helpers. */
export function mainTaggers({ steps }: LinearRecipe): TaggerSpec[] {
  return steps.filter(
    (spec, index): spec is TaggerSpec => spec.type === "tagger" && (!spec.corpus || index === steps.length - 1),
  );
}

export function featureGroups(recipe: LinearRecipe): string[] {
  return [...new Set(mainTaggers(recipe).flatMap(({ features }) => Object.keys(features)))];
}

function checkChoices(chosen: readonly string[], known: readonly string[], what: string): void {
  const unknown = chosen.find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw new MixtagError("usage", `The recipe has no ${what} "${unknown}".`, `Choose from ${known.join(", ")}.`);
}

const filesOf = (spec: StepSpec, options: TrainSettings): string[] => kindOfStep(spec).needs?.(spec, options) ?? [];

/** Someone who gave a folder of resources is told what it lacks. */
function isAvailable(spec: StepSpec, { resources, options, control }: TrainingJob): boolean {
  const missing = filesOf(spec, options).find((path) => !resources.has(path));
  if (missing !== undefined && options.resources !== undefined)
    control.onWarning?.(`Going on without "${spec.name}", since ${options.resources} lacks ${missing}.`);
  return missing === undefined;
}

/** Of the steps up to `options.stage`. */
export function usesOf(recipe: LinearRecipe, options: TrainSettings): Uses {
  const last = recipe.steps.findIndex(({ name }) => name === options.stage);
  const steps = last < 0 ? recipe.steps : recipe.steps.slice(0, last + 1);
  const main = mainTaggers({ ...recipe, steps });
  const learners = [...new Set(main.map(({ learner = "crf" }) => options.learner ?? learner))];
  const unread = Object.values(LEARNER_SETTINGS)
    .flat()
    .filter((name) => !learners.some((learner) => LEARNER_SETTINGS[learner].includes(name)));
  return {
    options: [
      "stage",
      ...(main.length > 0 ? [...optionsIn(taggerSpec).filter((name) => !unread.includes(name)), "groups", "dev"] : []),
      ...(steps.some(({ type }) => type === "vectors") ? ["vectors"] : []),
      ...(steps.some((spec) => spec.type === "tagger" && spec.corpus) ? ["exclude"] : []),
    ],
    files: steps.flatMap((spec) => filesOf(spec, options)),
    choice: learners.length > 0 ? `the ${learners.join(" and ")} learner` : undefined,
  };
}

/** The recipe as the user's options change it, without the steps that nothing reads any more. */
export function customise(recipe: LinearRecipe, job: TrainingJob): LinearRecipe {
  const { options, source } = job;
  const names = recipe.steps.map(({ name }) => name);
  const repeated = names.find((name, index) => names.indexOf(name) < index);
  if (repeated) throw new MixtagError("input", `Two steps are named "${repeated}".`, "Rename one.", source);
  const { groups, stage = names[names.length - 1] } = options;
  checkChoices([stage], names, "step");
  checkChoices(groups ?? [], featureGroups(recipe), "feature group");

  const main = mainTaggers(recipe);
  const absent = recipe.steps.filter((spec) => spec.optional && !isAvailable(spec, job)).map(({ name }) => name);
  const isPresent = (template: string): boolean =>
    !parseTemplates([template])
      .flatMap(sourcesOf)
      .some((name) => absent.includes(name));
  const overrides = Object.entries(options).filter(
    ([name, value]) => name in learnerOptions.shape && value !== undefined,
  );
  const steps = recipe.steps.slice(0, names.indexOf(stage) + 1).map((spec): StepSpec => {
    if (spec.type !== "tagger") return spec;
    const isMain = main.includes(spec) || spec.name === stage;
    const kept = Object.entries(spec.features).filter(([group]) => !isMain || (groups?.includes(group) ?? true));
    const features = Object.fromEntries(kept.map(([group, templates]) => [group, templates.filter(isPresent)]));
    // A recipe's number of iterations and cost suit its own learner only.
    const relearnt =
      options.learner && options.learner !== (spec.learner ?? "crf") ? { iterations: undefined, cost: undefined } : {};
    // The option means CRFsuite's c2, which is the same for every weight.
    const uniform = options.l2 === undefined ? {} : { l2Exponent: undefined };
    return { ...spec, features, ...(isMain ? { ...relearnt, ...uniform, ...Object.fromEntries(overrides) } : {}) };
  });
  const last = steps[steps.length - 1];
  const needed = [...stepsBehind(steps, [last]), last];
  // A missing file is reported before any time is spent.
  for (const spec of needed) {
    const isOverruled = spec === last && spec.type === "tagger" && job.documents.length > 0;
    if (!isOverruled) for (const path of filesOf(spec, options)) job.resources.locate(path);
  }
  return { ...recipe, steps: needed };
}

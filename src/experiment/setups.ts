import { MixtagError } from "../core/errors.ts";
import type { ExperimentOptions, Variation } from "./options.ts";

/** One way to train a recipe. */
export interface Setup {
  learner: string;
  groups: string[];
}

/** What can be varied in a recipe, and what is varied unless the user says otherwise. */
export interface Choices {
  recipe: string;
  learners: readonly string[];
  groups: readonly string[];
  usual: { learner: string[]; vary: Variation[] };
}

const MOST_GROUPS_FOR_SUBSETS = 12;

function subsetsOf(groups: readonly string[]): string[][] {
  if (groups.length > MOST_GROUPS_FOR_SUBSETS) {
    const cause = `${groups.length} feature groups have ${2 ** groups.length - 1} subsets.`;
    throw new MixtagError("limit", cause, `Choose at most ${MOST_GROUPS_FOR_SUBSETS} with --groups.`);
  }
  const all = 2 ** groups.length - 1;
  return Array.from({ length: all }, (_, left) => groups.filter((_, bit) => (all - left) & (1 << bit)));
}

const VARIED: Record<Variation, (groups: readonly string[]) => string[][]> = {
  all: () => [],
  alone: (groups) => groups.map((group) => [group]),
  without: (groups) => groups.map((group) => groups.filter((other) => other !== group)),
  subsets: subsetsOf,
};

function checkChosen(kind: string, chosen: readonly string[], offered: readonly string[], recipe: string): void {
  const unknown = chosen.find((name) => !offered.includes(name));
  if (unknown === undefined) return;
  const remedy = offered.length > 0 ? `Choose from ${offered.join(", ")}.` : "It has none to choose from.";
  throw new MixtagError("usage", `The recipe "${recipe}" has no ${kind} "${unknown}".`, remedy);
}

/** Every learner with every feature set. The set of all groups is always there, and first. */
export function setupsOf(choices: Choices, options: Pick<ExperimentOptions, "learner" | "groups" | "vary">): Setup[] {
  const { learner = choices.usual.learner, groups = choices.groups, vary = choices.usual.vary } = options;
  const learners = [...new Set(learner.flatMap((name) => (name === "all" ? choices.learners : [name])))];
  if (options.learner) checkChosen("learner", learners, choices.learners, choices.recipe);
  checkChosen("feature group", groups, choices.groups, choices.recipe);
  const pool = choices.groups.filter((group) => groups.includes(group));
  if (pool.length === 0 && vary.some((variation) => variation !== "all")) {
    const cause = `The recipe "${choices.recipe}" has no feature groups to vary.`;
    throw new MixtagError("usage", cause, "Choose a linear or typing recipe with --recipe.");
  }
  const varied = vary.flatMap((variation) => VARIED[variation](pool)).filter(({ length }) => length > 0);
  const sets = new Map([pool, ...varied].map((set) => [JSON.stringify(set), set]));
  return [...sets.values()].flatMap((set) => learners.map((name) => ({ learner: name, groups: set })));
}

import { fitClassifier } from "../classify/classifier.ts";
import type { Document } from "../corpus/document.ts";
import { fingerprintsOf } from "../corpus/fingerprint.ts";
import { nameKey } from "../corpus/summary.ts";
import { MixtagError } from "../errors.ts";
import { parseWith } from "../options.ts";
import type { TrainingJob } from "../train/job.ts";
import { pause } from "../util/pause.ts";
import { seededRandom, shuffle } from "../util/random.ts";
import { fingerprintsIn } from "../vectors/stored.ts";
import { borrow } from "./borrow.ts";
import { MentionEncoder } from "./encoder.ts";
import { type Example, examplesOf, fitRows } from "./examples.ts";
import { FEATURES, type FeatureName } from "./features.ts";
import { type TypingRecipe, typingRecipe } from "./recipe.ts";
import type { TypingData } from "./typer.ts";

/** The recipe as the user's options change it. Any feature may be asked for, whether or not the recipe has it. */
export function customise(recipe: TypingRecipe, { options }: TrainingJob): TypingRecipe {
  const {
    groups = Object.keys(recipe.features),
    classifier = recipe.classifier,
    cost = recipe.settings.cost,
  } = options;
  const unknown = groups.find((name) => !FEATURES.includes(name as FeatureName));
  if (unknown !== undefined)
    throw new MixtagError("usage", `There is no feature "${unknown}".`, `Choose from ${FEATURES.join(", ")}.`);
  const foreign = (["learner", "l1", "l2", "iterations", "stage"] as const).find((name) => options[name] !== undefined);
  if (foreign)
    throw new MixtagError("usage", `A typing recipe has no use for --${foreign}.`, "It takes --classifier and --cost.");
  const chosen = FEATURES.filter((name) => groups.includes(name)).map((name) => [name, recipe.features[name] ?? 1]);
  return { ...recipe, classifier, settings: { ...recipe.settings, cost }, features: Object.fromEntries(chosen) };
}

/** A random `repeats` at most of the mentions of each name with each label. */
function withoutRepeats(examples: readonly Example[], repeats: number, seed: number): Example[] {
  const seen = new Map<string, number>();
  return shuffle([...examples], seededRandom(seed)).filter(({ text, label }) => {
    const key = `${nameKey(text)} ${label}`;
    const times = (seen.get(key) ?? 0) + 1;
    seen.set(key, times);
    return times <= repeats;
  });
}

export function requireMentions(documents: readonly Document[]): void {
  if (documents.some(({ entities }) => entities?.length)) return;
  const { source } = documents[0] ?? {};
  throw new MixtagError(
    "input",
    "There are no mentions to learn from.",
    "Give a corpus with labelled entities.",
    source && { file: source.file },
  );
}

export async function trainTyping(job: TrainingJob): Promise<TypingData> {
  const recipe = customise(parseWith(typingRecipe, job.recipe, job.source), job);
  const { seed } = job.options;
  requireMentions(job.documents);
  const borrowed = await borrow(recipe, Object.keys(recipe.features) as FeatureName[], job);
  const encoder = await MentionEncoder.open(borrowed);
  const all = examplesOf(encoder, job.documents);
  const examples = recipe.repeats ? withoutRepeats(all, recipe.repeats, seed) : all;
  const { fitted, matrix } = fitRows(encoder, examples, recipe.features);
  await pause(job.control.signal);
  const labels = examples.map(({ label }) => label);
  const classifier = fitClassifier(recipe.classifier, matrix, labels, { ...recipe.settings, seed }).data;
  // The helper's posts are left out: it learnt their parts of speech, not their names.
  const fingerprints = fingerprintsOf(job.documents, fingerprintsIn(borrowed.vectors));
  return { kind: "typing", labels: classifier.classes, recipe, fingerprints, borrowed, fitted, classifier };
}

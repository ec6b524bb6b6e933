import { MixtagError } from "../../core/errors.ts";
import { parseWith } from "../../core/options.ts";
import { fingerprintsOf } from "../../core/text/fingerprint.ts";
import { pause } from "../../core/util/pause.ts";
import type { TrainingJob } from "../training/job.ts";
import { fitClassifier } from "./classifiers/classifier.ts";
import { bundledIn, MentionEncoder } from "./encoder.ts";
import { fitRows, requireMentions, trainingExamples } from "./examples.ts";
import { FEATURES, type FeatureName } from "./features.ts";
import { type TypingRecipe, typingRecipe } from "./recipe.ts";
import { loadFeatureResources } from "./resources.ts";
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

export async function trainTyping(job: TrainingJob): Promise<TypingData> {
  const recipe = customise(parseWith(typingRecipe, job.recipe, job.source), job);
  const { seed } = job.options;
  requireMentions(job.documents);
  const borrowed = await loadFeatureResources(recipe, Object.keys(recipe.features) as FeatureName[], job);
  const encoder = await MentionEncoder.open(borrowed);
  const examples = trainingExamples(encoder, job.documents, recipe.repeats, seed);
  const { fitted, matrix } = fitRows(encoder, examples, recipe.features);
  await pause(job.control.signal);
  const labels = examples.map(({ label }) => label);
  const classifier = fitClassifier(recipe.classifier, matrix, labels, { ...recipe.settings, seed }).data;
  // The helper's posts are left out: it learnt their parts of speech, not their names.
  const fingerprints = fingerprintsOf(job.documents, bundledIn(borrowed)?.fingerprints ?? new Float64Array());
  return { kind: "typing", labels: classifier.classes, recipe, fingerprints, borrowed, fitted, classifier };
}

import { MixtagError } from "../../core/errors.ts";
import { parseWith } from "../../core/options.ts";
import { fingerprintsOf } from "../../core/text/fingerprint.ts";
import { pause } from "../../core/util/pause.ts";
import { usesOf } from "../linear/customise.ts";
import { linearRecipe } from "../linear/recipe.ts";
import { vectorFiles } from "../stored-vectors.ts";
import type { Trainer, TrainingJob } from "../training/job.ts";
import { optionsIn } from "../training/options.ts";
import { Classifier, fitClassifier } from "./classifiers/classifier.ts";
import { CLASSIFIER_SETTINGS, settingsFor } from "./classifiers/options.ts";
import { bundledIn, MentionEncoder } from "./encoder.ts";
import { examplesOf, fitRows, requireMentions, trainingExamples } from "./examples.ts";
import { FEATURE_TABLE, FEATURES, type FeatureName } from "./features.ts";
import { type TypingRecipe, typingRecipe } from "./recipe.ts";
import { helperRecipe, loadFeatureResources } from "./resources.ts";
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
  const chosen = FEATURES.filter((name) => groups.includes(name)).map((name) => [name, recipe.features[name] ?? 1]);
  return { ...recipe, classifier, settings: { ...recipe.settings, cost }, features: Object.fromEntries(chosen) };
}

async function trainTyping(job: TrainingJob): Promise<TypingData> {
  const recipe = customise(parseWith(typingRecipe, job.recipe, job.source), job);
  const { seed, threads } = job.options;
  requireMentions(job.documents);
  const resources = await loadFeatureResources(recipe, Object.keys(recipe.features) as FeatureName[], job);
  const encoder = await MentionEncoder.open(resources, job.host, { ...job.control, threads });
  const [borrowed, keeping] = [encoder.resources, { ...job.control, keep: true }];
  const examples = await encoder.prepare(trainingExamples(encoder, job.documents, recipe.repeats, seed), keeping);
  const { fitted, matrix } = fitRows(encoder, examples, recipe.features);
  await pause(job.control.signal);
  const labels = examples.map(({ label }) => label);
  const classifier = fitClassifier(
    recipe.classifier,
    matrix,
    labels,
    settingsFor(recipe.classifier, { ...recipe.settings, seed }),
  ).data;
  // The helper's posts are left out: it learnt their parts of speech, not their names.
  const fingerprints = fingerprintsOf(
    job.documents,
    ...[bundledIn(borrowed), borrowed.encoder].flatMap((model) => model?.fingerprints ?? []),
  );
  const held = await encoder.prepare(examplesOf(encoder, job.dev), keeping);
  const found = held.length > 0 ? new Classifier(classifier).predict(encoder.rows(held, fitted)) : [];
  // Each mention gets one type, so F1 is accuracy.
  const devF1 = found.filter((label, row) => label === held[row].label).length / found.length;
  const data: TypingData = {
    kind: "typing",
    labels: classifier.classes,
    recipe,
    fingerprints,
    borrowed,
    fitted,
    classifier,
  };
  return held.length > 0 ? { ...data, devF1 } : data;
}

export const trainer: Trainer = {
  uses({ recipe: written, source, options }) {
    const recipe = parseWith(typingRecipe, written, source);
    const { classifier = recipe.classifier, groups = [] } = options;
    const features = FEATURES.filter((name) => name in recipe.features || groups.includes(name));
    const needs = features.map((name) => FEATURE_TABLE[name].needs);
    const idle = [
      ...(needs.includes("vectors") ? [] : ["vectors"]),
      ...(needs.includes("encoder") ? [] : ["encoder", "layers"]),
    ];
    const helper = recipe.steps && usesOf(parseWith(linearRecipe, helperRecipe(recipe.steps), source), { seed: 0 });
    return {
      options: [
        ...optionsIn(typingRecipe).filter((name) => !idle.includes(name)),
        ...CLASSIFIER_SETTINGS[classifier],
        "groups",
        "dev",
        ...(helper ? ["exclude"] : []),
      ],
      files: [...(helper?.files ?? []), ...vectorFiles(recipe.vectors, options)],
      choice: `the ${classifier} classifier`,
    };
  },
  train: trainTyping,
};

import type { Document } from "../core/document.ts";
import { MixtagError } from "../core/errors.ts";
import type { ModelData } from "../core/model/model.ts";
import { withoutFalseSpaces } from "../core/text/unspaced.ts";
import { refusePredictions } from "../corpus/predictions.ts";
import { KINDS } from "./kinds.ts";
import { developmentSet } from "./training/development-set.ts";
import type { Trainer, TrainingJob } from "./training/job.ts";
import { LINEAR_OPTIONS, type TrainSettings } from "./training/options.ts";

/** The recipe for a user who names none. */
export function defaultRecipe(documents: readonly Document[], options: TrainSettings): string {
  if (options.base !== undefined || options.extend) return "compact";
  if (documents[0]?.attributes) return "crfsuite";
  if (documents[0]?.plain) return "sequence";
  return LINEAR_OPTIONS.some((name) => options[name] !== undefined) ? "linear" : "compact";
}

export function checkLabels(post: Document, mayOverlap: boolean): void {
  const { entities, source } = post;
  refusePredictions(post);
  if (!entities) {
    throw new MixtagError(
      "input",
      "This post has no labels.",
      "Train on a labelled corpus, where a post without names has an empty list of entities, or give --names.",
      source,
    );
  }
  const clash = entities.findIndex(({ start }, index) => index > 0 && start < entities[index - 1].end);
  if (clash < 0 || mayOverlap) return;
  const cause = `The entities "${entities[clash - 1].text}" and "${entities[clash].text}" overlap or are out of order.`;
  throw new MixtagError(
    "input",
    cause,
    "Keep one label for each stretch of text; `mixtag check` lists them all.",
    source,
  );
}

export function trainerFor({ recipe: { kind }, source }: Pick<TrainingJob, "recipe" | "source">): Promise<Trainer> {
  const trainer = Object.hasOwn(KINDS, kind) ? KINDS[kind].trainer : undefined;
  if (trainer) return trainer();
  const trainable = Object.keys(KINDS).filter((name) => KINDS[name].trainer);
  throw new MixtagError(
    "input",
    `The recipe's kind "${kind}" is unknown.`,
    `Choose from ${trainable.join(", ")}.`,
    source,
  );
}

export async function trainModel(job: TrainingJob): Promise<ModelData> {
  const trainer = await trainerFor(job);
  for (const document of [...job.documents, ...job.dev]) checkLabels(document, job.recipe.kind === "typing");
  const [documents, dev] = [job.documents, developmentSet(job)].map((posts) => posts.map(withoutFalseSpaces));
  return trainer.train({ ...job, documents, dev, unlabelled: job.unlabelled?.map(withoutFalseSpaces) });
}

import * as z from "zod";
import { MixtagError } from "../../core/errors.ts";
import type { Control } from "../../core/options.ts";
import { type HubData, hubData } from "../../models/neural/transformer/hub-model.ts";
import { openCheckpoint, readConfig } from "./checkpoint.ts";
import { CLASSIFIER_EXPORTS } from "./classifier.ts";
import { openRepository } from "./repository.ts";
import { onnxRuntime } from "./session.ts";

const classifierConfig = z.object({
  architectures: z.array(z.string()).min(1).optional().catch(undefined),
  id2label: z.record(z.string(), z.string()).catch({}),
});

/** The names of a token classifier's outputs. */
function outputNames(name: string, config: Record<string, unknown>): string[] {
  const { architectures, id2label } = classifierConfig.parse(config);
  if (architectures && !architectures.some((one) => one.endsWith("ForTokenClassification"))) {
    throw new MixtagError(
      "model",
      `"${name}" was saved as ${architectures[0]}, not as a token classifier.`,
      "Choose a model that was fine-tuned to find names, or train on this one with `mixtag train --recipe encoder --encoder`.",
    );
  }
  const names = Object.keys(id2label).map((_, output) => id2label[output]);
  if (names.length === 0 || names.some((one) => !one || /^LABEL_\d+$/.test(one))) {
    const cause = `"${name}" does not say what each of its outputs means.`;
    throw new MixtagError("model", cause, 'Name them in the id2label of its config.json, such as "O" and "B-PER".');
  }
  return names;
}

/** The model that stands for a token classifier on the hub or in a folder, as its weights are now. */
export async function describeClassifier(name: string, control: Control): Promise<HubData> {
  await onnxRuntime();
  const repository = await openRepository({ name }, control);
  const names = outputNames(repository.name, await readConfig(repository));
  const { checkpoint } = await openCheckpoint(repository, { exports: CLASSIFIER_EXPORTS }, control);
  return hubData(checkpoint, names);
}

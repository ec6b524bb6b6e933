import type { Document } from "../../../core/document.ts";
import type { Tally } from "../../../experiment/results.ts";
import { type Trial, type TypingInput, tallyModel, tallyTyping } from "../../../experiment/trial.ts";
import { load } from "../../host/models.ts";
import { train } from "../../host/train.ts";
import type { JobContext } from "./job.ts";
import { unpack } from "./packing.ts";

/** Trains one setup on one round's data, and scores it on each of the round's sets. */
export async function run(trial: Trial, { open, control }: JobContext): Promise<Tally[]> {
  if (trial.kind === "typing") return tallyTyping(trial, await open(trial.input, unpack<TypingInput>));
  // A thread keeps the bytes, not the posts, which are many times larger.
  const postsOf = async (hash: string): Promise<Document[]> => unpack(await open(hash, (bytes) => bytes));
  const scored = await Promise.all(trial.scored.map(postsOf));
  const model =
    trial.kind === "baseline"
      ? await open(trial.model, load)
      : await train(await postsOf(trial.train), {
          ...trial.options,
          recipe: trial.recipe,
          dev: trial.dev ? await postsOf(trial.dev) : undefined,
          exclude: scored.flat(),
          onWarning: control.onWarning,
        });
  const tallies: Tally[] = [];
  for (const posts of scored) tallies.push(await tallyModel(model, posts, trial.match));
  return tallies;
}

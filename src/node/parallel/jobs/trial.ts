import type { Document } from "../../../core/document.ts";
import type { Tally } from "../../../experiment/results.ts";
import {
  type TrainingTrial,
  type Trial,
  type TypingInput,
  tallyModel,
  tallyTyping,
} from "../../../experiment/trial.ts";
import type { Lists } from "../../../rules/options.ts";
import type { Tagger } from "../../../tagger/tagger.ts";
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
  async function trained({ options, recipe, lists, excludes, ...sets }: TrainingTrial): Promise<Tagger> {
    const tagger = await train(await postsOf(sets.train), {
      ...options,
      recipe,
      dev: sets.dev ? await postsOf(sets.dev) : undefined,
      exclude: excludes ? scored.flat() : undefined,
      onWarning: control.onWarning,
    });
    return lists ? tagger.withLists(await open(lists, unpack<Lists>)) : tagger;
  }
  const model = trial.kind === "baseline" ? await open(trial.model, load) : await trained(trial);
  const tallies: Tally[] = [];
  for (const posts of scored) tallies.push(await tallyModel(model, posts, trial.match));
  return tallies;
}

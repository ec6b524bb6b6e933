import { type Document, type Entity, labelsOf } from "../../../core/document.ts";
import { uncertaintyOf } from "../../../tagger/uncertainty.ts";
import { train } from "../../host/train.ts";
import type { RecipeSource } from "../../io/recipes.ts";
import type { JobContext } from "./job.ts";

export interface LearnInput {
  training: Document[];
  options: { recipe?: RecipeSource; resources?: string; seed?: number; extend?: boolean };
  /** Posts for the new model to tag. */
  scored: Document[];
  /** Posts to rank by how unsure the new model is of them. With these, the model itself comes back too. */
  ranked?: Document[];
}

export interface LearnOutput {
  found: Entity[][];
  /** For each ranked post, how many mistakes the model expects to make in it. */
  uncertainties: number[];
  model?: Uint8Array;
}

export async function run(
  { training, options, scored, ranked }: LearnInput,
  { control }: JobContext,
): Promise<LearnOutput> {
  const tagger = await train(training, { ...options, ...control, threads: 1 });
  return {
    found: await tagger.tagAll(scored),
    uncertainties: ranked ? await uncertaintyOf(tagger, ranked, labelsOf(training)) : [],
    model: ranked && (await tagger.toBytes()),
  };
}

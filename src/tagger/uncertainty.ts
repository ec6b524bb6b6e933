import type { Document } from "../core/document.ts";
import { tokenize } from "../core/text/tokenize.ts";
import type { Tagger } from "./tagger.ts";

/** The probability of each token's likeliest tag. */
function bestOfEachRow(marginals: Float32Array, tokens: number): number[] {
  const tags = marginals.length / tokens;
  return Array.from({ length: tokens }, (_, token) =>
    Math.max(...marginals.subarray(token * tags, (token + 1) * tags)),
  );
}

/**
 * For each post, how many mistakes the model expects to make in it. Mistakes are counted in tokens where the model
 * gives their probabilities, which also shows names that it nearly found; otherwise in the entities that it finds.
 */
export async function uncertaintyOf(tagger: Tagger, posts: readonly Document[]): Promise<number[]> {
  const { model } = tagger;
  const mistakes = (certainties: number[]): number => certainties.reduce((sum, certainty) => sum + 1 - certainty, 0);
  if (!model.marginals)
    return (await tagger.tagAll(posts)).map((found) => mistakes(found.map(({ score = 1 }) => score)));
  return posts.map(({ text, tokens = tokenize(text) }) =>
    mistakes(bestOfEachRow(model.marginals?.({ text, tokens }) as Float32Array, tokens.length)),
  );
}

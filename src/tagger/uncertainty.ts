import type { Document } from "../core/document.ts";
import { tokenize } from "../core/text/tokenize.ts";
import type { Tagger } from "./tagger.ts";

/** The probability of each token's likeliest tag, where O takes the share of every label that is not `counted`. */
function bestOfEachRow(marginals: Float32Array, tokens: number, counted: readonly boolean[]): number[] {
  const tags = marginals.length / tokens;
  // Each label has as many tags as the next. They follow O, which a plain sequence lacks.
  const first = Number(tags > counted.length);
  const isCounted = (tag: number): boolean => counted[Math.floor(((tag - first) * counted.length) / (tags - first))];
  return Array.from({ length: tokens }, (_, token) => {
    let [best, other] = [0, 0];
    for (let tag = 0; tag < tags; tag++) {
      if (isCounted(tag)) best = Math.max(best, marginals[token * tags + tag]);
      else other += marginals[token * tags + tag];
    }
    return Math.max(best, other);
  });
}

/**
 * For each post, how many mistakes the model expects to make in it. Mistakes are counted in tokens where the model
 * gives their probabilities, which also shows names that it nearly found; otherwise in the entities that it finds.
 * Only mistakes about `labels` count.
 */
export async function uncertaintyOf(
  tagger: Tagger,
  posts: readonly Document[],
  labels = tagger.labels,
): Promise<number[]> {
  const { model } = tagger;
  const counted = tagger.data.labels.map((label) => labels.includes(label));
  const mistakes = (certainties: number[]): number => certainties.reduce((sum, certainty) => sum + 1 - certainty, 0);
  if (!model.marginals)
    return (await tagger.tagAll(posts)).map((found) =>
      mistakes(found.filter(({ label }) => labels.includes(label)).map(({ score = 1 }) => score)),
    );
  return posts.map(({ text, tokens = tokenize(text) }) =>
    mistakes(bestOfEachRow(model.marginals?.({ text, tokens }) as Float32Array, tokens.length, counted)),
  );
}

// A cascade: the bundled model answers the posts that it is sure of, and the transformer reads only the rest. On those
// the two are an ensemble, since the bundled model has lists of names that the transformer lacks.
import type { Entity, TokenizedDocument } from "../../../core/document.ts";
import type { Model } from "../../../core/model/model.ts";

export type FastModel = Required<Pick<Model, "find" | "marginals">>;
/** Gets each post with the fast model's probabilities, [tokens × tags]. */
type SlowModel = (posts: TokenizedDocument[], marginals: Float32Array[], signal?: AbortSignal) => Promise<Entity[][]>;

// Chosen on the development posts.
const SLOW_WEIGHT = 0.75;
const FAST_WEIGHT = 0.45;
/** The fast model can count against a tag, but never rule it out. */
const LEAST_PROBABILITY = 1e-3;

/** The probability of the likeliest tag, at the token where that is least. */
export function confidenceOf(marginals: Float32Array, tokens: number): number {
  const size = marginals.length / tokens;
  let least = 1;
  for (let row = 0; row < marginals.length; row += size) {
    least = Math.min(least, Math.max(...marginals.subarray(row, row + size)));
  }
  return least;
}

/** A product of experts: a weighted sum of the transformer's scores, in rows of `stride`, and the log of `marginals`. */
export function ensembleScores(scores: Float32Array, stride: number, marginals: Float32Array): Float32Array {
  const size = marginals.length / (scores.length / stride);
  return scores.map((score, at) => {
    const [token, tag] = [Math.floor(at / stride), at % stride];
    if (tag >= size) return 0;
    return SLOW_WEIGHT * score + FAST_WEIGHT * Math.log(marginals[token * size + tag] + LEAST_PROBABILITY);
  });
}

/** Gives `slow` the posts on which the confidence of `fast` is under `threshold`. */
export function cascade(fast: FastModel, slow: SlowModel, threshold: number): NonNullable<Model["findAll"]> {
  return async (posts, signal) => {
    const read = posts.map((post) => {
      const marginals = fast.marginals(post);
      return { post, marginals, isSure: confidenceOf(marginals, post.tokens.length) >= threshold };
    });
    const unsure = read.filter(({ isSure }) => !isSure);
    const found = await slow(
      unsure.map(({ post }) => post),
      unsure.map(({ marginals }) => marginals),
      signal,
    );
    let taken = 0;
    return read.map(({ post, isSure }) => (isSure ? fast.find(post) : found[taken++]));
  };
}

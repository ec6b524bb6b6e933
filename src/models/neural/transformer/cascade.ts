// A cascade: the bundled model answers the posts that it is sure of, and the transformer reads only the rest.
import type { TokenizedDocument } from "../../../core/document.ts";
import type { Model } from "../../../core/model/model.ts";

type FindAll = NonNullable<Model["findAll"]>;
export type FastModel = Required<Pick<Model, "find" | "marginals">>;

/** The probability of the likeliest tag, at the token where that is least. */
export function confidenceOf(fast: FastModel, post: TokenizedDocument): number {
  const marginals = fast.marginals(post);
  const size = marginals.length / post.tokens.length;
  let least = 1;
  for (let row = 0; row < marginals.length; row += size) {
    least = Math.min(least, Math.max(...marginals.subarray(row, row + size)));
  }
  return least;
}

/** Gives `slow` the posts on which the confidence of `fast` is under `threshold`. */
export function cascade(fast: FastModel, slow: FindAll, threshold: number): FindAll {
  return async (posts, signal) => {
    const answers = posts.map((post) => (confidenceOf(fast, post) >= threshold ? fast.find(post) : undefined));
    const doubtful = posts.filter((_, at) => !answers[at]);
    const found = await slow(doubtful, signal);
    let taken = 0;
    return answers.map((entities) => entities ?? found[taken++]);
  };
}

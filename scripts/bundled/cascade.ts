// Chooses how sure the default model must be to answer a post for the accurate one.
import type { TokenizedDocument } from "../../src/core/document.ts";
import { scoreEntities } from "../../src/evaluate/score.ts";
import { confidenceOf, ensembleScores, type FastModel } from "../../src/models/neural/network/cascade.ts";
import type { Decoder } from "../../src/models/neural/network/decoder.ts";
import { load } from "../../src/node/host/models.ts";

const THRESHOLDS = [0.99, 0.95, 0.9, 0.85, 0.8, 0.75, 0.7, 0.65, 0.6];
/** In F1, beside the ensemble on every post. */
const MOST_LOSS = 0.002;

/** Lowers the threshold until the next step would lose too much on `posts`, to which the transformer gave `scores`. */
export async function cascadeThreshold(
  posts: TokenizedDocument[],
  scores: Float32Array[],
  decoder: Decoder,
): Promise<number | undefined> {
  const fast = (await load()).model as FastModel;
  const marginals = posts.map((post) => fast.marginals(post));
  const quick = posts.map((post, at) => ({
    confidence: confidenceOf(marginals[at], post.tokens.length),
    entities: fast.find(post),
  }));
  const answered = posts.map((post, at) =>
    decoder.entities(decoder.hold(ensembleScores(scores[at], decoder.lattice.stride, marginals[at])), post),
  );
  const gold = posts.map(({ entities = [] }) => entities);
  const size = (some: TokenizedDocument[]): number => some.reduce((total, { tokens }) => total + tokens.length, 0);
  const percent = (share: number): string => (100 * share).toFixed(2);
  const best = scoreEntities(gold, answered).f1;
  console.log(`The ensemble on every post: F1 ${percent(best)} on ${posts.length} posts`);

  let chosen: number | undefined;
  for (const threshold of THRESHOLDS) {
    const found = quick.map(({ confidence, entities }, at) => (confidence >= threshold ? entities : answered[at]));
    const { f1 } = scoreEntities(gold, found);
    const share = size(posts.filter((_, at) => quick[at].confidence < threshold)) / size(posts);
    console.log(`From ${threshold}: F1 ${percent(f1)}, and the transformer reads ${percent(share)}% of the tokens`);
    if (best - f1 > MOST_LOSS) break;
    chosen = threshold;
  }
  return chosen;
}

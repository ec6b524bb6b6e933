// A cascade: a compact model answers the posts that it is sure of, and a transformer reads only the rest. On those
// the two are an ensemble, since the compact model has lists of names that the transformer lacks.
import type { Entity, TokenizedDocument } from "../../../core/document.ts";
import type { Model } from "../../../core/model/model.ts";

export type FastModel = Required<Pick<Model, "find" | "marginals">>;

/** A post for the slow model, with any fast model's probabilities, [tokens × tags]. */
export interface Reading {
  document: TokenizedDocument;
  marginals?: Float32Array;
}

type SlowModel<Answer> = (unsure: Reading[]) => Promise<Answer[]>;

// Chosen on `accurate`'s development posts. Others gain little on those of bench/whole-corpus.ts.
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

/** Without a fast model, the slow one answers every post. */
export class Cascade {
  constructor(
    private readonly fast?: FastModel,
    private readonly threshold = 1,
  ) {}

  /** The posts on which the fast model's confidence is under the threshold. */
  unsure(documents: readonly TokenizedDocument[]): Reading[] {
    return documents.flatMap((document) => this.read(document) ?? []);
  }

  findAll(documents: readonly TokenizedDocument[], slow: SlowModel<Entity[]>): Promise<Entity[][]> {
    return this.answer(documents, slow, (fast, document) => fast.find(document));
  }

  marginalsAll(documents: readonly TokenizedDocument[], slow: SlowModel<Float32Array>): Promise<Float32Array[]> {
    return this.answer(documents, slow, (fast, document) => fast.marginals(document));
  }

  private read(document: TokenizedDocument): Reading | undefined {
    const marginals = this.fast?.marginals(document);
    const isSure = marginals && confidenceOf(marginals, document.tokens.length) >= this.threshold;
    return isSure ? undefined : { document, marginals };
  }

  private async answer<Answer>(
    documents: readonly TokenizedDocument[],
    slow: SlowModel<Answer>,
    quick: (fast: FastModel, document: TokenizedDocument) => Answer,
  ): Promise<Answer[]> {
    const { fast } = this;
    const readings = documents.map((document) => this.read(document));
    const answers = await slow(readings.filter((reading) => reading !== undefined));
    let taken = 0;
    return readings.map((reading, at) => (fast && !reading ? quick(fast, documents[at]) : answers[taken++]));
  }
}

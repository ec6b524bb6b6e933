// A frozen transformer blurs which word it read, and corpora label words by habit. So beside its vector each token has
// learnt rows for its spelling, as in a compact model, and one for the word itself.

import type { TokenizedDocument } from "../../../core/document.ts";
import { hashString } from "../../../core/util/hash.ts";
import type { CodedRows } from "../compact/data.ts";
import { FOUND } from "../compact/keys.ts";
import { LearntRows } from "../compact/learnt-rows.ts";
import { SPELLING_BUCKETS, type Spelling, spellingOf, Terms } from "../compact/spelling.ts";
import type { Network } from "../network/network.ts";

/** Adagrad's step. It is large, or the transformer's thousands of inputs would fit the corpus first. */
const RATE = 0.4;

export class SpellingRows {
  private readonly rows: LearntRows;
  private readonly terms: Terms;
  /** Of each token in the batch. */
  private spellings: Spelling[] = [];

  constructor(network: Network, stored?: CodedRows) {
    this.rows = new LearntRows(network, SPELLING_BUCKETS);
    this.terms = new Terms(network.pool.heap);
    if (stored) this.rows.restore(stored);
  }

  get stored(): CodedRows {
    return this.rows.stored(0, SPELLING_BUCKETS);
  }

  /** Adds the tokens' rows to the batch that the network has just arranged. */
  add(documents: readonly TokenizedDocument[]): void {
    this.spellings = documents.flatMap(({ text, tokens }) =>
      tokens.map(({ start, end }) => spellingOf(text.slice(start, end), { has: () => true })),
    );
    for (const [token, spelling] of this.spellings.entries()) this.rows.addTo(token, this.termsOf(spelling));
  }

  learn(rateScale: number): void {
    for (const [token, spelling] of this.spellings.entries())
      this.rows.update(token, this.termsOf(spelling), rateScale * RATE);
  }

  private termsOf(spelling: Spelling): Terms {
    this.terms.spell(spelling, FOUND.not).addLetters(hashString(spelling.body), 1);
    return this.terms;
  }
}

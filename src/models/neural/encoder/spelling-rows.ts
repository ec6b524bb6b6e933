// A frozen transformer blurs which word it read, and corpora label words by habit. So beside its vector each token has
// learnt rows for its spelling, as in a compact model, and one for the word itself.

import type { TokenizedDocument } from "../../../core/document.ts";
import { hashString } from "../../../core/util/hash.ts";
import type { Block } from "../../../core/wasm/heap.ts";
import { addRow } from "../compact/coded-rows.ts";
import type { CodedRows } from "../compact/data.ts";
import { FOUND } from "../compact/keys.ts";
import { ADAGRAD_FLOOR, SPELLING_BUCKETS, type Spelling, spellingOf, Terms } from "../compact/spelling.ts";
import type { NetworkKernels } from "../network/kernels.ts";
import type { Network } from "../network/network.ts";

/** Adagrad's step. It is large, or the transformer's thousands of inputs would fit the corpus first. */
const RATE = 0.4;

export class SpellingRows {
  readonly table: Block<Float32Array>;
  private readonly squares: Block<Float32Array>;
  private readonly kernels: NetworkKernels;
  private readonly terms: Terms;
  /** Of each token in the batch. */
  private spellings: Spelling[] = [];

  constructor(
    private readonly network: Network,
    stored?: CodedRows,
  ) {
    const { heap } = network.pool;
    const { width } = network.shape;
    this.table = heap.floats(SPELLING_BUCKETS * width);
    this.squares = heap.floats(SPELLING_BUCKETS);
    this.kernels = heap.kernels<NetworkKernels>();
    this.terms = new Terms(heap);
    if (stored) for (const row of stored.scales.keys()) addRow(stored, row, 1, this.table.view, row * width);
  }

  /** Adds the tokens' rows to the batch that the network has just arranged. */
  add(documents: readonly TokenizedDocument[]): void {
    const { network, table } = this;
    this.spellings = documents.flatMap(({ text, tokens }) =>
      tokens.map(({ start, end }) => spellingOf(text.slice(start, end), () => true)),
    );
    for (const [token, spelling] of this.spellings.entries()) {
      const { address, count } = this.termsOf(spelling);
      this.kernels.addTerms(network.embedded.addressOf(token), table.address, network.shape.width, address, count);
    }
  }

  learn(rateScale: number): void {
    const { network, table, squares } = this;
    for (const [token, spelling] of this.spellings.entries()) {
      const { address, count } = this.termsOf(spelling);
      const rows = [network.embeddedGradient.addressOf(token), table.address, network.shape.width] as const;
      this.kernels.learnTerms(...rows, address, count, squares.address, ADAGRAD_FLOOR, rateScale * RATE);
    }
  }

  private termsOf(spelling: Spelling): Terms {
    this.terms.spell(spelling, FOUND.not).addLetters(hashString(spelling.body), 1);
    return this.terms;
  }
}

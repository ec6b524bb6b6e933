import type { Document } from "../../../core/document.ts";
import type { Lattice } from "../../../core/sequence/lattice.ts";
import type { Block } from "../../../core/wasm/heap.ts";
import { scoreEntities } from "../../../evaluate/score.ts";
import { bestBiasIndex } from "../../training/bias.ts";
import type { Sentence } from "../features/sentence.ts";
import type { Design } from "./design.ts";
import { normaliseLocally } from "./scorer.ts";

/** Biases against O to try, in log-odds. */
export const BIASES = Array.from({ length: 15 }, (_, step) => step / 4);

/** Chosen by drawing development sets of 100 and 500 entities from held-out training posts. */
const CAUTION = 2;

/** The best of `BIASES`, given the F1 of each on `dev`. The fewer its entities, the more it must gain to leave `preferred`. */
export function chooseBias(f1: readonly number[], preferred: number, dev: readonly Document[]): number {
  const gold = dev.reduce((sum, { entities = [] }) => sum + entities.length, 1);
  return BIASES[bestBiasIndex(BIASES, f1, (bias) => (CAUTION * (bias - preferred) ** 2) / gold)];
}

/** Scores weights on held-out sentences while they are being trained. */
export class Development {
  private readonly work: Block<Float32Array>;

  constructor(
    private readonly sentences: readonly Sentence[],
    private readonly design: Design,
    private readonly lattice: Lattice,
    private readonly local: boolean,
  ) {
    this.work = lattice.heap.floats(2 * lattice.stride);
  }

  /** Entity F1 with each bias against O. */
  f1(weights: Block<Float32Array>, biases: readonly number[]): number[] {
    const { design, lattice, sentences } = this;
    const rowsOf = (index: number): number => design.scores.addressOf(design.starts.view[index] * lattice.stride);
    design.scoreTokens(weights.address);
    lattice.setTransitions(weights.view);
    if (this.local) {
      for (const [index, { document }] of sentences.entries())
        normaliseLocally(lattice, rowsOf(index), document.tokens.length, this.work);
    }
    const gold = sentences.map(({ document }) => document.entities ?? []);
    return biases.map((outsideBias) => {
      lattice.setTransitions(weights.view, { outsideBias });
      const found = sentences.map(({ document: { tokens, labelled } }, index) =>
        lattice.tags
          .decode(lattice.bestPath(rowsOf(index), tokens.length), tokens.length)
          .filter(({ label }) => labelled?.includes(label) ?? true)
          .map(({ first, last, label }) => ({ text: "", label, start: tokens[first].start, end: tokens[last].end })),
      );
      return scoreEntities(gold, found).f1;
    });
  }
}

import { MixtagError } from "../../../core/errors.ts";
import type { Lattice } from "../../../core/sequence/lattice.ts";
import type { TagSet } from "../../../core/sequence/tag-set.ts";
import { alignEntities } from "../../../core/text/align.ts";
import type { Block } from "../../../core/wasm/heap.ts";
import type { Example } from "./example.ts";
import type { Network } from "./network.ts";

/**
 * Soft targets as the marginals of some distribution over legal paths: each row sums to 1, and a name goes on no more
 * often than it was open. No scores can match any other targets, so their gradient would drive the weights without end.
 */
function legalMarginals(soft: Float32Array | Uint8Array, { size, scheme }: TagSet): Float32Array {
  const targets = new Float32Array(soft);
  for (let row = 0; row < targets.length; row += size) {
    let sum = 0;
    for (let at = row; at < row + size; at++) sum += targets[at];
    for (let at = row; at < row + size; at++) targets[at] /= sum;
    for (let inside = row + 2; scheme === "bio" && inside < row + size; inside += 2) {
      const open = row === 0 ? 0 : targets[inside - size - 1] + targets[inside - size];
      const excess = Math.max(0, targets[inside] - open);
      targets[inside] -= excess;
      targets[inside - 1] += excess;
    }
  }
  return targets;
}

/**
 * The CRF loss. Transitions only forbid illegal moves, so its gradient is the network's marginals less the target's,
 * and distillation needs only the teacher's probability of each tag at each token.
 */
export class Loss {
  private targets: Block<Int32Array>;
  /** Takes the transitions' gradient, which is not used. */
  private readonly moves: number;

  constructor(
    private readonly network: Network,
    private readonly lattice: Lattice,
  ) {
    this.targets = lattice.heap.integers(0);
    this.moves = lattice.heap.floats(lattice.transitionCount).address;
  }

  /** Overwrites the scores of the batch that the network has just read with their gradient. */
  of(examples: readonly Example[]): number {
    const { scores, batch } = this.network;
    const { combine } = this.lattice.heap.kernels;
    let total = 0;
    for (const [post, example] of examples.entries()) {
      const { soft, weight = 1 } = example;
      const [row, length] = [batch.starts[post], batch.lengths[post]];
      const address = scores.addressOf(row);
      total += weight * (soft ? this.ofSoft(soft, row, length) : this.ofGold(example, address, length));
      if (weight !== 1) combine(address, weight, address, 0, address, length * scores.columns);
    }
    return total;
  }

  private ofGold({ document, unlabelled = [] }: Example, scores: number, length: number): number {
    const { lattice } = this;
    const { tokens, spans } = alignEntities(document);
    if (tokens.length !== length) {
      throw new MixtagError("usage", "An entity cuts a token.", "Make examples with `exampleOf`.", document.source);
    }
    const targets = lattice.targets(spans, length, document.labelled);
    if (unlabelled.length > 0) {
      const [anyTag] = lattice.targets([], 1, []);
      for (const token of unlabelled) targets[token] = anyTag;
    }
    this.targets = lattice.heap.atLeast(this.targets, length);
    this.targets.view.set(targets);
    return lattice.loss(scores, length, this.targets.address, this.moves);
  }

  /** Reports the tokens' cross-entropy, since the teacher's own entropy over paths is not known. */
  private ofSoft(soft: Float32Array | Uint8Array, row: number, length: number): number {
    const { stride, tags } = this.lattice;
    const { size } = tags;
    if (soft.length !== length * size) {
      const cause = `${soft.length} probabilities do not fit ${length} tokens and ${size} tags.`;
      throw new MixtagError("usage", cause, "Give the teacher and the student the same tokens and labels.");
    }
    const gradient = this.lattice.marginals(this.network.scores.addressOf(row), length);
    const targets = legalMarginals(soft, tags);
    let loss = 0;
    for (let token = 0; token < length; token++) {
      for (let tag = 0; tag < size; tag++) {
        const target = targets[token * size + tag];
        if (target > 0.01) loss -= target * Math.log(gradient[token * stride + tag] + 1e-9);
        gradient[token * stride + tag] -= target;
      }
    }
    this.network.scores.view.set(gradient, row * stride);
    return loss;
  }
}

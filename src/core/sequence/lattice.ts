// Sequence labelling, shared by every learner and model. tag-set.ts numbers the tags; a model gives each token a score
// for each tag; and the lattice finds the best path through those scores, its probability and the loss. lbfgs.ts
// minimises a loss.

import type { Entity, Span } from "../document.ts";
import type { TokenSpan } from "../text/align.ts";
import { type Block, type Heap, padded } from "../wasm/heap.ts";
import type { Kernels } from "../wasm/kernels.ts";
import type { TagSet } from "./tag-set.ts";

/** The score of an illegal move: so low that no path takes it. */
export const FORBIDDEN = -1e30;

export interface TransitionOptions {
  /**
   * Added for each move out of O when choosing the path, to trade precision for recall. Probabilities ignore it.
   * A bias on every token would also stretch entities over their neighbours, and loses several points of F1.
   */
  outsideBias?: number;
  /** Lets illegal moves compete, as CRFsuite does. For training only. */
  allowIllegal?: boolean;
}

/**
 * Decoding, probabilities and the CRF loss for one tag set (see kernels/lattice.ts). Every `scores` is the address, in
 * the same heap, of `length` rows of `stride` floats.
 */
export class Lattice {
  readonly stride: number;
  /** Floats in a transition table: a row for each tag moved from, one for starting and one for ending. */
  readonly transitionCount: number;
  /** Tags that no path may take. */
  readonly banned = new Set<number>();
  private readonly kernels: Kernels;
  private readonly fields: Block<Int32Array>;
  private readonly transitions: Block<Float32Array>;
  private readonly factors: Block<Float32Array>;
  private readonly reversed: Block<Float32Array>;
  private readonly maskIndices = new Map<string, number>();
  private readonly masks: number[] = [];
  private work: Block<Float32Array>;
  private path: Block<Int32Array>;

  constructor(
    readonly heap: Heap,
    readonly tags: TagSet,
  ) {
    this.stride = padded(tags.size);
    this.transitionCount = (tags.size + 2) * this.stride;
    this.kernels = heap.kernels;
    this.fields = heap.integers(6);
    this.transitions = heap.floats(this.transitionCount);
    this.factors = heap.floats(this.transitionCount);
    this.reversed = heap.floats(this.transitionCount);
    this.work = heap.floats(0);
    this.path = heap.integers(0);
    this.fields.view.set([
      tags.size,
      this.stride * 4,
      this.transitions.address,
      this.factors.address,
      this.reversed.address,
    ]);
    this.maskFor([]);
    this.setTransitions(new Float32Array(this.transitionCount));
  }

  /** What kernels take as `lattice`. */
  get address(): number {
    return this.fields.address;
  }

  /** Floats of `work` that kernels need for a post of `length` tokens. */
  workSize(length: number): number {
    return (4 * length + 2) * this.stride;
  }

  setTransitions(weights: Float32Array, { outsideBias = 0, allowIllegal = false }: TransitionOptions = {}): void {
    const { stride, tags } = this;
    const transitions = this.transitions.view.fill(FORBIDDEN);
    const factors = this.factors.view.fill(0);
    const reversed = this.reversed.view.fill(0);
    for (let from = 0; from < tags.size + 2; from++) {
      const ending = from === tags.size + 1;
      for (let to = 0; to < tags.size; to++) {
        if (this.banned.has(to)) continue;
        if (!(ending || allowIllegal || tags.isLegal(from === tags.size ? -1 : from, to))) continue;
        const at = from * stride + to;
        transitions[at] = weights[at] + (to > 0 && (from === 0 || from === tags.size) ? outsideBias : 0);
        factors[at] = Math.exp(weights[at]);
        if (from < tags.size) reversed[to * stride + from] = factors[at];
      }
    }
  }

  /** A post's targets for `loss`. If it was `labelled` for only some types, its other tokens may be of any other type. */
  targets(spans: readonly TokenSpan[], length: number, labelled?: readonly string[]): Int32Array {
    const complete =
      this.tags.scheme !== "plain" && this.tags.labels.every((label) => labelled?.includes(label) ?? true);
    return this.tags.encode(spans, new Int32Array(length).fill(complete ? 0 : -1 - this.maskFor(labelled ?? [])));
  }

  /** The best legal path. The array is reused by the next call. */
  bestPath(scores: number, length: number): Int32Array {
    this.reserve(length);
    if (length > 0) this.kernels.viterbi(this.address, scores, length, this.work.address, this.path.address);
    return this.path.view;
  }

  /** The path that `bestPath` or `entities` found last. */
  get lastPath(): Int32Array {
    return this.path.view;
  }

  /** The spans on the best path, each with the probability of exactly that span and label. */
  entities(scores: number, text: string, tokens: readonly Span[]): Entity[] {
    const { length } = tokens;
    const spans = this.tags.decode(this.bestPath(scores, length), length);
    if (spans.length > 0) this.kernels.forwardBackward(this.address, scores, length, this.work.address, 0);
    const entities: Entity[] = [];
    for (let at = 0; at < spans.length; at++) {
      const { first, last, label } = spans[at];
      const { start } = tokens[first];
      const { end } = tokens[last];
      const inside = this.tags.continuing(this.path.view[first]);
      const probability = this.kernels.spanProbability(
        this.address,
        length,
        this.work.address,
        this.path.address,
        first,
        last,
        inside,
      );
      const score = Math.round(Math.min(Math.max(probability, 0), 1) * 1e4) / 1e4;
      entities.push({ text: text.slice(start, end), label, start, end, score });
    }
    return entities;
  }

  /** The probability of each tag at each token: `length` rows of `stride`. */
  marginals(scores: number, length: number): Float32Array {
    const block = length * this.stride;
    const marginals = new Float32Array(block);
    this.reserve(length);
    if (length > 0) this.kernels.forwardBackward(this.address, scores, length, this.work.address, 0);
    const work = this.work.view;
    for (let at = 0; at < block; at++) marginals[at] = work[block + at] * work[2 * block + at];
    return marginals;
  }

  /** -log p(targets). Overwrites the scores with their gradient, and adds the transitions' gradient to `moves`. */
  loss(scores: number, length: number, targets: number, moves: number): number {
    this.reserve(length);
    return length > 0 ? this.kernels.crfLoss(this.address, scores, length, targets, this.work.address, moves) : 0;
  }

  /** The index of the mask that allows every tag but those of `excluded` labels. */
  private maskFor(excluded: readonly string[]): number {
    const key = JSON.stringify(excluded);
    const known = this.maskIndices.get(key);
    if (known !== undefined) return known;
    for (let tag = 0; tag < this.stride; tag++) {
      this.masks.push(tag < this.tags.size && !excluded.includes(this.tags.labelOf(tag) as string) ? 1 : 0);
    }
    const { address } = this.heap.copy(Float32Array.from(this.masks));
    this.fields.view[5] = address;
    this.maskIndices.set(key, this.maskIndices.size);
    return this.maskIndices.size - 1;
  }

  private reserve(length: number): void {
    if (length <= this.path.length) return;
    this.path = this.heap.atLeast(this.path, length);
    this.work = this.heap.floats(this.workSize(this.path.length));
  }
}

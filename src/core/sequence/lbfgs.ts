import type { Block } from "../wasm/heap.ts";
import type { KernelCall, KernelName } from "../wasm/kernels.ts";
import type { ThreadPool } from "../wasm/thread-pool.ts";

type Vector = Block<Float32Array>;

export interface Problem {
  /** A multiple of four. */
  size: number;
  /** Returns the loss at `weights`, and writes its gradient. */
  evaluate(weights: Vector, gradient: Vector): number;
  /** A guess at 1 / the curvature along each weight, up to a factor. Where it is 0 the weight stays 0. */
  scales: Vector;
  /** Adds l1·Σ|w| + Σ l2·w² to the loss. `l2` has a value for each weight. */
  l1: number;
  l2?: Vector;
}

/** A past step and the change in gradient over it. */
interface Correction {
  step: Vector;
  change: Vector;
  curvature: number;
}

const MEMORY = 6;
const CHUNK = 2 ** 15;
const SUFFICIENT_DECREASE = 1e-4;
const MOST_BACKTRACKS = 20;

/** L-BFGS with a backtracking line search; with an L1 penalty, its orthant-wise form OWL-QN (Andrew and Gao, 2007). */
export class Lbfgs {
  weights: Vector;
  loss: number;
  private gradient: Vector;
  /** The gradient, or with L1 the pseudo-gradient. */
  private readonly pseudo?: Vector;
  private readonly direction: Vector;
  /** Newest first. */
  private readonly corrections: Correction[] = [];
  private scale = 1;

  constructor(
    private readonly pool: ThreadPool,
    private readonly problem: Problem,
  ) {
    this.weights = this.vector();
    this.gradient = this.vector();
    this.direction = this.vector();
    if (problem.l1 > 0) this.pseudo = this.vector();
    this.loss = this.evaluate(this.weights, this.gradient);
  }

  /** Takes one step. False if none lowers the loss. */
  iterate(): boolean {
    const { direction, problem, pseudo } = this;
    if (pseudo)
      this.each("pseudoGradient", (at, size) => [at(pseudo), at(this.weights), at(this.gradient), size, problem.l1]);
    const slope = pseudo ?? this.gradient;
    const descent = this.chooseDirection(slope);
    if (!(descent < 0)) return false;

    // The oldest correction is no longer needed, so its vectors are reused for the trial point.
    const spare = this.corrections.length === MEMORY ? this.corrections.pop() : undefined;
    const weights = spare?.step ?? this.vector();
    const gradient = spare?.change ?? this.vector();
    let length = this.corrections.length > 0 ? 1 : 1 / Math.sqrt(this.dot(direction, direction));
    for (let attempt = 0; attempt < MOST_BACKTRACKS; attempt++, length /= 2) {
      let loss = 0;
      let expected = length * descent;
      if (pseudo) {
        const norm = this.each("stepInOrthant", (at, size) => [
          at(weights),
          at(this.weights),
          at(direction),
          at(slope),
          size,
          length,
        ]);
        loss = problem.l1 * norm;
        expected = Math.min(this.dot(weights, slope) - this.dot(this.weights, slope), 0);
      } else this.combine(weights, this.weights, direction, weights, 1, length);
      loss += this.evaluate(weights, gradient);
      if (!(Number.isFinite(loss) && loss <= this.loss + SUFFICIENT_DECREASE * expected)) continue;
      this.accept(weights, gradient, loss);
      return true;
    }
    return false;
  }

  private accept(weights: Vector, gradient: Vector, loss: number): void {
    const { weights: step, gradient: change } = this;
    this.combine(step, weights, step, step, 1, -1);
    const curvature = this.combine(change, gradient, change, step, 1, -1);
    // A partly labelled corpus makes the loss non-convex. A correction that curves downwards is kept but never applied.
    this.corrections.unshift({ step, change, curvature: curvature > 0 ? curvature : Number.POSITIVE_INFINITY });
    if (curvature > 0) this.scale = curvature / this.multiply(this.direction, change, this.problem.scales, change);
    this.weights = weights;
    this.gradient = gradient;
    this.loss = loss;
  }

  /** The two-loop recursion, with each update fused to the next dot product. Returns direction · slope. */
  private chooseDirection(slope: Vector): number {
    const { corrections, direction } = this;
    const update = (keep: number, add: number, vector: Vector, next: Vector): number =>
      this.combine(direction, direction, vector, next, keep, add);
    let product = this.combine(direction, slope, slope, corrections[0]?.step ?? slope, -1, 0);
    const shares = corrections.map(({ change, curvature }, index) => {
      const share = product / curvature;
      const last = index === corrections.length - 1;
      const keep = last ? this.scale : 1;
      product = update(keep, -share * keep, change, last ? change : corrections[index + 1].step);
      return share;
    });
    product = this.multiply(direction, direction, this.problem.scales, corrections.at(-1)?.change ?? slope);
    for (let index = corrections.length - 1; index >= 0; index--) {
      const { step, curvature } = corrections[index];
      product = update(1, shares[index] - product / curvature, step, corrections[index - 1]?.change ?? slope);
    }
    return product;
  }

  private evaluate(weights: Vector, gradient: Vector): number {
    const { l2 } = this.problem;
    const loss = this.problem.evaluate(weights, gradient);
    return l2 ? loss + this.each("penalise", (at, size) => [at(gradient), at(weights), at(l2), size]) : loss;
  }

  private dot(a: Vector, b: Vector): number {
    return this.each("dot", (at, size) => [at(a), at(b), size]);
  }

  /** out = scaleA·a + scaleB·b; returns out·other. */
  private combine(out: Vector, a: Vector, b: Vector, other: Vector, scaleA: number, scaleB: number): number {
    return this.each("combineAndDot", (at, size) => [at(out), at(a), at(b), at(other), size, scaleA, scaleB]);
  }

  /** out = a·b, element by element; returns out·other. */
  private multiply(out: Vector, a: Vector, b: Vector, other: Vector): number {
    return this.each("multiplyAndDot", (at, size) => [at(out), at(a), at(b), at(other), size]);
  }

  /** Runs a kernel on each chunk of the vectors, and sums its results. `at` gives the chunk's address in a vector. */
  private each<Name extends KernelName>(
    kernel: Name,
    call: (at: (vector: Vector) => number, size: number) => KernelCall<Name>,
  ): number {
    const { size } = this.problem;
    const calls: KernelCall<Name>[] = [];
    for (let from = 0; from < size; from += CHUNK) {
      calls.push(call((vector) => vector.addressOf(from), Math.min(CHUNK, size - from)));
    }
    return this.pool.run(kernel, calls).reduce((sum, part) => sum + part, 0);
  }

  private vector(): Vector {
    return this.pool.heap.floats(this.problem.size);
  }
}

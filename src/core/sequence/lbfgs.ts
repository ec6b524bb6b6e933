import type { Block } from "../wasm/heap.ts";
import type { ThreadPool } from "../wasm/thread-pool.ts";

type Vector = Block<Float32Array>;

export interface Problem {
  /** A multiple of four. */
  size: number;
  /** Returns the loss at `weights`, and writes its gradient. */
  evaluate(weights: Vector, gradient: Vector): number;
  /** A guess at 1 / the curvature along each weight, up to a factor. Where it is 0 the weight stays 0. */
  scales: Vector;
  /** Adds l1·Σ|w| + l2·Σw² to the loss. */
  l1: number;
  l2: number;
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
    if (pseudo) this.each("pseudoGradient", [pseudo, this.weights, this.gradient], problem.l1);
    const slope = pseudo ?? this.gradient;
    const descent = this.chooseDirection(slope);
    if (!(descent < 0)) return false;

    // The oldest correction has served; its vectors take the trial point.
    const spare = this.corrections.length === MEMORY ? this.corrections.pop() : undefined;
    const weights = spare?.step ?? this.vector();
    const gradient = spare?.change ?? this.vector();
    let length = this.corrections.length > 0 ? 1 : 1 / Math.sqrt(this.each("dot", [direction, direction]));
    for (let attempt = 0; attempt < MOST_BACKTRACKS; attempt++, length /= 2) {
      let loss = 0;
      let expected = length * descent;
      if (pseudo) {
        loss = problem.l1 * this.each("stepInOrthant", [weights, this.weights, direction, slope], length);
        expected = Math.min(this.each("dot", [weights, slope]) - this.each("dot", [this.weights, slope]), 0);
      } else this.each("combineAndDot", [weights, this.weights, direction, weights], 1, length);
      loss += this.evaluate(weights, gradient);
      if (!(Number.isFinite(loss) && loss <= this.loss + SUFFICIENT_DECREASE * expected)) continue;
      this.accept(weights, gradient, loss);
      return true;
    }
    return false;
  }

  private accept(weights: Vector, gradient: Vector, loss: number): void {
    const { weights: step, gradient: change } = this;
    this.each("combineAndDot", [step, weights, step, step], 1, -1);
    const curvature = this.each("combineAndDot", [change, gradient, change, step], 1, -1);
    // A partly labelled corpus makes the loss non-convex. A correction that curves downwards is kept but never applied.
    this.corrections.unshift({ step, change, curvature: curvature > 0 ? curvature : Number.POSITIVE_INFINITY });
    if (curvature > 0)
      this.scale = curvature / this.each("multiplyAndDot", [this.direction, change, this.problem.scales, change]);
    this.weights = weights;
    this.gradient = gradient;
    this.loss = loss;
  }

  /** The two-loop recursion, with each update fused to the next dot product. Returns direction · slope. */
  private chooseDirection(slope: Vector): number {
    const { corrections, direction } = this;
    const update = (keep: number, add: number, vector: Vector, next: Vector): number =>
      this.each("combineAndDot", [direction, direction, vector, next], keep, add);
    let product = this.each("combineAndDot", [direction, slope, slope, corrections[0]?.step ?? slope], -1, 0);
    const shares = corrections.map(({ change, curvature }, index) => {
      const share = product / curvature;
      const last = index === corrections.length - 1;
      const keep = last ? this.scale : 1;
      product = update(keep, -share * keep, change, last ? change : corrections[index + 1].step);
      return share;
    });
    product = this.each("multiplyAndDot", [
      direction,
      direction,
      this.problem.scales,
      corrections.at(-1)?.change ?? slope,
    ]);
    for (let index = corrections.length - 1; index >= 0; index--) {
      const { step, curvature } = corrections[index];
      product = update(1, shares[index] - product / curvature, step, corrections[index - 1]?.change ?? slope);
    }
    return product;
  }

  private evaluate(weights: Vector, gradient: Vector): number {
    const { l2 } = this.problem;
    const loss = this.problem.evaluate(weights, gradient);
    if (l2 === 0) return loss;
    this.each("combineAndDot", [gradient, gradient, weights, weights], 1, 2 * l2);
    return loss + l2 * this.each("dot", [weights, weights]);
  }

  /** Runs a kernel of (vectors…, length, scalars…) over the vectors in chunks, and sums its results. */
  private each(kernel: string, vectors: Vector[], ...scalars: number[]): number {
    const { size } = this.problem;
    const calls: number[][] = [];
    for (let from = 0; from < size; from += CHUNK) {
      calls.push([...vectors.map((vector) => vector.addressOf(from)), Math.min(CHUNK, size - from), ...scalars]);
    }
    return this.pool.run(kernel, calls).reduce((sum, part) => sum + part, 0);
  }

  private vector(): Vector {
    return this.pool.heap.floats(this.problem.size);
  }
}

// The dual problem of a two-class SVM, in signed coefficients β = y·α:
//   maximise Σ yβ − ½ βᵀKβ, with Σ β = 0 and each β between 0 and its bound y·C.
// The gradient is g = y − Kβ, and the gap is the largest g that can rise less the smallest that can fall.
//
// The solver is a stack of ever smaller working sets. Each level hands its most promising points to the next, applies
// the change that comes back to all its gradients in one matrix product, and repeats. The last level is small enough
// for SMO on its whole kernel matrix. So no kernel rows are cached, and memory is linear in the points.

import type { Matrix } from "../../../core/matrix/matrix.ts";
import { panelled } from "../../../core/matrix/panels.ts";
import { type Block, Heap, padded } from "../../../core/wasm/heap.ts";
import type { Kernels } from "../../../core/wasm/kernels.ts";
import { FREE, freedom, Level } from "./svm-level.ts";

/** The gap at which to stop, as in LIBSVM. */
const TOLERANCE = 1e-3;
/** The most points that SMO takes at once, unless a linear kernel needs more: see `smallest`. */
const SMALLEST_LEVEL = 128;
const WIDEST_MATRIX = 1536;
const NARROWING = 4;
/** A working set is solved until its gap is this share of the gap above it. */
const INNER_SHARE = 0.3;
/** Rows whose change is applied in one product. */
const CHUNK = 256;
/** Steps for each point, after which a badly scaled problem is left as it stands. */
const PATIENCE = 2000;

/** K(i, j) is rows[i] · points[j], or 2 to that power if `exponential`. */
export interface Kernel {
  rows: Matrix;
  points: Matrix;
  exponential: boolean;
}

export class SvmSolver {
  private readonly kernels: Kernels;
  private readonly dimensions: number;
  private readonly rows: Block<Float32Array>;
  private readonly points: Block<Float32Array>;
  private readonly levels: Level[] = [];
  private readonly picks: Block<Int32Array>;
  private readonly picked: Block<Float32Array>;
  private readonly changes: Block<Float32Array>;
  private readonly matrix: Block<Float32Array>;
  private readonly scratch: Block<Float32Array>;
  private readonly direction: Float64Array;
  /**
   * With a linear kernel about as many points end up free as there are dimensions. A working set that cannot hold them
   * all undoes the last one's work.
   */
  private readonly smallest: number;
  private stepsLeft = 0;

  /** `capacity` is the most points that one problem will have. */
  constructor(
    private readonly kernel: Kernel,
    capacity: number,
  ) {
    const heap = new Heap();
    const dimensions = kernel.rows.columns;
    this.kernels = heap.kernels;
    this.dimensions = dimensions;
    const wanted = kernel.exponential ? 0 : Math.min(2 * dimensions, capacity, WIDEST_MATRIX);
    this.smallest = panelled(Math.max(SMALLEST_LEVEL, wanted));
    this.rows = heap.copy(kernel.rows.values);
    this.points = kernel.points === kernel.rows ? this.rows : heap.copy(kernel.points.values);
    for (let room = capacity; ; room = this.narrowed(room)) {
      this.levels.push(new Level(heap, room, dimensions));
      if (room <= this.smallest) break;
    }
    this.picks = heap.integers(CHUNK);
    this.picked = heap.floats(Math.max(CHUNK, this.smallest) * dimensions);
    this.changes = heap.floats(CHUNK);
    this.matrix = heap.floats(this.smallest ** 2);
    this.scratch = heap.floats(Math.max(8 * CHUNK, 4 * this.smallest));
    this.direction = new Float64Array(dimensions);
  }

  /** The decision function is Σ coefficients[i] · K(members[i], ·) + bias. */
  solve(members: Int32Array, bounds: Float64Array): { coefficients: Float64Array; bias: number } {
    const [level] = this.levels;
    level.count = members.length;
    level.members.view.set(members);
    level.bounds.view.set(bounds);
    level.coefficients.view.fill(0);
    const gradient = level.gradient.view;
    for (let at = 0; at < members.length; at++) gradient[at] = Math.sign(bounds[at]);
    this.stepsLeft = 1e6 + PATIENCE * members.length;
    this.optimise(0, TOLERANCE);

    level.measureGap();
    const coefficients = level.coefficients.view.slice(0, members.length);
    let sum = 0;
    let free = 0;
    for (let at = 0; at < members.length; at++) {
      if (freedom(coefficients[at], bounds[at]) !== FREE) continue;
      sum += gradient[at];
      free++;
    }
    return { coefficients, bias: free > 0 ? sum / free : (level.top + level.bottom) / 2 };
  }

  private optimise(depth: number, tolerance: number): void {
    const level = this.levels[depth];
    this.kernels.gatherPanels(
      level.panels.address,
      this.points.address,
      level.members.address,
      level.count,
      this.dimensions,
    );
    if (level.count <= this.smallest) {
      this.optimiseDirectly(level, tolerance);
      return;
    }
    const subset = this.levels[depth + 1];
    subset.count = 0;
    for (let gap = level.measureGap(); gap >= tolerance && this.stepsLeft > 0; gap = level.measureGap()) {
      level.handDown(subset, this.narrowed(level.count));
      this.optimise(depth + 1, Math.max(0.9 * tolerance, INNER_SHARE * gap));
      this.takeBack(subset, level);
    }
  }

  private optimiseDirectly({ count, members, panels, gradient, coefficients, bounds }: Level, tolerance: number): void {
    const { kernels, dimensions, matrix, picked } = this;
    const width = panelled(count);
    kernels.gatherRows(picked.address, this.rows.address, members.address, width, dimensions);
    kernels.crossProducts(matrix.address, picked.address, width, panels.address, width, dimensions);
    if (this.kernel.exponential) kernels.powersOfTwo(matrix.address, width * width);
    const steps = kernels.optimisePairs(
      matrix.address,
      gradient.address,
      coefficients.address,
      bounds.address,
      count,
      width,
      tolerance,
      this.stepsLeft,
      this.scratch.address,
    );
    // Setting up costs about as much as a step for each point.
    this.stepsLeft -= steps + width;
  }

  /** Copies a subset's coefficients up to `level`, and subtracts what their change adds to Kβ from its gradients. */
  private takeBack(subset: Level, level: Level): void {
    const members = subset.members.view;
    const after = subset.coefficients.view;
    const before = level.coefficients.view;
    const picks = this.picks.view;
    const changes = this.changes.view;
    let count = 0;
    for (let at = 0; at < subset.count; at++) {
      const place = subset.places[at];
      if (after[at] === before[place]) continue;
      picks[count] = members[at];
      changes[count++] = after[at] - before[place];
      before[place] = after[at];
      if (count < CHUNK) continue;
      this.applyChanges(level, count);
      count = 0;
    }
    this.applyChanges(level, count);
  }

  private applyChanges({ gradient, panels, count: points }: Level, count: number): void {
    const { kernels, dimensions, picks, picked, changes, direction } = this;
    if (this.kernel.exponential) {
      changes.view.fill(0, count, padded(count));
      kernels.gatherRows(picked.address, this.rows.address, picks.address, padded(count), dimensions);
      kernels.subtractGaussians(
        gradient.address,
        changes.address,
        picked.address,
        padded(count),
        panels.address,
        panelled(points),
        dimensions,
        this.scratch.address,
      );
      return;
    }
    // With a linear kernel the changed rows add up to one.
    const rows = this.kernel.rows.values;
    direction.fill(0);
    for (let at = 0; at < count; at++) {
      const change = changes.view[at];
      const start = picks.view[at] * dimensions;
      for (let column = 0; column < dimensions; column++) direction[column] += change * rows[start + column];
    }
    picked.view.set(direction);
    kernels.subtractProducts(gradient.address, picked.address, panels.address, panelled(points), dimensions);
  }

  /** The size of the level below one of `count` points. */
  private narrowed(count: number): number {
    const share = Math.ceil(count / NARROWING);
    return share < 2 * this.smallest ? this.smallest : share;
  }
}

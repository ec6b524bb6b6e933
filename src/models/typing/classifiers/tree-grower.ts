import type { Random } from "../../../core/util/random.ts";
import { type Block, Heap } from "../../../core/wasm/heap.ts";
import type { Kernels } from "../../../core/wasm/kernels.ts";
import type { Samples } from "./algorithm.ts";
import { type SortedColumn, sortColumn } from "./sorted-columns.ts";

/**
 * Three numbers a node, from the root: a column, a threshold, and where the left child starts, with the right one after
 * it. A leaf has column −1, and in third place its row of the forest's `shares`.
 */
export type Tree = Float32Array;

/** Counting beats sorting while a column has at most this many histogram cells for each sample in the node. */
const CELLS_A_SAMPLE = 3;
/** A later column must do better by more than rounding error. */
const MARGIN = 1 + 1e-12;

/** Grows full-depth Gini trees on one set of samples. */
export class TreeGrower {
  /** Rows of class shares for the leaves: first a pure one for each class, then one for each mixed leaf. */
  readonly shares: number[];
  private readonly kernels: Kernels;
  private readonly columns: SortedColumn[];
  private readonly histogram: Block<Int32Array>;
  private readonly cases: Block<Int32Array>;
  private readonly members: Block<Int32Array>;
  private readonly totals: Block<Int32Array>;
  private readonly left: Block<Int32Array>;
  private readonly bits: Block<Int32Array>;
  private readonly summary: Block<Int32Array>;
  private readonly cut: Block<Int32Array>;
  private readonly columnOrder: Int32Array;
  /** `columnOrder` starts with this many columns that are constant in the node at hand, and so in all below it. */
  private constant = 0;
  private readonly nodes: Float32Array;

  constructor(
    private readonly samples: Samples,
    private readonly random: Random,
  ) {
    const { rows, columns, classes } = samples;
    const heap = new Heap();
    this.kernels = heap.kernels;
    this.columns = Array.from({ length: columns }, (_, column) => sortColumn(heap, samples, column));
    this.histogram = heap.integers(CELLS_A_SAMPLE * rows);
    this.cases = heap.integers(2 * rows);
    this.members = heap.integers(rows);
    this.totals = heap.integers(classes);
    this.left = heap.integers(classes);
    this.bits = heap.integers((rows >> 5) + 2);
    this.summary = heap.integers((rows >> 11) + 2);
    this.cut = heap.integers(2);
    this.columnOrder = Int32Array.from({ length: columns }, (_, column) => column);
    this.nodes = new Float32Array(6 * rows);
    this.shares = Array.from({ length: classes ** 2 }, (_, at) => +(at % (classes + 1) === 0));
  }

  /** A tree for the samples, each counted `weights` times, that tries `tries` random columns at each node. */
  grow(weights: Int32Array, tries: number): Tree {
    const { kernels, nodes, members, cases, totals } = this;
    const { rows, classes, labels } = this.samples;
    const cut = this.cut.view;
    const [caseView, memberView] = [cases.view, members.view];
    let present = 0;
    for (let sample = 0; sample < rows; sample++) {
      caseView[2 * sample] = weights[sample];
      caseView[2 * sample + 1] = labels[sample];
      memberView[present] = sample;
      present += +(weights[sample] > 0);
    }
    let size = 3;
    // Each entry: the node, its first member, how many it has, and how many columns are known to be constant in it.
    const pending = [0, 0, present, 0];
    while (pending.length > 0) {
      this.constant = pending.pop() as number;
      const count = pending.pop() as number;
      const first = pending.pop() as number;
      const node = pending.pop() as number;
      const address = members.addressOf(first);
      const pure = kernels.classTotals(address, count, cases.address, totals.address, classes);
      const column = pure < 0 ? this.bestColumn(address, count, tries) : -1;
      nodes[node] = column;
      if (column < 0) {
        nodes[node + 1] = 0;
        nodes[node + 2] = pure < 0 ? this.mixedLeaf() : pure;
        continue;
      }
      const { sorted, positions } = this.columns[column];
      const below = sorted.view[2 * cut[0]];
      const above = sorted.view[2 * cut[1]];
      const middle = Math.fround((below + above) / 2);
      nodes[node + 1] = middle < above ? middle : below;
      nodes[node + 2] = size;
      const onLeft = kernels.partitionSamples(address, count, positions.address, cut[0]);
      pending.push(size + 3, first + onLeft, count - onLeft, this.constant, size, first, onLeft, this.constant);
      size += 6;
    }
    return nodes.slice(0, size);
  }

  /** As in scikit-learn, constant columns count as tries, but the search goes on until it meets one that varies. */
  private bestColumn(address: number, count: number, tries: number): number {
    const { columnOrder: order, random } = this;
    let undrawnConstants = this.constant;
    let end = order.length;
    let best = 0;
    let chosen = -1;
    for (let tried = 0; this.constant < end && (tried < tries || chosen < 0); tried++) {
      const draw = Math.floor(random() * (undrawnConstants + end - this.constant)) - undrawnConstants;
      if (draw < 0) {
        undrawnConstants--;
        continue;
      }
      const at = this.constant + draw;
      const column = order[at];
      const merit = this.bestCut(address, count, this.columns[column], best * MARGIN);
      const to = merit < 0 ? this.constant++ : --end;
      order[at] = order[to];
      order[to] = column;
      if (merit < 0 || merit === best * MARGIN) continue;
      best = merit;
      chosen = column;
    }
    return chosen;
  }

  private bestCut(address: number, count: number, column: SortedColumn, toBeat: number): number {
    const { kernels, cases, totals, left, cut } = this;
    const { classes } = this.samples;
    return column.levels * classes <= CELLS_A_SAMPLE * count
      ? kernels.bestCutOfLevels(
          address,
          count,
          column.levelOf.address,
          column.ends.address,
          cases.address,
          totals.address,
          left.address,
          classes,
          this.histogram.address,
          toBeat,
          cut.address,
        )
      : kernels.bestCut(
          address,
          count,
          column.positions.address,
          column.sorted.address,
          cases.address,
          totals.address,
          left.address,
          classes,
          this.bits.address,
          this.summary.address,
          toBeat,
          cut.address,
        );
  }

  private mixedLeaf(): number {
    const totals = this.totals.view;
    let weight = 0;
    for (const total of totals) weight += total;
    for (const total of totals) this.shares.push(total / weight);
    return this.shares.length / totals.length - 1;
  }
}

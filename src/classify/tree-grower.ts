import type { Random } from "../util/random.ts";
import { type Block, Heap } from "../wasm/heap.ts";
import type { Samples } from "./algorithm.ts";

/** kernels/trees.ts */
interface TreeKernels {
  bestCut(
    samples: number,
    count: number,
    positions: number,
    sorted: number,
    cases: number,
    totals: number,
    left: number,
    classes: number,
    bits: number,
    summary: number,
    toBeat: number,
    cut: number,
  ): number;
  partitionSamples(samples: number, count: number, positions: number, last: number): number;
  classTotals(samples: number, count: number, cases: number, totals: number, classes: number): number;
}

/**
 * Three numbers a node, from the root: a column, a threshold, and where the left child starts, with the right one after
 * it. A leaf has column −1, and in third place its row of the forest's `shares`.
 */
export type Tree = Float32Array;

/** The samples of each column in ascending order of value, by a radix sort of the floats' bits. */
function sortColumn({ rows, columns, values }: Samples, column: number): Int32Array {
  const bits = new Int32Array(values.buffer, values.byteOffset, values.length);
  const keys = new Int32Array(rows);
  let order = new Int32Array(rows);
  let spare = new Int32Array(rows);
  for (let row = 0; row < rows; row++) {
    const value = bits[row * columns + column];
    keys[row] = value ^ ((value >> 31) | (1 << 31));
    order[row] = row;
  }
  const starts = new Int32Array(2049);
  for (let shift = 0; shift < 32; shift += 11) {
    starts.fill(0);
    for (let row = 0; row < rows; row++) starts[((keys[row] >>> shift) & 2047) + 1]++;
    for (let digit = 0; digit < 2048; digit++) starts[digit + 1] += starts[digit];
    for (let at = 0; at < rows; at++) spare[starts[(keys[order[at]] >>> shift) & 2047]++] = order[at];
    [order, spare] = [spare, order];
  }
  return order;
}

/** Grows full-depth Gini trees on one set of samples. */
export class TreeGrower {
  /** Rows of class shares for the leaves: first a pure one for each class, then one for each mixed leaf. */
  readonly shares: number[];
  private readonly kernels: TreeKernels;
  private readonly positions: Block<Int32Array>;
  private readonly sorted: Block<Float32Array>;
  private readonly cases: Block<Int32Array>;
  private readonly members: Block<Int32Array>;
  private readonly totals: Block<Int32Array>;
  private readonly left: Block<Int32Array>;
  private readonly bits: Block<Int32Array>;
  private readonly summary: Block<Int32Array>;
  private readonly cut: Block<Int32Array>;
  private readonly columnOrder: Int32Array;
  private readonly nodes: Float32Array;

  constructor(
    private readonly samples: Samples,
    private readonly random: Random,
  ) {
    const { rows, columns, classes, values } = samples;
    const heap = new Heap();
    this.kernels = heap.kernels();
    this.positions = heap.integers(columns * rows);
    this.sorted = heap.floats(2 * columns * rows);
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

    const positions = this.positions.view;
    const sorted = this.sorted.view;
    const sortedSamples = new Int32Array(sorted.buffer, sorted.byteOffset, sorted.length);
    for (let column = 0; column < columns; column++) {
      const order = sortColumn(samples, column);
      for (let position = 0, at = 2 * column * rows; position < rows; position++) {
        positions[column * rows + order[position]] = position;
        sorted[at++] = values[order[position] * columns + column];
        sortedSamples[at++] = order[position];
      }
    }
  }

  /** A tree for the samples, each counted `weights` times, that tries `tries` random columns at each node. */
  grow(weights: Int32Array, tries: number): Tree {
    const { kernels, nodes, members, cases, totals } = this;
    const { rows, classes, labels } = this.samples;
    const sorted = this.sorted.view;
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
      const below = sorted[2 * (column * rows + cut[0])];
      const above = sorted[2 * (column * rows + cut[1])];
      const middle = Math.fround((below + above) / 2);
      nodes[node + 1] = middle < above ? middle : below;
      nodes[node + 2] = size;
      const onLeft = kernels.partitionSamples(address, count, this.positions.addressOf(column * rows), cut[0]);
      pending.push(size + 3, first + onLeft, count - onLeft, this.constant, size, first, onLeft, this.constant);
      size += 6;
    }
    return nodes.slice(0, size);
  }

  /** `columnOrder` starts with this many columns that are constant in the node at hand, and so in all below it. */
  private constant = 0;

  /** As in scikit-learn, constant columns count as tries, but the search goes on until it meets one that varies. */
  private bestColumn(address: number, count: number, tries: number): number {
    const { columnOrder: order, kernels, random } = this;
    const { rows, columns, classes } = this.samples;
    let undrawnConstants = this.constant;
    let end = columns;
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
      const merit = kernels.bestCut(
        address,
        count,
        this.positions.addressOf(column * rows),
        this.sorted.addressOf(2 * column * rows),
        this.cases.address,
        this.totals.address,
        this.left.address,
        classes,
        this.bits.address,
        this.summary.address,
        best * (1 + 1e-12),
        this.cut.address,
      );
      const to = merit < 0 ? this.constant++ : --end;
      order[at] = order[to];
      order[to] = column;
      if (merit < 0 || merit === best * (1 + 1e-12)) continue;
      best = merit;
      chosen = column;
    }
    return chosen;
  }

  private mixedLeaf(): number {
    const totals = this.totals.view;
    let weight = 0;
    for (const total of totals) weight += total;
    for (const total of totals) this.shares.push(total / weight);
    return this.shares.length / totals.length - 1;
  }
}

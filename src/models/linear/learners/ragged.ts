import type { Block, Heap } from "../../../core/wasm/heap.ts";

/** Calls `add` for every item of every list, and in the same order each time. */
export type Entries = (add: (list: number, item: number, value: number) => void) => void;

/** Work in one kernel call: enough to hide the call, and little enough to share among threads. */
const ITEMS_IN_CHUNK = 2 ** 15;

/** Lists of integers in a heap, as `Ragged` in kernels/design.ts. */
export class Ragged {
  readonly address: number;
  private readonly offsets: Block<Int32Array>;
  private readonly items: Block<Int32Array>;
  private readonly values?: Block<Float32Array>;

  constructor(
    private readonly heap: Heap,
    readonly count: number,
    entries: Entries,
    valued = false,
  ) {
    const next = new Int32Array(count + 1);
    entries((list) => next[list + 1]++);
    for (let list = 0; list < count; list++) next[list + 1] += next[list];
    this.offsets = heap.copy(next);
    this.items = heap.integers(next[count]);
    if (valued && next[count] > 0) this.values = heap.floats(next[count]);
    this.address = heap.copy(
      Int32Array.of(this.offsets.address, this.items.address, this.values?.address ?? 0),
    ).address;
    const items = this.items.view;
    const values = this.values?.view;
    entries((list, item, value) => {
      if (values) values[next[list]] = value;
      items[next[list]++] = item;
    });
  }

  get isEmpty(): boolean {
    return this.items.length === 0;
  }

  /** For each item from 0 to `count`, the lists that hold it. */
  transposed(count: number): Ragged {
    const entries: Entries = (add) => {
      const offsets = this.offsets.view;
      const items = this.items.view;
      const values = this.values?.view;
      for (let list = 0; list < this.count; list++) {
        for (let at = offsets[list]; at < offsets[list + 1]; at++) add(items[at], list, values ? values[at] : 1);
      }
    };
    return new Ragged(this.heap, count, entries, this.values !== undefined);
  }

  /** The list that each item is in. */
  owners(): Block<Int32Array> {
    const owners = this.heap.integers(this.items.length);
    const [offsets, { view }] = [this.offsets.view, owners];
    for (let list = 0; list < this.count; list++)
      for (let at = offsets[list]; at < offsets[list + 1]; at++) view[at] = list;
    return owners;
  }

  /** The lists from `first` on, in ranges of about equal work. */
  chunks(first = 0): [from: number, to: number][] {
    const offsets = this.offsets.view;
    return chunksOf(first, this.count, (list) => offsets[list] + list, ITEMS_IN_CHUNK);
  }
}

/** Cuts `first` to `stop` into ranges over each of which the running total `workBefore` grows by about `size`. */
export function chunksOf(
  first: number,
  stop: number,
  workBefore: (index: number) => number,
  size: number,
): [number, number][] {
  const chunks: [number, number][] = [];
  for (let from = first, to = first + 1; to <= stop; to++) {
    if (to < stop && workBefore(to) - workBefore(from) < size) continue;
    chunks.push([from, to]);
    from = to;
  }
  return chunks;
}

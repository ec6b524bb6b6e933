import type { Block, Heap } from "../../../core/wasm/heap.ts";

/** Work in one kernel call: enough to hide the call, and little enough to share among threads. */
const ITEMS_IN_CHUNK = 2 ** 15;

/** Turns counts into running totals. */
function accumulate(counts: Int32Array): Int32Array {
  for (let at = 1; at < counts.length; at++) counts[at] += counts[at - 1];
  return counts;
}

/** Lists of integers in a heap, as `Ragged` in kernels/design.ts. */
export class Ragged {
  readonly address: number;
  readonly count: number;
  private readonly offsets: Block<Int32Array>;
  private readonly items: Block<Int32Array>;
  private readonly values?: Block<Float32Array>;

  /** The items, and any values, are still to be written. */
  private constructor(
    private readonly heap: Heap,
    offsets: Int32Array,
    valued: boolean,
  ) {
    this.count = offsets.length - 1;
    this.offsets = heap.copy(offsets);
    this.items = heap.integers(offsets[this.count]);
    if (valued && !this.isEmpty) this.values = heap.floats(this.items.length);
    this.address = heap.copy(
      Int32Array.of(this.offsets.address, this.items.address, this.values?.address ?? 0),
    ).address;
  }

  /** List k has, for each of `keys` from offsets[k] up to offsets[k + 1], the items from first[key] up to stop[key]. */
  static ofRanges(heap: Heap, offsets: Int32Array, keys: Int32Array, first: Int32Array, stop: Int32Array): Ragged {
    const starts = new Int32Array(offsets.length);
    for (let list = 1, at = 0, size = 0; list < offsets.length; starts[list++] = size)
      for (; at < offsets[list]; at++) size += stop[keys[at]] - first[keys[at]];
    const ragged = new Ragged(heap, starts, false);
    const items = ragged.items.view;
    for (let at = 0, size = 0; size < items.length; at++)
      for (let item = first[keys[at]], end = stop[keys[at]]; item < end; item++) items[size++] = item;
    return ragged;
  }

  /** From triples of a list, an item and a value, in order of list. */
  static ofTriples(heap: Heap, count: number, triples: readonly number[]): Ragged {
    const starts = new Int32Array(count + 1);
    for (let at = 0; at < triples.length; at += 3) starts[triples[at] + 1]++;
    const ragged = new Ragged(heap, accumulate(starts), true);
    const [items, values] = [ragged.items.view, ragged.values?.view];
    for (let at = 0; values && at < items.length; at++) {
      items[at] = triples[3 * at + 1];
      values[at] = triples[3 * at + 2];
    }
    return ragged;
  }

  get isEmpty(): boolean {
    return this.items.length === 0;
  }

  /** For each item from 0 to `count`, the lists that hold it. */
  transposed(count: number): Ragged {
    const next = new Int32Array(count + 1);
    for (let at = 0, { view } = this.items; at < view.length; at++) next[view[at] + 1]++;
    const transposed = new Ragged(this.heap, accumulate(next), this.values !== undefined);
    const [offsets, items, values] = [this.offsets.view, this.items.view, this.values?.view];
    const [lists, moved] = [transposed.items.view, transposed.values?.view];
    for (let list = 0; list < this.count; list++) {
      for (let at = offsets[list]; at < offsets[list + 1]; at++) {
        const to = next[items[at]]++;
        lists[to] = list;
        if (moved && values) moved[to] = values[at];
      }
    }
    return transposed;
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

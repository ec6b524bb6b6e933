import { IntegerList } from "../../../core/util/integer-list.ts";
import type { Heap } from "../../../core/wasm/heap.ts";
import type { Layout } from "./layout.ts";

/** A linear model's attribute weights as stored: attribute k has tags and values from starts[k] up to starts[k + 1]. */
export interface Weights {
  keys: Int32Array;
  starts: Int32Array;
  tags: Uint16Array;
  values: Float32Array;
}

/** Smaller weights make up most of a model and change next to none of its answers. */
const SMALLEST = 2e-3;

/** Each attribute gets the weights of its leader (twins.ts). */
export function storeWeights(
  vector: Float32Array,
  layout: Layout,
  keys: Int32Array,
  leaders: Int32Array,
  stride: number,
): Weights {
  const [kept, starts, tags, places] = [0, 1, 2, 3].map(() => new IntegerList());
  const keep = (tag: number, place: number): void => {
    if (Math.abs(vector[place]) < SMALLEST) return;
    tags.push(tag);
    places.push(place);
  };
  for (let attribute = 0; attribute < keys.length; attribute++) {
    const start = tags.length;
    const leader = leaders[attribute];
    const row = layout.rows[leader];
    if (row >= 0) for (let tag = 0; tag < stride; tag++) keep(tag, layout.rowsStart + row * stride + tag);
    for (let cell = layout.cells[leader]; cell < layout.cells[leader + 1]; cell++)
      keep(layout.cellTags[cell], layout.cellsStart + cell);
    if (tags.length === start) continue;
    kept.push(keys[attribute]);
    starts.push(start);
  }
  starts.push(tags.length);
  const values = new Float32Array(places.length).map((_, at) => vector[places.items[at]]);
  return { keys: kept.view.slice(), starts: starts.view.slice(), tags: new Uint16Array(tags.view), values };
}

/** Lays weights out for kernels/lookup.ts. */
export function buildTable(
  heap: Heap,
  { keys, starts, tags, values }: Weights,
  stride: number,
): { table: number; mask: number } {
  // A whole row is quicker than pairs once it has a third of the weights.
  const isRow = (count: number): boolean => 3 * count >= stride;
  let size = 0;
  for (let at = 0; at < keys.length; at++)
    size += 1 + (isRow(starts[at + 1] - starts[at]) ? stride : 2 * (starts[at + 1] - starts[at]));
  const mask = 2 ** Math.ceil(Math.log2(1.6 * keys.length + 2)) - 1;
  const table = heap.integers(2 * (mask + 1));
  const records = heap.integers(size);
  const entries = table.view;
  const words = records.view;
  const floats = new Float32Array(words.buffer, words.byteOffset, size);
  for (let attribute = 0, next = 0; attribute < keys.length; attribute++) {
    let place = keys[attribute] & mask;
    while (entries[2 * place + 1] !== 0) place = (place + 1) & mask;
    entries[2 * place] = keys[attribute];
    entries[2 * place + 1] = records.addressOf(next);
    const count = starts[attribute + 1] - starts[attribute];
    words[next++] = isRow(count) ? -1 : count;
    for (let at = starts[attribute]; at < starts[attribute + 1]; at++) {
      if (isRow(count)) floats[next + tags[at]] = values[at];
      else {
        words[next++] = 4 * tags[at];
        floats[next++] = values[at];
      }
    }
    if (isRow(count)) next += stride;
  }
  return { table: table.address, mask };
}

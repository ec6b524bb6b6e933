// Tagging with a linear model (src/models/linear/learners/weights.ts).
//   table    open addressing; an entry is an attribute's key and the address of its record, which is 0 if empty
//   record   a count, then that many pairs of a tag's byte offset and a weight; or -1, then a whole row
// Most of the time goes in cache misses, which overlap in a loop that only loads. WebAssembly has no prefetch, so the
// kernels return `fetched`, which means nothing but keeps those loads from being optimised away.
import { addRow, bump, Reduce, Rows } from "./rows";

/** Adds attributes' weights to rows. `uses` holds triples of a row's address, a key and an f32 value. */
export function addAttributes(table: usize, mask: u32, uses: usize, count: i32, width: usize): u32 {
  const stop = uses + 12 * <usize>count;
  let fetched: u32 = 0;
  for (let use = uses; use < stop; use += 12) fetched |= load<u32>(table + ((load<u32>(use, 4) & mask) << 3));
  // Each key is overwritten by its record's address.
  for (let use = uses; use < stop; use += 12) {
    const key = load<u32>(use, 4);
    let place = key & mask;
    while (load<u32>(table + (place << 3)) !== key && load<u32>(table + (place << 3), 4) !== 0)
      place = (place + 1) & mask;
    store<u32>(use, load<u32>(table + (place << 3), 4), 4);
  }
  for (let use = uses; use < stop; use += 12) fetched |= load<u32>(load<usize>(use, 4));
  for (let use = uses; use < stop; use += 12) {
    const record = load<usize>(use, 4);
    if (record === 0) continue;
    const row = load<usize>(use);
    const value = load<f32>(use, 8);
    const pairs = load<i32>(record);
    if (pairs < 0) addRow(row, value, record + 4, width);
    for (let pair = 0; pair < pairs; pair++) {
      const at = record + ((<usize>pair) << 3);
      bump(row + load<usize>(at, 4), value * load<f32>(at, 8));
    }
  }
  return fetched;
}

const TOKENS_AT_ONCE = 32;

/**
 * out[t] = Σ row number (first + step × slots[group][t + offset]) of the memory, where the slot beyond the post is 0.
 * `places` holds `reach` sets of group, offset, first and step. `indices` has room for TOKENS_AT_ONCE × `reach` integers.
 */
export function sumWindows(
  out: usize,
  slots: usize,
  length: u32,
  places: usize,
  reach: u32,
  indices: usize,
  width: usize,
): u32 {
  let fetched: u32 = 0;
  for (let from: u32 = 0; from < length; from += TOKENS_AT_ONCE) {
    const stop = min(from + TOKENS_AT_ONCE, length);
    for (let place: u32 = 0; place < reach; place++) {
      const fields = places + (place << 4);
      const own = slots + ((load<u32>(fields) * length) << 2);
      const offset = load<u32>(fields, 4);
      const first = load<u32>(fields, 8);
      const step = load<u32>(fields, 12);
      for (let t = from, index = indices + (place << 2); t < stop; t++, index += reach << 2) {
        const other = t + offset;
        const row = first + step * (other < length ? load<u32>(own + (other << 2)) : 0);
        store<u32>(index, row);
        fetched |= load<u32>(<usize>row * width) | load<u32>(<usize>(row + 1) * width - 4);
      }
    }
    for (let t = from; t < stop; t++)
      Rows.reduce(
        Reduce.Indexed,
        false,
        out + <usize>t * width,
        indices + (((t - from) * reach) << 2),
        4,
        0,
        width,
        reach,
      );
  }
  return fetched;
}

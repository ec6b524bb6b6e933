// Tagging with a linear model (src/models/linear/learners/weights.ts).
//   table    open addressing; an entry is an attribute's key and the address of its record, which is 0 if empty
//   record   a count, then that many pairs of a tag's byte offset and a weight; or -1, then a whole row
// Most of the time goes in cache misses, which overlap in a loop that only loads. WebAssembly has no prefetch, so the
// kernels return `fetched`, which means nothing but keeps those loads from being optimised away.
import { addRow, bump, Reduce, Rows } from "./rows";

/** Adds attributes' weights to rows of `out`. `uses` holds triples of a row, a key and an f32 value. */
export function addAttributes(table: usize, mask: u32, uses: usize, count: i32, out: usize, width: usize): u32 {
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
    const row = out + load<usize>(use) * width;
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

/**
 * out[t] (+)= Σ rows[slots[t + window[place]] × reach + place], where the slot beyond the post is 0.
 * `window` has room for 2 × `reach` integers.
 */
export function sumWindows(
  out: usize,
  slots: usize,
  length: i32,
  window: usize,
  reach: i32,
  rows: usize,
  width: usize,
  adding: bool,
): u32 {
  const indices = window + ((<usize>reach) << 2);
  const size = <usize>reach * width;
  let fetched: u32 = 0;
  for (let t = 0; t < length; t++) {
    const own = rows + load<usize>(slots + ((<usize>t) << 2)) * size;
    for (let at: usize = 0; at < size; at += 64) fetched |= load<u32>(own + at);
  }
  for (let t = 0; t < length; t++) {
    for (let place = 0; place < reach; place++) {
      const other = <u32>(t + load<i32>(window + ((<usize>place) << 2)));
      const slot = other < <u32>length ? load<i32>(slots + (other << 2)) : 0;
      store<i32>(indices + ((<usize>place) << 2), slot * reach + place);
    }
    Rows.reduce(Reduce.Indexed, adding, out + <usize>t * width, indices, 4, rows, width, reach);
  }
  return fetched;
}

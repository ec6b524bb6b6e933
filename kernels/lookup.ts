// Tagging with a linear model (src/models/linear/learners/weights.ts).
//   table    open addressing; an entry is an attribute's key and the address of its record, which is 0 if empty
//   record   a count, then that many pairs of a tag's byte offset and a weight; or -1, then a whole row
import { addRow, bump, Reduce, Rows } from "./rows";

/** Adds attributes' weights to rows of `out`. `uses` holds triples of a row, a key and an f32 value. */
export function addAttributes(table: usize, mask: u32, uses: usize, count: i32, out: usize, width: usize): void {
  const stop = uses + 12 * <usize>count;
  // All look-ups come first, so that their cache misses overlap. Each key is overwritten by its record's address.
  for (let use = uses; use < stop; use += 12) {
    const key = load<u32>(use, 4);
    let place = key & mask;
    while (load<u32>(table + (place << 3)) !== key && load<u32>(table + (place << 3), 4) !== 0)
      place = (place + 1) & mask;
    store<u32>(use, load<u32>(table + (place << 3), 4), 4);
  }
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
}

/** out[t] = the sum of the `reach` rows that indices[t] names. */
export function sumWindows(out: usize, length: i32, indices: usize, reach: i32, rows: usize, width: usize): void {
  for (let t = 0; t < length; t++) {
    Rows.reduce(
      Reduce.Indexed,
      false,
      out + <usize>t * width,
      indices + ((<usize>(t * reach)) << 2),
      4,
      rows,
      width,
      reach,
    );
  }
}

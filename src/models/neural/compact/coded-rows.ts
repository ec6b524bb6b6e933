import type { CodedRows } from "./data.ts";

/** Four-bit codes stand for the midpoints -7.5 … 7.5; a step of this many deviations loses least of a normal variable. */
const FOUR_BIT_STEP = 0.335;

export function emptyRows(count: number, width: number, bits: 4 | 8): CodedRows {
  return { width, bits, codes: new Int8Array((count * width * bits) / 8), scales: new Float32Array(count) };
}

/** Codes the row that starts at `values[start]`. */
export function setRow(
  { width, bits, codes, scales }: CodedRows,
  row: number,
  values: Float32Array,
  start: number,
): void {
  let [squares, largest] = [0, 0];
  for (let at = start; at < start + width; at++) {
    squares += values[at] * values[at];
    largest = Math.max(largest, Math.abs(values[at]));
  }
  if (largest === 0) return;
  scales[row] = bits === 8 ? largest / 127 : Math.min(largest / 7.5, FOUR_BIT_STEP * Math.sqrt(squares / width));
  const inverse = 1 / scales[row];
  if (bits === 8) {
    for (let at = 0; at < width; at++) codes[row * width + at] = Math.round(values[start + at] * inverse);
    return;
  }
  const nibble = (at: number): number => Math.max(-8, Math.min(7, Math.floor(values[start + at] * inverse))) & 15;
  for (let at = 0; at < width; at += 2) codes[(row * width + at) / 2] = nibble(at) | (nibble(at + 1) << 4);
}

/** Adds `weight` times a row to `out`, from `start`. */
export function addRow(
  { width, bits, codes, scales }: CodedRows,
  row: number,
  weight: number,
  out: Float32Array,
  start = 0,
): void {
  const scale = weight * scales[row];
  if (bits === 8) {
    for (let at = 0; at < width; at++) out[start + at] += scale * codes[row * width + at];
    return;
  }
  for (let at = start, from = (row * width) >> 1; at < start + width; at += 2, from++) {
    out[at] += scale * (((codes[from] << 28) >> 28) + 0.5);
    out[at + 1] += scale * ((codes[from] >> 4) + 0.5);
  }
}

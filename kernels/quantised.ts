// The network in 16-bit integers, for tagging. An activation x is held as round(1024·x), and so lies within ±32.
import { gate, squash } from "./lstm";

const UNIT: f32 = 1024;

/** Written by src/compact/integer-network.ts. */
@unmanaged
export class IntegerLayer {
  /** Panels of eight columns. A vector of one holds four columns' weights for two successive inputs. */
  panels!: usize;
  /** f32, one for each column. */
  bias!: usize;
  depth!: i32;
  columns!: i32;
  /** Turns an integer sum into a real one. */
  scale!: f32;
}

/** Fills a layer's panels from f32 weights [depth × columns], as finely as it can while no sum could overflow. */
export function quantiseLayer(layer: IntegerLayer, weights: usize): void {
  const columns = <usize>layer.columns;
  const depth = <usize>layer.depth;
  let reach: f32 = 1e-6;
  for (let column: usize = 0; column < columns; column++) {
    let total: f32 = 0;
    for (let row: usize = 0; row < depth; row++)
      total += abs<f32>(load<f32>(weights + ((row * columns + column) << 2)));
    reach = max(reach, total);
  }
  const factor: f32 = 32000 / reach;
  layer.scale = 1 / (factor * UNIT);
  for (let row: usize = 0; row < depth; row++) {
    for (let column: usize = 0; column < columns; column++) {
      const place = (column & ~7) * depth + (row & ~1) * 8 + (column & 7) * 2 + (row & 1);
      const weight = load<f32>(weights + ((row * columns + column) << 2));
      store<i16>(layer.panels + (place << 1), <i16>nearest<f32>(weight * factor));
    }
  }
}

function dotAdd(sum: v128, inputs: v128, weights: v128): v128 {
  return i32x4.add(sum, i32x4.dot_i16x8_s(inputs, weights));
}

function real(sum: v128, scale: v128, bias: usize): v128 {
  return f32x4.add(f32x4.mul(f32x4.convert_i32x4_s(sum), scale), v128.load(bias));
}

/** Rounds by adding 1.5 × 2^23, which leaves the integer in the low bits. */
function fixed(x: v128): v128 {
  const rounder = f32x4.splat(12582912);
  return i32x4.sub(f32x4.add(f32x4.mul(x, f32x4.splat(UNIT)), rounder), rounder);
}

function narrow(out: usize, source: usize, length: i32): void {
  for (let at: usize = 0; at < (<usize>length) << 1; at += 16) {
    const from = source + 2 * at;
    v128.store(out + at, i16x8.narrow_i32x4_s(fixed(v128.load(from)), fixed(v128.load(from, 16))));
  }
}

/** out (f32) = one row of activations · the layer, whose columns are a multiple of 32. */
function rowProduct(out: usize, row: usize, layer: IntegerLayer): void {
  const panel = (<usize>layer.depth) << 4;
  const end = row + ((<usize>layer.depth) << 1);
  const scale = f32x4.splat(layer.scale);
  let b = layer.panels;
  for (let column: usize = 0; column < (<usize>layer.columns) << 2; column += 128, b += 3 * panel) {
    let s0 = i32x4.splat(0);
    let s1 = s0;
    let s2 = s0;
    let s3 = s0;
    let s4 = s0;
    let s5 = s0;
    let s6 = s0;
    let s7 = s0;
    let at = row;
    do {
      const x = v128.load32_splat(at);
      s0 = dotAdd(s0, x, v128.load(b));
      s1 = dotAdd(s1, x, v128.load(b, 16));
      s2 = dotAdd(s2, x, v128.load(b + panel));
      s3 = dotAdd(s3, x, v128.load(b + panel, 16));
      s4 = dotAdd(s4, x, v128.load(b + 2 * panel));
      s5 = dotAdd(s5, x, v128.load(b + 2 * panel, 16));
      s6 = dotAdd(s6, x, v128.load(b + 3 * panel));
      s7 = dotAdd(s7, x, v128.load(b + 3 * panel, 16));
      b += 32;
      at += 4;
    } while (at < end);
    const to = out + column;
    const bias = layer.bias + column;
    v128.store(to, real(s0, scale, bias));
    v128.store(to, real(s1, scale, bias + 16), 16);
    v128.store(to, real(s2, scale, bias + 32), 32);
    v128.store(to, real(s3, scale, bias + 48), 48);
    v128.store(to, real(s4, scale, bias + 64), 64);
    v128.store(to, real(s5, scale, bias + 80), 80);
    v128.store(to, real(s6, scale, bias + 96), 96);
    v128.store(to, real(s7, scale, bias + 112), 112);
  }
}

/** out (f32) = rows of activations, `stride` bytes apart, · the layer. Works on four rows at a time, and writes them all. */
export function integerProduct(out: usize, a: usize, stride: usize, rows: i32, layer: IntegerLayer): void {
  const rowBytes = (<usize>layer.columns) << 2;
  const scale = f32x4.splat(layer.scale);
  for (let row = 0; row < rows; row += 4, a += 4 * stride, out += 4 * rowBytes) {
    let b = layer.panels;
    const end = a + ((<usize>layer.depth) << 1);
    for (let column: usize = 0; column < rowBytes; column += 32) {
      let left0 = i32x4.splat(0);
      let left1 = left0;
      let left2 = left0;
      let left3 = left0;
      let right0 = left0;
      let right1 = left0;
      let right2 = left0;
      let right3 = left0;
      let at = a;
      do {
        const left = v128.load(b);
        const right = v128.load(b, 16);
        const x0 = v128.load32_splat(at);
        left0 = dotAdd(left0, x0, left);
        right0 = dotAdd(right0, x0, right);
        const x1 = v128.load32_splat(at + stride);
        left1 = dotAdd(left1, x1, left);
        right1 = dotAdd(right1, x1, right);
        const x2 = v128.load32_splat(at + 2 * stride);
        left2 = dotAdd(left2, x2, left);
        right2 = dotAdd(right2, x2, right);
        const x3 = v128.load32_splat(at + 3 * stride);
        left3 = dotAdd(left3, x3, left);
        right3 = dotAdd(right3, x3, right);
        b += 32;
        at += 4;
      } while (at < end);
      const to = out + column;
      const bias = layer.bias + column;
      v128.store(to, real(left0, scale, bias));
      v128.store(to + rowBytes, real(left1, scale, bias));
      v128.store(to + 2 * rowBytes, real(left2, scale, bias));
      v128.store(to + 3 * rowBytes, real(left3, scale, bias));
      if (column + 16 === rowBytes) break;
      v128.store(to, real(right0, scale, bias + 16), 16);
      v128.store(to + rowBytes, real(right1, scale, bias + 16), 16);
      v128.store(to + 2 * rowBytes, real(right2, scale, bias + 16), 16);
      v128.store(to + 3 * rowBytes, real(right3, scale, bias + 16), 16);
    }
  }
}

/** row (f32) += Σ weight · scales[index] · codes[index] (i8), for terms as in layers.ts. */
export function addCodedTerms(row: usize, codes: usize, scales: usize, width: i32, terms: usize, count: i32): void {
  for (let term = terms; term < terms + ((<usize>count) << 3); term += 8) {
    const index = <usize>load<i32>(term);
    const weight = f32x4.splat(load<f32>(term, 4) * load<f32>(scales + (index << 2)));
    for (let at: usize = 0; at < <usize>width; at += 8) {
      const values = v128.load8x8_s(codes + index * width + at);
      const to = row + (at << 2);
      const low = f32x4.mul(weight, f32x4.convert_i32x4_s(i32x4.extend_low_i16x8_s(values)));
      const high = f32x4.mul(weight, f32x4.convert_i32x4_s(i32x4.extend_high_i16x8_s(values)));
      v128.store(to, f32x4.add(v128.load(to), low));
      v128.store(to, f32x4.add(v128.load(to, 16), high), 16);
    }
  }
}

/** out (i16) = a word's row (f32, overwritten) · the gates layer. `work` needs a float for each column. */
export function projectWord(out: usize, row: usize, layer: IntegerLayer, work: usize): void {
  narrow(row, row, layer.depth);
  rowProduct(work, row, layer);
  narrow(out, work, layer.columns);
}

function gateSum(word: usize, sum: usize): v128 {
  const projected = f32x4.convert_i32x4_s(v128.load16x4_s(word));
  return f32x4.add(v128.load(sum), f32x4.mul(projected, f32x4.splat(1 / UNIT)));
}

/**
 * One direction of lstm.ts over one post. `states` (i16) has a row of zeros before and after the post's, `projected`
 * (i16) has a row for each slot, and `work` needs 5H floats.
 */
export function integerLstm(
  states: usize,
  projected: usize,
  slots: usize,
  length: i32,
  leftward: bool,
  layer: IntegerLayer,
  work: usize,
): void {
  const part = (<usize>layer.depth) << 2;
  const half = part >> 1;
  const cells = work + 4 * part;
  memory.fill(cells, 0, part);
  for (let step = 0; step < length; step++) {
    const token = <usize>(leftward ? length - 1 - step : step);
    const state = states + token * part + (leftward ? half : 0);
    const word = projected + (<usize>load<i32>(slots + (token << 2)) * 4 + (leftward ? 2 : 0)) * part;
    rowProduct(work, leftward ? state + part : state - part, layer);
    for (let at: usize = 0; at < half; at += 8) {
      const sum = work + 2 * at;
      const i = gate(gateSum(word + at, sum));
      const f = gate(gateSum(word + at + half, sum + part));
      const o = gate(gateSum(word + at + 2 * half, sum + 2 * part));
      const g = squash(gateSum(word + at + 3 * half, sum + 3 * part));
      const c = f32x4.add(f32x4.mul(f, v128.load(cells + 2 * at)), f32x4.mul(i, g));
      v128.store(cells + 2 * at, c);
      const h = fixed(f32x4.mul(o, squash(c)));
      v128.store64_lane(state + at, i16x8.narrow_i32x4_s(h, h), 0);
    }
  }
}

/** level (i16) += max(sums (f32), 0). */
export function addRectifiedIntegers(level: usize, sums: usize, length: i32): void {
  for (let at: usize = 0; at < (<usize>length) << 1; at += 16) {
    const values = i16x8.narrow_i32x4_s(fixed(v128.load(sums + 2 * at)), fixed(v128.load(sums + 2 * at, 16)));
    v128.store(level + at, i16x8.add_sat_s(v128.load(level + at), i16x8.max_s(values, i16x8.splat(0))));
  }
}

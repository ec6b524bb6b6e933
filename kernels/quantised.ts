// The network in 16-bit integers, for tagging. An activation x is held as round(1024·x), and so lies within ±32.

const UNIT: f32 = 1024;
/** A lead in score that leaves the other tags no chance. */
const CERTAIN: f32 = 30;

/** Written by src/models/neural/compact/integer-network.ts. */
@unmanaged
class IntegerLayer {
  /** Panels of eight columns. A vector of one holds four columns' weights for two successive inputs. A lone column is kept as it is. */
  panels!: usize;
  /** f32, one for each column. */
  bias!: usize;
  depth!: i32;
  columns!: i32;
  /** A weight w is held as round(w · 2^shift). */
  shift!: i32;
}

/** Fills a layer's panels from f32 weights [depth × columns], as finely as it can while no sum could overflow. */
export function quantiseLayer(layer: IntegerLayer, weights: usize): void {
  const columns = <usize>layer.columns;
  const depth = <usize>layer.depth;
  let reach: f32 = 1e-3;
  for (let column: usize = 0; column < columns; column++) {
    let total: f32 = 0;
    for (let row: usize = 0; row < depth; row++)
      total += abs<f32>(load<f32>(weights + ((row * columns + column) << 2)));
    reach = max(reach, total);
  }
  layer.shift = min(31 - clz(<i32>(<f32>32000 / reach)), 20);
  const factor = <f32>(1 << layer.shift);
  for (let row: usize = 0; row < depth; row++) {
    for (let column: usize = 0; column < columns; column++) {
      const place = columns === 1 ? row : (column & ~7) * depth + (row & ~1) * 8 + (column & 7) * 2 + (row & 1);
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

/** Eight floats as activations. Adding 1.5 × 2^23 rounds, and leaves the integer in the low bits. */
function fixed(source: usize): v128 {
  const unit = f32x4.splat(UNIT);
  const rounder = f32x4.splat(12582912);
  return i16x8.narrow_i32x4_s(
    i32x4.sub(f32x4.add(f32x4.mul(v128.load(source), unit), rounder), rounder),
    i32x4.sub(f32x4.add(f32x4.mul(v128.load(source, 16), unit), rounder), rounder),
  );
}

/** out = f32 values as activations; it may be `source`. */
export function toActivations(out: usize, source: usize, length: i32): void {
  for (let at: usize = 0; at < (<usize>length) << 1; at += 16) v128.store(out + at, fixed(source + 2 * at));
}

/** out = start + row · the layer, without its bias, all as activations. The columns are a multiple of 16. */
function rowProduct(out: usize, start: usize, row: usize, layer: IntegerLayer): void {
  const panel = (<usize>layer.depth) << 4;
  const end = row + ((<usize>layer.depth) << 1);
  const shift = layer.shift;
  let b = layer.panels;
  for (let column: usize = 0; column < (<usize>layer.columns) << 1; column += 32, b += panel) {
    let s0 = i32x4.splat(0);
    let s1 = s0;
    let s2 = s0;
    let s3 = s0;
    let at = row;
    do {
      const next = b + panel;
      const x = v128.load32_splat(at);
      const y = v128.load32_splat(at, 4);
      s0 = dotAdd(dotAdd(s0, x, v128.load(b)), y, v128.load(b, 32));
      s1 = dotAdd(dotAdd(s1, x, v128.load(b, 16)), y, v128.load(b, 48));
      s2 = dotAdd(dotAdd(s2, x, v128.load(next)), y, v128.load(next, 32));
      s3 = dotAdd(dotAdd(s3, x, v128.load(next, 16)), y, v128.load(next, 48));
      b += 64;
      at += 8;
    } while (at < end);
    const low = i16x8.narrow_i32x4_s(i32x4.shr_s(s0, shift), i32x4.shr_s(s1, shift));
    const high = i16x8.narrow_i32x4_s(i32x4.shr_s(s2, shift), i32x4.shr_s(s3, shift));
    v128.store(out + column, i16x8.add_sat_s(low, v128.load(start + column)));
    v128.store(out + column, i16x8.add_sat_s(high, v128.load(start + column, 16)), 16);
  }
}

/** `rowProduct` for a row of f32, which it leaves empty. */
export function projectRow(out: usize, start: usize, row: usize, layer: IntegerLayer): void {
  toActivations(row, row, layer.depth);
  rowProduct(out, start, row, layer);
  clearRow(row, (<usize>layer.depth) << 2);
}

// A static method, because only that can carry @inline in syntax that other tools parse. Constant arguments fold away.
class Tile {
  /** `integerProduct` for one to four rows, which share each load of the weights. */
  @inline
  static multiply(rows: i32, out: usize, a: usize, stride: usize, layer: IntegerLayer): void {
    const rowBytes = (<usize>layer.columns) << 2;
    const scale = f32x4.splat(1 / (UNIT * <f32>(1 << layer.shift)));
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
        if (rows > 1) {
          const x1 = v128.load32_splat(at + stride);
          left1 = dotAdd(left1, x1, left);
          right1 = dotAdd(right1, x1, right);
        }
        if (rows > 2) {
          const x2 = v128.load32_splat(at + 2 * stride);
          left2 = dotAdd(left2, x2, left);
          right2 = dotAdd(right2, x2, right);
        }
        if (rows > 3) {
          const x3 = v128.load32_splat(at + 3 * stride);
          left3 = dotAdd(left3, x3, left);
          right3 = dotAdd(right3, x3, right);
        }
        b += 32;
        at += 4;
      } while (at < end);
      const to = out + column;
      const bias = layer.bias + column;
      v128.store(to, real(left0, scale, bias));
      if (rows > 1) v128.store(to + rowBytes, real(left1, scale, bias));
      if (rows > 2) v128.store(to + 2 * rowBytes, real(left2, scale, bias));
      if (rows > 3) v128.store(to + 3 * rowBytes, real(left3, scale, bias));
      if (column + 16 === rowBytes) break;
      v128.store(to, real(right0, scale, bias + 16), 16);
      if (rows > 1) v128.store(to + rowBytes, real(right1, scale, bias + 16), 16);
      if (rows > 2) v128.store(to + 2 * rowBytes, real(right2, scale, bias + 16), 16);
      if (rows > 3) v128.store(to + 3 * rowBytes, real(right3, scale, bias + 16), 16);
    }
  }
}

/** out (f32) = rows of activations, `stride` bytes apart, · the layer. */
export function integerProduct(out: usize, a: usize, stride: usize, rows: i32, layer: IntegerLayer): void {
  for (let left = rows; left > 0; left -= 4, a += 4 * stride, out += (<usize>layer.columns) << 4) {
    if (left >= 4) Tile.multiply(4, out, a, stride, layer);
    else if (left === 3) Tile.multiply(3, out, a, stride, layer);
    else if (left === 2) Tile.multiply(2, out, a, stride, layer);
    else Tile.multiply(1, out, a, stride, layer);
  }
}

/** row (f32) += Σ weight · scales[index] · codes[index] (i8), for terms as in layers.ts, which it overwrites. */
export function addCodedTerms(row: usize, codes: usize, scales: usize, width: i32, terms: usize, count: i32): void {
  const end = terms + ((<usize>count) << 3);
  for (let term = terms; term < end; term += 8) {
    const index = load<usize>(term);
    store<usize>(term, codes + index * width);
    store<f32>(term, load<f32>(term, 4) * load<f32>(scales + (index << 2)), 4);
  }
  // With the terms innermost, their rows are fetched from memory together.
  for (let at: usize = 0; at < <usize>width; at += 8, row += 32) {
    let low = v128.load(row);
    let high = v128.load(row, 16);
    for (let term = terms; term < end; term += 8) {
      const values = v128.load8x8_s(load<usize>(term) + at);
      const weight = v128.load32_splat(term, 4);
      low = f32x4.add(low, f32x4.mul(weight, f32x4.convert_i32x4_s(i32x4.extend_low_i16x8_s(values))));
      high = f32x4.add(high, f32x4.mul(weight, f32x4.convert_i32x4_s(i32x4.extend_high_i16x8_s(values))));
    }
    v128.store(row, low);
    v128.store(row, high, 16);
  }
}

/** lstm.ts's squash, as a fraction of 2^15, for an activation times 2^`up`: with u = x/2 on [-1, 1], it is 2u − u·|u|. */
function squash(activation: v128, up: i32): v128 {
  const most: i32 = 32767 >> up;
  const limit = i16x8.splat(<i16>most);
  const u = i16x8.shl(i16x8.min_s(i16x8.max_s(activation, i16x8.neg(limit)), limit), up);
  return i16x8.add_sat_s(u, i16x8.sub(u, i16x8.q15mulr_sat_s(u, i16x8.abs(u))));
}

function gate(activation: v128): v128 {
  return i16x8.add(i16x8.shr_s(squash(activation, 3), 1), i16x8.splat(16384));
}

/**
 * One direction of lstm.ts over one post. `states` has a row of zeros before the post's, and gets one after. `projected` has a
 * row for each slot that includes all the biases, `addends` has for each token 0 or the address of another such
 * row to add, and `work` needs 5H activations.
 */
export function integerLstm(
  states: usize,
  projected: usize,
  slots: usize,
  addends: usize,
  length: i32,
  leftward: bool,
  layer: IntegerLayer,
  work: usize,
): void {
  const part = (<usize>layer.depth) << 1;
  const side = leftward ? part : 0;
  // Multiplying by this turns a fraction into an activation, with rounding.
  const unit = i16x8.splat(<i16>UNIT);
  clearRow(work + 4 * part, part);
  clearRow(states + <usize>length * 2 * part + side, part);
  for (let step = 0; step < length; step++) {
    const token = <usize>(leftward ? length - 1 - step : step);
    const state = states + token * 2 * part + side;
    const word = projected + load<usize>(slots + (token << 2)) * 8 * part + 4 * side;
    if (step === 0) copyRow(work, word, 4 * part);
    else rowProduct(work, word, leftward ? state + 2 * part : state - 2 * part, layer);
    const addend = load<usize>(addends + (token << 2));
    for (let at: usize = 0; addend !== 0 && at < 4 * part; at += 16) {
      v128.store(work + at, i16x8.add_sat_s(v128.load(work + at), v128.load(addend + 4 * side + at)));
    }
    for (let at: usize = 0; at < part; at += 16) {
      const z = work + at;
      const written = i16x8.q15mulr_sat_s(gate(v128.load(z)), squash(v128.load(z + 3 * part), 4));
      const kept = i16x8.q15mulr_sat_s(gate(v128.load(z + part)), v128.load(z + 4 * part));
      const cell = i16x8.add_sat_s(kept, i16x8.q15mulr_sat_s(written, unit));
      const shown = i16x8.q15mulr_sat_s(gate(v128.load(z + 2 * part)), squash(cell, 4));
      v128.store(z + 4 * part, cell);
      v128.store(state + at, i16x8.q15mulr_sat_s(shown, unit));
    }
  }
}

/** level += max(sums (f32), 0). */
export function addRectifiedIntegers(level: usize, sums: usize, length: i32): void {
  for (let at: usize = 0; at < (<usize>length) << 1; at += 16) {
    v128.store(level + at, i16x8.add_sat_s(v128.load(level + at), i16x8.max_s(fixed(sums + 2 * at), i16x8.splat(0))));
  }
}

/** A row of activations · a layer of one column. */
function columnProduct(row: usize, layer: IntegerLayer): f32 {
  let sums = i32x4.splat(0);
  for (let at: usize = 0; at < (<usize>layer.depth) << 1; at += 16) {
    sums = dotAdd(sums, v128.load(row + at), v128.load(layer.panels + at));
  }
  sums = i32x4.add(sums, v128.shuffle<i32>(sums, sums, 2, 3, 0, 1));
  const sum = i32x4.extract_lane(sums, 0) + i32x4.extract_lane(sums, 1);
  return <f32>sum / (UNIT * <f32>(1 << layer.shift)) + load<f32>(layer.bias);
}

/**
 * Writes to `exits` (f32) what the layer `exit` makes of each token's state. Where that is below 0, copies the state to
 * `centres`, and it with both neighbours' to `windows`. Returns how many such tokens there are.
 */
export function gatherUnsure(
  windows: usize,
  centres: usize,
  states: usize,
  exit: IntegerLayer,
  exits: usize,
  length: i32,
): i32 {
  const rowBytes = (<usize>exit.depth) << 1;
  let count: usize = 0;
  for (let token: usize = 0; token < <usize>length; token++, states += rowBytes) {
    const sureness = columnProduct(states, exit);
    store<f32>(exits + (token << 2), sureness);
    if (sureness >= 0) continue;
    copyRow(centres + count * rowBytes, states, rowBytes);
    copyRow(windows + 3 * count++ * rowBytes, states - rowBytes, 3 * rowBytes);
  }
  return <i32>count;
}

/** The scores of all tokens: the next row of `gathered` for an unsure one, and O for certain for any other. */
export function scatterScores(scores: usize, gathered: usize, rowBytes: usize, exits: usize, length: i32): void {
  for (let token: usize = 0; token < <usize>length; token++, scores += rowBytes) {
    if (load<f32>(exits + (token << 2)) < 0) {
      copyRow(scores, gathered, rowBytes);
      gathered += rowBytes;
    } else {
      clearRow(scores, rowBytes);
      store<f32>(scores, CERTAIN);
    }
  }
}

function clearRow(row: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 16) v128.store(row + at, i32x4.splat(0));
}

/** `memory.copy` is a call out of WebAssembly, which costs more than copying a short row. */
function copyRow(out: usize, source: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 16) v128.store(out + at, v128.load(source + at));
}

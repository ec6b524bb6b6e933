// Rows against points, for the classifiers. Rows are stored one after another. Points are stored in panels of eight,
// [panel][dimension][point], so that one dimension of eight points fills two SIMD vectors.
// Counts of rows are multiples of four and counts of points multiples of eight.
import { exp4 } from "./simd";

class Inline {
  @inline
  static term(row: v128, points: v128, distance: bool): v128 {
    if (!distance) return f32x4.mul(row, points);
    const difference = f32x4.sub(row, points);
    return f32x4.mul(difference, difference);
  }

  /** Four rows against one panel, held in eight registers. */
  @inline
  static tile(out: usize, stride: usize, row: usize, panel: usize, bytes: usize, distance: bool): void {
    let a0 = f32x4.splat(0);
    let a1 = a0;
    let b0 = a0;
    let b1 = a0;
    let c0 = a0;
    let c1 = a0;
    let d0 = a0;
    let d1 = a0;
    const end = row + bytes;
    do {
      const low = v128.load(panel);
      const high = v128.load(panel, 16);
      let value = v128.load32_splat(row);
      a0 = f32x4.add(a0, Inline.term(value, low, distance));
      a1 = f32x4.add(a1, Inline.term(value, high, distance));
      value = v128.load32_splat(row + bytes);
      b0 = f32x4.add(b0, Inline.term(value, low, distance));
      b1 = f32x4.add(b1, Inline.term(value, high, distance));
      value = v128.load32_splat(row + 2 * bytes);
      c0 = f32x4.add(c0, Inline.term(value, low, distance));
      c1 = f32x4.add(c1, Inline.term(value, high, distance));
      value = v128.load32_splat(row + 3 * bytes);
      d0 = f32x4.add(d0, Inline.term(value, low, distance));
      d1 = f32x4.add(d1, Inline.term(value, high, distance));
      row += 4;
      panel += 32;
    } while (row < end);
    v128.store(out, a0);
    v128.store(out, a1, 16);
    v128.store(out + stride, b0);
    v128.store(out + stride, b1, 16);
    v128.store(out + 2 * stride, c0);
    v128.store(out + 2 * stride, c1, 16);
    v128.store(out + 3 * stride, d0);
    v128.store(out + 3 * stride, d1, 16);
  }

  @inline
  static cross(out: usize, rows: usize, count: i32, panels: usize, points: i32, dimensions: i32, distance: bool): void {
    const bytes = (<usize>dimensions) << 2;
    const stride = (<usize>points) << 2;
    for (let point: usize = 0; point < <usize>points; point += 8) {
      for (let row: usize = 0; row < <usize>count; row += 4) {
        Inline.tile(
          out + row * stride + (point << 2),
          stride,
          rows + row * bytes,
          panels + point * bytes,
          bytes,
          distance,
        );
      }
    }
  }

  /** 2^x for x up to 1, to 2 parts in 10⁷. Its chain of dependent steps is half as long as `exp4`'s. */
  @inline
  static power4(value: v128): v128 {
    const x = f32x4.pmin(f32x4.pmax(value, f32x4.splat(-100)), f32x4.splat(1));
    const rounder = f32x4.splat(12582912);
    const shifted = f32x4.add(x, rounder);
    const r = f32x4.sub(x, f32x4.sub(shifted, rounder));
    const square = f32x4.mul(r, r);
    const low = f32x4.add(f32x4.mul(r, f32x4.splat(0.693146855)), f32x4.splat(1));
    const middle = f32x4.add(f32x4.mul(r, f32x4.splat(0.0555089347)), f32x4.splat(0.240222373));
    const high = f32x4.add(f32x4.mul(r, f32x4.splat(0.00132186978)), f32x4.splat(0.00967174403));
    const p = f32x4.add(f32x4.add(low, f32x4.mul(square, middle)), f32x4.mul(f32x4.mul(square, square), high));
    return i32x4.add(p, i32x4.shl(shifted, 23));
  }

  /** ln x for x ≥ 1: x = 2^n · m with m in [√½, √2), and ln m = 2 artanh((m − 1) / (m + 1)). */
  @inline
  static log4(x: v128): v128 {
    const n = i32x4.shr_s(i32x4.sub(x, i32x4.splat(0x3f3504f3)), 23);
    const m = i32x4.sub(x, i32x4.shl(n, 23));
    const t = f32x4.div(f32x4.sub(m, f32x4.splat(1)), f32x4.add(m, f32x4.splat(1)));
    const square = f32x4.mul(t, t);
    let p = f32x4.add(f32x4.mul(square, f32x4.splat(2.0 / 7)), f32x4.splat(2.0 / 5));
    p = f32x4.add(f32x4.mul(p, square), f32x4.splat(2.0 / 3));
    p = f32x4.add(f32x4.mul(p, square), f32x4.splat(2));
    return f32x4.add(f32x4.mul(p, t), f32x4.mul(f32x4.convert_i32x4_s(n), f32x4.splat(<f32>Math.LN2)));
  }
}

/** Copies the rows numbered in `picks` to `out`. */
export function gatherRows(out: usize, rows: usize, picks: usize, count: i32, dimensions: i32): void {
  const bytes = (<usize>dimensions) << 2;
  for (let pick: usize = 0; pick < <usize>count; pick++) {
    const row = rows + <usize>load<i32>(picks + (pick << 2)) * bytes;
    for (let at: usize = 0; at < bytes; at += 4) store<f32>(out + pick * bytes + at, load<f32>(row + at));
  }
}

/** Packs the rows numbered in `picks` as panels. The spare points of the last panel keep what they held. */
export function gatherPanels(out: usize, rows: usize, picks: usize, count: i32, dimensions: i32): void {
  const bytes = (<usize>dimensions) << 2;
  for (let pick: usize = 0; pick < <usize>count; pick++) {
    const row = rows + <usize>load<i32>(picks + (pick << 2)) * bytes;
    const point = out + (pick & ~7) * bytes + ((pick & 7) << 2);
    for (let at: usize = 0; at < bytes; at += 4) store<f32>(point + (at << 3), load<f32>(row + at));
  }
}

/** out[row][point] = row · point. */
export function crossProducts(out: usize, rows: usize, count: i32, panels: usize, points: i32, dimensions: i32): void {
  Inline.cross(out, rows, count, panels, points, dimensions, false);
}

/** out[row][point] = |row − point|². */
export function crossDistances(out: usize, rows: usize, count: i32, panels: usize, points: i32, dimensions: i32): void {
  Inline.cross(out, rows, count, panels, points, dimensions, true);
}

/** Replaces each value x, which is at most 1, by 2^x. */
export function powersOfTwo(values: usize, length: i32): void {
  const end = values + ((<usize>length) << 2);
  for (let at = values; at < end; at += 16) v128.store(at, Inline.power4(v128.load(at)));
}

/** sums[point] −= Σ weights[row] · 2^(row · point), a panel at a time through `scratch` (count × 8). */
export function subtractGaussians(
  sums: usize,
  weights: usize,
  rows: usize,
  count: i32,
  panels: usize,
  points: i32,
  dimensions: i32,
  scratch: usize,
): void {
  for (let point: usize = 0; point < <usize>points; point += 8) {
    crossProducts(scratch, rows, count, panels + point * ((<usize>dimensions) << 2), 8, dimensions);
    let low = f32x4.splat(0);
    let high = low;
    for (let row: usize = 0; row < <usize>count; row++) {
      const weight = v128.load32_splat(weights + (row << 2));
      low = f32x4.add(low, f32x4.mul(weight, Inline.power4(v128.load(scratch + (row << 5)))));
      high = f32x4.add(high, f32x4.mul(weight, Inline.power4(v128.load(scratch + (row << 5), 16))));
    }
    const at = sums + (point << 2);
    v128.store(at, f32x4.sub(v128.load(at), low));
    v128.store(at, f32x4.sub(v128.load(at, 16), high), 16);
  }
}

/** sums[point] −= row · point, for one row. */
export function subtractProducts(sums: usize, row: usize, panels: usize, points: i32, dimensions: i32): void {
  const end = row + ((<usize>dimensions) << 2);
  for (let at = sums; at < sums + ((<usize>points) << 2); at += 32) {
    let low = f32x4.splat(0);
    let high = low;
    for (let from = row; from < end; from += 4, panels += 32) {
      const value = v128.load32_splat(from);
      low = f32x4.add(low, f32x4.mul(value, v128.load(panels)));
      high = f32x4.add(high, f32x4.mul(value, v128.load(panels, 16)));
    }
    v128.store(at, f32x4.sub(v128.load(at), low));
    v128.store(at, f32x4.sub(v128.load(at, 16), high), 16);
  }
}

/** The first index from `start` on whose value is below `bound`; `length` or more if there is none. */
export function nextBelow(values: usize, start: i32, length: i32, bound: f32): i32 {
  const limit = f32x4.splat(bound);
  for (let at = start; at < length; at += 8) {
    const address = values + ((<usize>at) << 2);
    const low = f32x4.lt(v128.load(address), limit);
    const high = f32x4.lt(v128.load(address, 16), limit);
    if (v128.any_true(v128.or(low, high))) return at + ctz(i32x4.bitmask(low) | (i32x4.bitmask(high) << 4));
  }
  return length;
}

/**
 * Turns scores[class][point] into weights[point] · softmax, and returns Σ weights[point] · log Σ e^score.
 */
export function weightedSoftmax(scores: usize, classes: i32, points: i32, weights: usize): f64 {
  const stride = (<usize>points) << 2;
  const end = scores + <usize>classes * stride;
  let loss: f64 = 0;
  for (let point: usize = 0; point < stride; point += 16) {
    let top = v128.load(scores + point);
    for (let at = scores + point; at < end; at += stride) top = f32x4.pmax(top, v128.load(at));
    let sum = f32x4.splat(0);
    for (let at = scores + point; at < end; at += stride) {
      const power = exp4(f32x4.pmax(f32x4.sub(v128.load(at), top), f32x4.splat(-40)));
      v128.store(at, power);
      sum = f32x4.add(sum, power);
    }
    const weight = v128.load(weights + point);
    const scale = f32x4.div(weight, sum);
    for (let at = scores + point; at < end; at += stride) v128.store(at, f32x4.mul(v128.load(at), scale));
    const terms = f32x4.mul(weight, f32x4.add(top, Inline.log4(sum)));
    const pair = f64x2.add(
      f64x2.promote_low_f32x4(terms),
      f64x2.promote_low_f32x4(v128.shuffle<f32>(terms, terms, 2, 3, 0, 1)),
    );
    loss += f64x2.extract_lane(pair, 0) + f64x2.extract_lane(pair, 1);
  }
  return loss;
}

// Steps of L-BFGS and OWL-QN (src/core/sequence/lbfgs.ts) on f32 vectors whose length is a multiple of four.
import { laneSum } from "./simd";
import { combine, dot } from "./vector";

/** out = scaleA·a + scaleB·b; returns out·other, taken while `out` is still in the cache. */
export function combineAndDot(
  out: usize,
  a: usize,
  b: usize,
  other: usize,
  length: i32,
  scaleA: f32,
  scaleB: f32,
): f64 {
  let total: f64 = 0;
  for (let done = 0; done < length; done += 1024) {
    const at = (<usize>done) << 2;
    const count = min(1024, length - done);
    combine(out + at, scaleA, a + at, scaleB, b + at, count);
    total += dot(out + at, other + at, count);
  }
  return total;
}

/** out = a·b, element by element; returns out·other. */
export function multiplyAndDot(out: usize, a: usize, b: usize, other: usize, length: i32): f64 {
  for (let at: usize = 0; at < (<usize>length) << 2; at += 16) {
    v128.store(out + at, f32x4.mul(v128.load(a + at), v128.load(b + at)));
  }
  return dot(out, other, length);
}

/** Returns Σ l2·weights², and adds its gradient. */
export function penalise(gradient: usize, weights: usize, l2: usize, length: i32): f64 {
  const bytes = (<usize>length) << 2;
  let total: f64 = 0;
  for (let at: usize = 0; at < bytes; ) {
    let sum = f32x4.splat(0);
    for (const stop = min(at + 4096, bytes); at < stop; at += 16) {
      const weight = v128.load(weights + at);
      const half = f32x4.mul(v128.load(l2 + at), weight);
      v128.store(gradient + at, f32x4.add(v128.load(gradient + at), f32x4.add(half, half)));
      sum = f32x4.add(sum, f32x4.mul(half, weight));
    }
    total += laneSum(sum);
  }
  return total;
}

/** The steepest slope of loss + l1·|weights|: at a zero weight, whichever one-sided slope leads downhill, or none. */
export function pseudoGradient(out: usize, weights: usize, gradient: usize, length: i32, l1: f32): void {
  const zero = f32x4.splat(0);
  const penalty = f32x4.splat(l1);
  for (let at: usize = 0; at < (<usize>length) << 2; at += 16) {
    const weight = v128.load(weights + at);
    const right = f32x4.add(v128.load(gradient + at), penalty);
    const left = f32x4.sub(v128.load(gradient + at), penalty);
    const atZero = f32x4.add(f32x4.pmin(right, zero), f32x4.pmax(left, zero));
    v128.store(
      out + at,
      v128.bitselect(right, v128.bitselect(left, atZero, f32x4.lt(weight, zero)), f32x4.gt(weight, zero)),
    );
  }
}

/**
 * out = weights + step·direction, where a zero weight may only move downhill and no weight crosses zero.
 * Returns Σ|out|.
 */
export function stepInOrthant(out: usize, weights: usize, direction: usize, slope: usize, length: i32, step: f32): f64 {
  const zero = f32x4.splat(0);
  let total: f64 = 0;
  for (let at: usize = 0; at < (<usize>length) << 2; at += 16) {
    const weight = v128.load(weights + at);
    const side = v128.bitselect(f32x4.neg(v128.load(slope + at)), weight, f32x4.eq(weight, zero));
    const moved = f32x4.add(weight, f32x4.mul(f32x4.splat(step), v128.load(direction + at)));
    const kept = v128.and(moved, f32x4.gt(f32x4.mul(moved, side), zero));
    v128.store(out + at, kept);
    total += laneSum(f32x4.abs(kept));
  }
  return total;
}

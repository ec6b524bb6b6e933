// Sequential minimal optimisation of one small SVM problem whose kernel matrix is at hand.
// See src/models/typing/classifiers/svm-solver.ts.
import { laneMax } from "./simd";

class Inline {
  /** Sets what is added to a point's gradient to rule it out: −∞ if its coefficient cannot rise, +∞ if it cannot fall. */
  @inline
  static setBars(point: usize, coefficients: usize, bounds: usize, riseBars: usize, fallBars: usize): void {
    const value = load<f64>(coefficients + (point << 3));
    const bound = load<f64>(bounds + (point << 3));
    store<f32>(riseBars + (point << 2), value < max<f64>(bound, 0) ? 0 : <f32>-Infinity);
    store<f32>(fallBars + (point << 2), value > min<f64>(bound, 0) ? 0 : <f32>Infinity);
  }

  /** The first index at which `values` holds `value`, which must be there. */
  @inline
  static indexOf(values: usize, value: f32): usize {
    const wanted = f32x4.splat(value);
    let at = values;
    let found = i32x4.bitmask(f32x4.eq(v128.load(at), wanted));
    while (found === 0) {
      at += 16;
      found = i32x4.bitmask(f32x4.eq(v128.load(at), wanted));
    }
    return ((at - values) >> 2) + <usize>ctz(found);
  }
}

/**
 * Moves pairs of `coefficients` (f64, each between 0 and its entry of `bounds`), chosen by second-order gain, until
 * the gap is under `tolerance`. `kernel` is width × width, and `scratch` holds 4 × width floats. Returns the steps taken.
 */
export function optimisePairs(
  kernel: usize,
  gradient: usize,
  coefficients: usize,
  bounds: usize,
  count: i32,
  width: i32,
  tolerance: f32,
  mostSteps: i32,
  scratch: usize,
): i32 {
  const bytes = (<usize>width) << 2;
  const riseBars = scratch;
  const fallBars = scratch + bytes;
  const diagonal = scratch + 2 * bytes;
  const merits = scratch + 3 * bytes;
  let top: f32 = -Infinity;
  for (let point: usize = 0; point < <usize>width; point++) {
    if (point >= <usize>count) {
      store<f64>(coefficients + (point << 3), 0);
      store<f64>(bounds + (point << 3), 0);
      store<f32>(gradient + (point << 2), 0);
    }
    Inline.setBars(point, coefficients, bounds, riseBars, fallBars);
    store<f32>(diagonal + (point << 2), load<f32>(kernel + point * (bytes + 4)));
    const merit = load<f32>(gradient + (point << 2)) + load<f32>(riseBars + (point << 2));
    store<f32>(merits + (point << 2), merit);
    top = max(top, merit);
  }
  const zero = f32x4.splat(0);
  const flattest = f32x4.splat(1e-9);
  let steps = 0;
  for (; steps < mostSteps && top > -Infinity; steps++) {
    const rising = Inline.indexOf(merits, top);
    const risingRow = kernel + rising * bytes;
    const own = v128.load32_splat(diagonal + (rising << 2));
    const tops = f32x4.splat(top);
    let gaps = zero;
    let gains = zero;
    for (let at: usize = 0; at < bytes; at += 16) {
      const gap = f32x4.pmax(zero, f32x4.sub(tops, f32x4.add(v128.load(gradient + at), v128.load(fallBars + at))));
      const shared = v128.load(risingRow + at);
      const curvature = f32x4.sub(f32x4.add(own, v128.load(diagonal + at)), f32x4.add(shared, shared));
      const gain = f32x4.div(f32x4.mul(gap, gap), f32x4.pmax(flattest, curvature));
      v128.store(merits + at, gain);
      gaps = f32x4.pmax(gaps, gap);
      gains = f32x4.pmax(gains, gain);
    }
    if (laneMax(gaps) < tolerance) break;
    const falling = Inline.indexOf(merits, laneMax(gains));
    const fallingRow = kernel + falling * bytes;

    const shared = load<f32>(risingRow + (falling << 2));
    const curvature = max<f32>(1e-9, f32x4.extract_lane(own, 0) + load<f32>(diagonal + (falling << 2)) - 2 * shared);
    const up = load<f64>(coefficients + (rising << 3));
    const down = load<f64>(coefficients + (falling << 3));
    const ceiling = max<f64>(load<f64>(bounds + (rising << 3)), 0);
    const floor = min<f64>(load<f64>(bounds + (falling << 3)), 0);
    const step = min<f64>((top - load<f32>(gradient + (falling << 2))) / curvature, min(ceiling - up, down - floor));
    // A coefficient left within rounding error of its bound is set to it, or it would count as free.
    store<f64>(coefficients + (rising << 3), ceiling - up - step < 1e-12 ? ceiling : up + step);
    store<f64>(coefficients + (falling << 3), down - floor - step < 1e-12 ? floor : down - step);
    Inline.setBars(rising, coefficients, bounds, riseBars, fallBars);
    Inline.setBars(falling, coefficients, bounds, riseBars, fallBars);

    const scale = f32x4.splat(<f32>step);
    let best = f32x4.splat(-Infinity);
    for (let at: usize = 0; at < bytes; at += 16) {
      const change = f32x4.mul(scale, f32x4.sub(v128.load(risingRow + at), v128.load(fallingRow + at)));
      const updated = f32x4.sub(v128.load(gradient + at), change);
      const merit = f32x4.add(updated, v128.load(riseBars + at));
      v128.store(gradient + at, updated);
      v128.store(merits + at, merit);
      best = f32x4.pmax(best, merit);
    }
    top = laneMax(best);
  }
  return steps;
}

// A bidirectional LSTM with H units each way, over a batch laid out as in src/models/neural/network/batch.ts.
// With z = the word's projection + h[t-1] · recurrent + bias, cut in four:
//   i, f, o = gate(z)    g = squash(z)    c[t] = f·c[t-1] + i·g    h[t] = o·squash(c[t])
// A row of `gates` holds i, f, o and g for one direction, then for the other; so do `projected`, `cells` and `states`.
import { panelProduct } from "./matrix";

/** x − x·|x|/4 on [-2, 2]: within 0.05 of tanh, smooth, and free of exponentials and division. */
function squash(value: v128): v128 {
  const x = f32x4.pmin(f32x4.pmax(value, f32x4.splat(-2)), f32x4.splat(2));
  return f32x4.sub(x, f32x4.mul(f32x4.mul(x, f32x4.splat(0.25)), f32x4.abs(x)));
}

/** The sigmoid that goes with `squash`. */
function gate(value: v128): v128 {
  const half = f32x4.splat(0.5);
  return f32x4.add(half, f32x4.mul(half, squash(f32x4.mul(half, value))));
}

/** The slope of `squash` where it gave y. */
function squashSlope(y: v128): v128 {
  return f32x4.sqrt(f32x4.pmax(f32x4.sub(f32x4.splat(1), f32x4.abs(y)), f32x4.splat(0)));
}

function gateSlope(y: v128): v128 {
  return f32x4.mul(f32x4.splat(0.25), squashSlope(f32x4.sub(f32x4.add(y, y), f32x4.splat(1))));
}

/** The row that a post's `step` falls on, or -1 once the post has ended. A post is its first row and its length. */
function rowAt(post: usize, step: i32, leftward: bool): i32 {
  const length = load<i32>(post, 4);
  return step >= length ? -1 : load<i32>(post) + (leftward ? length - 1 - step : step);
}

/**
 * Runs four posts, longest first, in one direction; the matrices' addresses are those of that direction's columns.
 * `work` needs 24H floats.
 */
export function lstmForward(
  posts: usize,
  leftward: bool,
  units: i32,
  recurrent: usize,
  gates: usize,
  cells: usize,
  work: usize,
  states: usize,
  bias: usize,
  projected: usize,
  slots: usize,
): void {
  const part = (<usize>units) << 2;
  const sums = work + 4 * part;
  memory.fill(work, 0, 4 * part);
  for (let step = 0; step < load<i32>(posts, 4); step++) {
    panelProduct(sums, 4 * part, work, part, recurrent, bias, 4, units, 4 * units);
    for (let post: usize = 0; post < 4; post++) {
      const row = rowAt(posts + 8 * post, step, leftward);
      if (row < 0) break;
      const word = projected + <usize>load<i32>(slots + ((<usize>row) << 2)) * 8 * part;
      const sum = sums + post * 4 * part;
      const saved = gates + <usize>row * 8 * part;
      const here = <usize>row * 2 * part;
      const before = leftward ? here + 2 * part : here - 2 * part;
      for (let at: usize = 0; at < part; at += 16) {
        const i = gate(f32x4.add(v128.load(word + at), v128.load(sum + at)));
        const f = gate(f32x4.add(v128.load(word + at + part), v128.load(sum + at + part)));
        const o = gate(f32x4.add(v128.load(word + at + 2 * part), v128.load(sum + at + 2 * part)));
        const g = squash(f32x4.add(v128.load(word + at + 3 * part), v128.load(sum + at + 3 * part)));
        const c = f32x4.add(f32x4.mul(f, v128.load(cells + before + at)), f32x4.mul(i, g));
        const h = f32x4.mul(o, squash(c));
        v128.store(saved + at, i);
        v128.store(saved + at + part, f);
        v128.store(saved + at + 2 * part, o);
        v128.store(saved + at + 3 * part, g);
        v128.store(cells + here + at, c);
        v128.store(states + here + at, h);
        v128.store(work + post * part + at, h);
      }
    }
  }
}

/** Overwrites `gates` with the gradient of z, given that of the states. `reversed` is the transposed recurrent matrix. */
export function lstmBackward(
  posts: usize,
  leftward: bool,
  units: i32,
  reversed: usize,
  gates: usize,
  cells: usize,
  work: usize,
  stateGradients: usize,
): void {
  const part = (<usize>units) << 2;
  const carriedCells = work + 4 * part;
  const sums = work + 8 * part;
  memory.fill(work, 0, 24 * part);
  for (let step = load<i32>(posts, 4) - 1; step >= 0; step--) {
    for (let post: usize = 0; post < 4; post++) {
      const row = rowAt(posts + 8 * post, step, leftward);
      if (row < 0) break;
      const saved = gates + <usize>row * 8 * part;
      const here = <usize>row * 2 * part;
      const before = leftward ? here + 2 * part : here - 2 * part;
      for (let at: usize = 0; at < part; at += 16) {
        const i = v128.load(saved + at);
        const f = v128.load(saved + at + part);
        const o = v128.load(saved + at + 2 * part);
        const g = v128.load(saved + at + 3 * part);
        const squashed = squash(v128.load(cells + here + at));
        const carried = carriedCells + post * part + at;
        const dh = f32x4.add(v128.load(stateGradients + here + at), v128.load(work + post * part + at));
        const dc = f32x4.add(v128.load(carried), f32x4.mul(f32x4.mul(dh, o), squashSlope(squashed)));
        v128.store(carried, f32x4.mul(dc, f));
        v128.store(saved + at, f32x4.mul(f32x4.mul(dc, g), gateSlope(i)));
        v128.store(saved + at + part, f32x4.mul(f32x4.mul(dc, v128.load(cells + before + at)), gateSlope(f)));
        v128.store(saved + at + 2 * part, f32x4.mul(f32x4.mul(dh, squashed), gateSlope(o)));
        v128.store(saved + at + 3 * part, f32x4.mul(f32x4.mul(dc, i), squashSlope(g)));
      }
      memory.copy(sums + post * 4 * part, saved, 4 * part);
    }
    if (step > 0) panelProduct(work, part, sums, 4 * part, reversed, 0, 4, 4 * units, units);
  }
}

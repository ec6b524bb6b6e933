// The lattice that every learner and model shares, for T tokens and L tags. A row is L floats padded to `width` bytes.
//   scores   [T]       how well each tag fits each token; the padding must be finite
//   targets  T × i32   the gold tag, or -1-k where any tag in row k of `masks` will do
//   work     [3T + 2]  emitted, alpha and beta rows, then two spare ones
import { addRow, bump, Reduce, Rows, weighRows } from "./rows";
import { exp4, laneMax, laneSum } from "./simd";

/** Written by src/core/sequence/lattice.ts. */
@unmanaged
export class Lattice {
  size!: i32;
  width!: usize;
  /** [L + 2] the score of going from a tag to the next; then of starting, and of ending. Illegal moves are -1e30. */
  transitions!: usize;
  /** [L + 2] e^transitions, without the bias against O. */
  factors!: usize;
  /** [L] the factors, transposed. */
  reversed!: usize;
  /** Rows of 0 and 1. Row 0 allows every tag. */
  masks!: usize;
}

/** The row of `masks` for a negative target. */
export function maskOf(lattice: Lattice, target: i32): usize {
  return lattice.masks + <usize>(-1 - target) * lattice.width;
}

/** out = mask · e^(scores - top), and returns top. The floor keeps every allowed tag possible, so no sum is zero. */
export function exponentiate(out: usize, scores: usize, mask: usize, width: usize): f32 {
  const lowest = f32x4.splat(-f32.MAX_VALUE);
  const zero = f32x4.splat(0);
  let tops = lowest;
  for (let at: usize = 0; at < width; at += 16) {
    tops = f32x4.pmax(tops, v128.bitselect(v128.load(scores + at), lowest, f32x4.gt(v128.load(mask + at), zero)));
  }
  const top = laneMax(tops);
  for (let at: usize = 0; at < width; at += 16) {
    const gap = f32x4.pmin(f32x4.pmax(f32x4.sub(v128.load(scores + at), f32x4.splat(top)), f32x4.splat(-50)), zero);
    v128.store(out + at, f32x4.mul(exp4(gap), v128.load(mask + at)));
  }
  return top;
}

/** out = a·b, element by element, and returns the sum. */
export function multiply(out: usize, a: usize, b: usize, width: usize): f32 {
  let sum = f32x4.splat(0);
  for (let at: usize = 0; at < width; at += 16) {
    const product = f32x4.mul(v128.load(a + at), v128.load(b + at));
    v128.store(out + at, product);
    sum = f32x4.add(sum, product);
  }
  return laneSum(sum);
}

export function scaleRow(out: usize, factor: f32, row: usize, width: usize): void {
  const factors = f32x4.splat(factor);
  for (let at: usize = 0; at < width; at += 16) v128.store(out + at, f32x4.mul(v128.load(row + at), factors));
}

/** The tag with the highest value[tag] + others[tag × step]. */
function bestTag(values: usize, others: usize, step: usize, size: i32): i32 {
  let best = 0;
  let top = -f32.MAX_VALUE;
  for (let tag = 0; tag < size; tag++) {
    const value = load<f32>(values + ((<usize>tag) << 2)) + load<f32>(others + <usize>tag * step);
    if (value > top) {
      top = value;
      best = tag;
    }
  }
  return best;
}

/**
 * Writes the best path: best[t][j] = scores[t][j] + max_i (best[t-1][i] + transitions[i][j]).
 * No back-pointers are kept: finding the one that is needed again is cheaper.
 */
export function viterbi(lattice: Lattice, scores: usize, length: i32, work: usize, path: usize): void {
  const width = lattice.width;
  const size = lattice.size;
  const transitions = lattice.transitions;
  const starts = transitions + <usize>size * width;
  scaleRow(work, 1, starts, width);
  addRow(work, 1, scores, width);
  for (let t = 1; t < length; t++) {
    const row = work + <usize>t * width;
    Rows.reduce(Reduce.Best, false, row, row - width, 4, transitions, width, size);
    addRow(row, 1, scores + <usize>t * width, width);
    // Keeps the sums of a very long post small enough for f32.
    if ((t & 63) === 0) addRow(row, -load<f32>(row + ((<usize>bestTag(row, row, 4, size)) << 2)), lattice.masks, width);
  }
  let tag = bestTag(work + <usize>(length - 1) * width, starts + width, 4, size);
  for (let t = length - 1; t >= 0; t--) {
    store<i32>(path + ((<usize>t) << 2), tag);
    if (t > 0) tag = bestTag(work + <usize>(t - 1) * width, transitions + ((<usize>tag) << 2), width, size);
  }
}

/**
 * Scaled forward-backward, over the paths that `targets` allow, or over all if it is 0. Returns log Z.
 *   alpha[t] = (alpha[t-1] × factors) · emitted[t]     beta[t-1] = factors × (emitted[t] · beta[t])
 * emitted[t] is e^scores[t], scaled so that alpha[t] sums to 1. Then alpha[t] · beta[t] are the tags' probabilities.
 */
export function forwardBackward(lattice: Lattice, scores: usize, length: i32, work: usize, targets: usize): f64 {
  const width = lattice.width;
  const size = lattice.size;
  const block = <usize>length * width;
  const alpha = work + block;
  const beta = alpha + block;
  const spare = beta + block;
  const starts = lattice.factors + <usize>size * width;

  let logZ: f64 = 0;
  let product: f64 = 1;
  for (let t = 0; t < length; t++) {
    const row = <usize>t * width;
    let mask = lattice.masks;
    if (targets) {
      const target = load<i32>(targets + ((<usize>t) << 2));
      mask = target < 0 ? maskOf(lattice, target) : spare;
      memory.fill(spare, 0, width);
      if (target >= 0) store<f32>(spare + ((<usize>target) << 2), 1);
    }
    logZ += exponentiate(work + row, scores + row, mask, width);
  }
  // Only this loop's steps wait for each other.
  for (let t = 0; t < length; t++) {
    const row = <usize>t * width;
    if (t > 0) weighRows(alpha + row, alpha + row - width, 4, lattice.factors, width, size);
    const sum = multiply(alpha + row, t > 0 ? alpha + row : starts, work + row, width);
    scaleRow(alpha + row, 1 / sum, alpha + row, width);
    scaleRow(work + row, 1 / sum, work + row, width);
    product *= sum;
    if (product < 1e-200 || product > 1e200) {
      logZ += Math.log(product);
      product = 1;
    }
  }

  const last = block - width;
  const ending = multiply(spare, alpha + last, starts + width, width);
  scaleRow(beta + last, 1 / ending, starts + width, width);
  for (let row = last; row > 0; row -= width) {
    multiply(spare, work + row, beta + row, width);
    weighRows(beta + row - width, spare, 4, lattice.reversed, width, size);
  }
  return logZ + Math.log(product * ending);
}

function cell(rows: usize, width: usize, row: i32, tag: i32): f64 {
  return load<f32>(rows + <usize>row * width + ((<usize>tag) << 2));
}

/** factors[from][to] · emitted[t][to] */
function step(lattice: Lattice, work: usize, t: i32, from: i32, to: i32): f64 {
  return cell(lattice.factors, lattice.width, from, to) * cell(work, lattice.width, t, to);
}

/**
 * After forwardBackward: P(exactly the span of `path` from `first` to `last`), leaving out the paths on which it is
 * longer. `inside` is the tag that carries it on, or -1.
 */
export function spanProbability(
  lattice: Lattice,
  length: i32,
  work: usize,
  path: usize,
  first: i32,
  last: i32,
  inside: i32,
): f64 {
  const width = lattice.width;
  const alpha = work + <usize>length * width;
  const beta = alpha + <usize>length * width;
  let tag = load<i32>(path + ((<usize>first) << 2));
  let probability = cell(alpha, width, first, tag);
  if (first > 0 && inside === tag)
    probability -= cell(alpha, width, first - 1, tag) * step(lattice, work, first, tag, tag);
  for (let t = first + 1; t <= last; t++, tag = inside) probability *= step(lattice, work, t, tag, inside);
  const goesOn = inside >= 0 && last + 1 < length;
  const onward = goesOn ? step(lattice, work, last + 1, tag, inside) * cell(beta, width, last + 1, inside) : 0;
  return probability * (cell(beta, width, last, tag) - onward);
}

/** After forwardBackward: leaves the tags' probabilities in alpha, and adds sign × the expected moves to `moves`. */
function expect(lattice: Lattice, length: i32, work: usize, sign: f32, moves: usize): void {
  const width = lattice.width;
  const size = <usize>lattice.size;
  const block = <usize>length * width;
  const alpha = work + block;
  const beta = alpha + block;
  const spare = beta + block;
  for (let row = width; row < block; row += width) multiply(work + row, work + row, beta + row, width);
  // p(i → j at t) = alpha[t-1][i] · factors[i][j] · emitted[t][j] · beta[t][j]
  for (let from: usize = 0; from < size; from++) {
    weighRows(spare, alpha + (from << 2), width, work + width, width, length - 1);
    multiply(spare, spare, lattice.factors + from * width, width);
    addRow(moves + from * width, sign, spare, width);
  }
  multiply(alpha, alpha, beta, block);
  addRow(moves + size * width, sign, alpha, width);
  addRow(moves + (size + 1) * width, sign, alpha + block - width, width);
}

/** The sum of a path's scores and transitions. */
export function pathScore(lattice: Lattice, scores: usize, length: i32, path: usize): f64 {
  const width = lattice.width;
  let total: f64 = 0;
  let from = <usize>lattice.size;
  for (let t: usize = 0; t < <usize>length; t++) {
    const tag = load<u32>(path + (t << 2));
    total += load<f32>(scores + t * width + (tag << 2)) + load<f32>(lattice.transitions + from * width + (tag << 2));
    from = tag;
  }
  return total + load<f32>(lattice.transitions + <usize>(lattice.size + 1) * width + (from << 2));
}

/** Adds `amount` to the cell of `moves` [L + 2] for each move of a path. */
export function addMoves(lattice: Lattice, moves: usize, length: i32, path: usize, amount: f32): void {
  let from = <usize>lattice.size;
  for (let t: usize = 0; t < <usize>length; t++) {
    const tag = load<u32>(path + (t << 2));
    bump(moves + from * lattice.width + (tag << 2), amount);
    from = tag;
  }
  bump(moves + <usize>(lattice.size + 1) * lattice.width + (from << 2), amount);
}

export function isPartial(targets: usize, length: i32): bool {
  for (let t = 0; t < length; t++) if (load<i32>(targets + ((<usize>t) << 2)) < 0) return true;
  return false;
}

/**
 * Returns -log p(targets), overwrites `scores` with its gradient, and adds the transitions' gradient to `moves` [L + 2].
 * `work` needs 4T + 2 rows.
 */
export function crfLoss(lattice: Lattice, scores: usize, length: i32, targets: usize, work: usize, moves: usize): f64 {
  const width = lattice.width;
  const block = <usize>length * width;
  const allowed = work + 3 * block + 2 * width;
  const partial = isPartial(targets, length);
  let gold: f64;
  if (partial) {
    gold = forwardBackward(lattice, scores, length, work, targets);
    expect(lattice, length, work, -1, moves);
    memory.copy(allowed, work + block, block);
  } else {
    gold = pathScore(lattice, scores, length, targets);
    addMoves(lattice, moves, length, targets, -1);
  }
  const logZ = forwardBackward(lattice, scores, length, work, 0);
  expect(lattice, length, work, 1, moves);
  scaleRow(scores, 1, work + block, block);
  if (partial) addRow(scores, -1, allowed, block);
  else
    for (let t: usize = 0; t < <usize>length; t++) bump(scores + t * width + (load<u32>(targets + (t << 2)) << 2), -1);
  return logZ - gold;
}

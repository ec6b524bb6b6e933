// The network's element-wise steps and optimisers. `slots` has an i32 for each row of a batch, negative between posts.
import { combine, dot } from "./vector";

function isGap(slots: usize, row: i32): bool {
  return load<i32>(slots + ((<usize>row) << 2)) < 0;
}

/** Zeroes the rows between posts. */
export function clearGaps(matrix: usize, stride: usize, slots: usize, rows: i32): void {
  for (let row = 0; row < rows; row++) if (isGap(slots, row)) memory.fill(matrix + <usize>row * stride, 0, stride);
}

/** out[slot] += the rows that have that slot. */
export function addBySlot(out: usize, matrix: usize, stride: usize, slots: usize, rows: i32): void {
  for (let row = 0; row < rows; row++) {
    if (isGap(slots, row)) continue;
    const to = out + <usize>load<i32>(slots + ((<usize>row) << 2)) * stride;
    combine(to, 1, to, 1, matrix + <usize>row * stride, <i32>(stride >> 2));
  }
}

/** Zeroes a share `rate` of the values and scales up the rest. The same seed drops the same places. */
export function dropOut(out: usize, source: usize, length: i32, rate: f32, seed: i32): void {
  const scale = f32x4.splat(1 / (1 - rate));
  const threshold = i32x4.splat(<i32>(rate * 65536));
  const golden = i32x4.splat(0x9e3779b1);
  let counter = i32x4.mul(i32x4.add(i32x4.splat(seed), i32x4(0, 1, 2, 3)), golden);
  for (let at: usize = 0; at < (<usize>length) << 2; at += 16) {
    const mixed = i32x4.mul(v128.xor(counter, i32x4.shr_u(counter, 15)), i32x4.splat(0x85ebca6b));
    const kept = i32x4.ge_s(i32x4.shr_u(mixed, 16), threshold);
    v128.store(out + at, v128.and(kept, f32x4.mul(scale, v128.load(source + at))));
    counter = i32x4.add(counter, i32x4.shl(golden, 2));
  }
}

/** out = input + max(sums, 0). */
export function addRectified(out: usize, input: usize, sums: usize, length: i32): void {
  for (let at: usize = 0; at < (<usize>length) << 2; at += 16) {
    v128.store(out + at, f32x4.add(v128.load(input + at), f32x4.pmax(v128.load(sums + at), f32x4.splat(0))));
  }
}

/** Overwrites `sums` with their gradient through max(sums, 0). */
export function rectifiedGradient(sums: usize, gradient: usize, length: i32): void {
  for (let at: usize = 0; at < (<usize>length) << 2; at += 16) {
    v128.store(sums + at, v128.and(f32x4.gt(v128.load(sums + at), f32x4.splat(0)), v128.load(gradient + at)));
  }
}

/** Each row becomes (row − means) · scales. */
export function standardiseRows(matrix: usize, stride: usize, rows: i32, means: usize, scales: usize): void {
  for (let row = 0; row < rows; row++, matrix += stride) {
    for (let at: usize = 0; at < stride; at += 16) {
      v128.store(
        matrix + at,
        f32x4.mul(f32x4.sub(v128.load(matrix + at), v128.load(means + at)), v128.load(scales + at)),
      );
    }
  }
}

/** Adam with decoupled weight decay. `rate` carries the bias corrections; gradients are first multiplied by `scale`. */
export function adamStep(
  weights: usize,
  gradients: usize,
  means: usize,
  squares: usize,
  length: i32,
  scale: f32,
  rate: f32,
  decay: f32,
  meanStep: f32,
  squareStep: f32,
): void {
  for (let at: usize = 0; at < (<usize>length) << 2; at += 16) {
    // The tiny constant keeps idle weights' moments from decaying into slow subnormal numbers.
    const g = f32x4.add(f32x4.mul(v128.load(gradients + at), f32x4.splat(scale)), f32x4.splat(1e-15));
    let mean = v128.load(means + at);
    let square = v128.load(squares + at);
    mean = f32x4.add(mean, f32x4.mul(f32x4.splat(meanStep), f32x4.sub(g, mean)));
    square = f32x4.add(square, f32x4.mul(f32x4.splat(squareStep), f32x4.sub(f32x4.mul(g, g), square)));
    const step = f32x4.div(f32x4.mul(f32x4.splat(rate), mean), f32x4.add(f32x4.sqrt(square), f32x4.splat(1e-7)));
    v128.store(weights + at, f32x4.sub(f32x4.mul(v128.load(weights + at), f32x4.splat(1 - decay)), step));
    v128.store(means + at, mean);
    v128.store(squares + at, square);
  }
}

// A term is an i32 row of a table and an f32 weight.

/** out += Σ weight · table[row]. */
export function addTerms(out: usize, table: usize, width: i32, terms: usize, count: i32): void {
  for (let term = terms; term < terms + ((<usize>count) << 3); term += 8) {
    combine(out, 1, out, load<f32>(term, 4), table + ((<usize>load<i32>(term) * width) << 2), width);
  }
}

/** Adagrad with one sum of squares for each row. `floor` is added to that sum, so a tiny gradient takes a tiny step. */
export function learnTerms(
  gradient: usize,
  table: usize,
  width: i32,
  terms: usize,
  count: i32,
  squares: usize,
  floor: f32,
  rate: f32,
): void {
  const meanSquare = <f32>dot(gradient, gradient, width) / <f32>width;
  for (let term = terms; term < terms + ((<usize>count) << 3); term += 8) {
    const index = <usize>load<i32>(term);
    const weight = load<f32>(term, 4);
    const total = load<f32>(squares + (index << 2)) + weight * weight * meanSquare;
    store<f32>(squares + (index << 2), total);
    const row = table + ((index * width) << 2);
    combine(row, 1, row, (-rate * weight) / sqrt<f32>(floor + total), gradient, width);
  }
}

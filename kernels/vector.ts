// Operations on f32 vectors. Lengths are multiples of four; heap blocks are padded with zeros to make that so.
import { laneSum } from "./simd";

/** Σ a·b, carried into f64 every 1,024 terms so that long vectors keep their precision. */
export function dot(a: usize, b: usize, length: i32): f64 {
  const bytes = (<usize>length) << 2;
  let total: f64 = 0;
  for (let at: usize = 0; at < bytes; ) {
    const stop = min(at + 4096, bytes);
    let even = f32x4.splat(0);
    let odd = f32x4.splat(0);
    for (; at + 32 <= stop; at += 32) {
      even = f32x4.add(even, f32x4.mul(v128.load(a + at), v128.load(b + at)));
      odd = f32x4.add(odd, f32x4.mul(v128.load(a + at, 16), v128.load(b + at, 16)));
    }
    for (; at < stop; at += 16) even = f32x4.add(even, f32x4.mul(v128.load(a + at), v128.load(b + at)));
    total += laneSum(f32x4.add(even, odd));
  }
  return total;
}

/** out = scaleA·a + scaleB·b; `out` may be either input. */
export function combine(out: usize, scaleA: f32, a: usize, scaleB: f32, b: usize, length: i32): void {
  const p = f32x4.splat(scaleA);
  const q = f32x4.splat(scaleB);
  for (let at: usize = 0; at < (<usize>length) << 2; at += 16) {
    v128.store(out + at, f32x4.add(f32x4.mul(p, v128.load(a + at)), f32x4.mul(q, v128.load(b + at))));
  }
}

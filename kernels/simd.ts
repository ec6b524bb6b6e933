// Helpers that the kernels share.

/** The sum of the four lanes. */
export function laneSum(v: v128): f32 {
  const pairs = f32x4.add(v, v128.shuffle<f32>(v, v, 2, 3, 0, 1));
  return f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1);
}

/** The largest of the four lanes. */
export function laneMax(v: v128): f32 {
  const pairs = f32x4.pmax(v, v128.shuffle<f32>(v, v, 2, 3, 0, 1));
  return f32x4.extract_lane(f32x4.pmax(pairs, v128.shuffle<f32>(pairs, pairs, 1, 0, 3, 2)), 0);
}

// V8 builds a vector constant anew at each use, in several instructions; a load from memory takes one.
// Adding 1.5 × 2^23 rounds to an integer and leaves it in the low bits.
const EXP = memory.data<f32>([
  12582912,
  <f32>Math.LOG2E,
  <f32>Math.LN2,
  1.0 / 720,
  1.0 / 120,
  1.0 / 24,
  1.0 / 6,
  0.5,
  1,
]);

/** e^x for x in [-87, 87]: 2^n by exponent bits, times a Taylor polynomial of the remainder. */
export function exp4(x: v128): v128 {
  const rounder = v128.load32_splat(EXP);
  const one = v128.load32_splat(EXP, 32);
  const shifted = f32x4.add(f32x4.mul(x, v128.load32_splat(EXP, 4)), rounder);
  const r = f32x4.sub(x, f32x4.mul(f32x4.sub(shifted, rounder), v128.load32_splat(EXP, 8)));
  const square = f32x4.mul(r, r);
  const high = f32x4.add(
    f32x4.mul(square, v128.load32_splat(EXP, 12)),
    f32x4.add(f32x4.mul(r, v128.load32_splat(EXP, 16)), v128.load32_splat(EXP, 20)),
  );
  const middle = f32x4.add(f32x4.mul(r, v128.load32_splat(EXP, 24)), v128.load32_splat(EXP, 28));
  const power = f32x4.add(f32x4.mul(f32x4.add(f32x4.mul(high, square), middle), square), f32x4.add(r, one));
  return i32x4.add(power, i32x4.shl(shifted, 23));
}

// Row-major f32 matrices. Strides are in bytes, and every dimension is a multiple of four.

function multiplyAdd(sum: v128, a: v128, b: v128): v128 {
  return f32x4.add(sum, f32x4.mul(a, b));
}

/** Rewrites [depth × columns] as panels of eight columns, each [depth × 8], so that a product reads it in order. */
export function packPanels(out: usize, source: usize, stride: usize, depth: i32, columns: i32): void {
  for (let column = 0; column < columns; column += 8) {
    let from = source + ((<usize>column) << 2);
    const whole = column + 4 < columns;
    for (let row = 0; row < depth; row++, from += stride, out += 32) {
      v128.store(out, v128.load(from));
      v128.store(out, whole ? v128.load(from, 16) : f32x4.splat(0), 16);
    }
  }
}

/** out [columns × rows] = the transpose of source [rows × columns]. */
export function transposeMatrix(
  out: usize,
  outStride: usize,
  source: usize,
  stride: usize,
  rows: i32,
  columns: i32,
): void {
  for (let column: usize = 0; column < <usize>columns; column += 4) {
    let from = source + (column << 2);
    let to = out + column * outStride;
    for (let row = 0; row < rows; row += 4, from += 4 * stride, to += 16) {
      const a = v128.load(from);
      const b = v128.load(from + stride);
      const c = v128.load(from + 2 * stride);
      const d = v128.load(from + 3 * stride);
      const abLow = v128.shuffle<f32>(a, b, 0, 4, 1, 5);
      const cdLow = v128.shuffle<f32>(c, d, 0, 4, 1, 5);
      const abHigh = v128.shuffle<f32>(a, b, 2, 6, 3, 7);
      const cdHigh = v128.shuffle<f32>(c, d, 2, 6, 3, 7);
      v128.store(to, v128.shuffle<f64>(abLow, cdLow, 0, 2));
      v128.store(to + outStride, v128.shuffle<f64>(abLow, cdLow, 1, 3));
      v128.store(to + 2 * outStride, v128.shuffle<f64>(abHigh, cdHigh, 0, 2));
      v128.store(to + 3 * outStride, v128.shuffle<f64>(abHigh, cdHigh, 1, 3));
    }
  }
}

/**
 * out [rows × columns] = bias + a [rows × depth] · panels. `bias` is one row, or 0 for none.
 * A tile of 4 × 8 sums stays in registers for the whole depth.
 */
export function panelProduct(
  out: usize,
  outStride: usize,
  a: usize,
  stride: usize,
  panels: usize,
  bias: usize,
  rows: i32,
  depth: i32,
  columns: i32,
): void {
  const rowBytes = (<usize>columns) << 2;
  for (let row = 0; row < rows; row += 4, a += 4 * stride, out += 4 * outStride) {
    let b = panels;
    const end = a + ((<usize>depth) << 2);
    for (let column: usize = 0; column < rowBytes; column += 32) {
      let left0 = bias ? v128.load(bias + column) : f32x4.splat(0);
      let right0 = bias ? v128.load(bias + column, 16) : f32x4.splat(0);
      let left1 = left0;
      let right1 = right0;
      let left2 = left0;
      let right2 = right0;
      let left3 = left0;
      let right3 = right0;
      let at = a;
      do {
        const left = v128.load(b);
        const right = v128.load(b, 16);
        const x0 = v128.load32_splat(at);
        left0 = multiplyAdd(left0, x0, left);
        right0 = multiplyAdd(right0, x0, right);
        const x1 = v128.load32_splat(at + stride);
        left1 = multiplyAdd(left1, x1, left);
        right1 = multiplyAdd(right1, x1, right);
        const x2 = v128.load32_splat(at + 2 * stride);
        left2 = multiplyAdd(left2, x2, left);
        right2 = multiplyAdd(right2, x2, right);
        const x3 = v128.load32_splat(at + 3 * stride);
        left3 = multiplyAdd(left3, x3, left);
        right3 = multiplyAdd(right3, x3, right);
        b += 32;
        at += 4;
      } while (at < end);
      const to = out + column;
      v128.store(to, left0);
      v128.store(to + outStride, left1);
      v128.store(to + 2 * outStride, left2);
      v128.store(to + 3 * outStride, left3);
      if (column + 16 === rowBytes) break;
      v128.store(to, right0, 16);
      v128.store(to + outStride, right1, 16);
      v128.store(to + 2 * outStride, right2, 16);
      v128.store(to + 3 * outStride, right3, 16);
    }
  }
}

/** out [columns] = the sum of the rows. */
export function sumRows(out: usize, source: usize, stride: usize, rows: i32, columns: i32): void {
  const bytes = (<usize>columns) << 2;
  memory.fill(out, 0, bytes);
  for (let row = 0; row < rows; row++, source += stride) {
    for (let at: usize = 0; at < bytes; at += 16) {
      v128.store(out + at, f32x4.add(v128.load(out + at), v128.load(source + at)));
    }
  }
}

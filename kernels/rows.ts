// Reductions over the rows of a narrow f32 matrix, with up to six vectors of the result held in registers.
// `width` and the steps are in bytes.

/** How a row joins the result. */
export enum Reduce {
  /** out = Σ x[i]·rows[i] */
  Weighted = 0,
  /** out = max (x[i] + rows[i]) */
  Best = 1,
  /** out = Σ rows[x[i]], where x holds i32 indices */
  Indexed = 2,
}

// Static methods, because only they can carry @inline in syntax that other tools parse. Constant arguments fold away.
export class Rows {
  @inline
  private static join(mode: Reduce, total: v128, x: v128, row: v128): v128 {
    if (mode === Reduce.Best) return f32x4.pmax(total, f32x4.add(x, row));
    return f32x4.add(total, mode === Reduce.Weighted ? f32x4.mul(x, row) : row);
  }

  @inline
  private static tile(
    vectors: i32,
    mode: Reduce,
    adding: bool,
    out: usize,
    x: usize,
    xStep: usize,
    rows: usize,
    width: usize,
    count: i32,
  ): void {
    const empty = f32x4.splat(mode === Reduce.Best ? -f32.MAX_VALUE : 0);
    let a = adding ? v128.load(out) : empty;
    let b = adding && vectors > 1 ? v128.load(out, 16) : empty;
    let c = adding && vectors > 2 ? v128.load(out, 32) : empty;
    let d = adding && vectors > 3 ? v128.load(out, 48) : empty;
    let e = adding && vectors > 4 ? v128.load(out, 64) : empty;
    let f = adding && vectors > 5 ? v128.load(out, 80) : empty;
    const stop = x + <usize>count * xStep;
    for (let at = x, next = rows; at < stop; at += xStep, next += width) {
      const row = mode === Reduce.Indexed ? rows + load<usize>(at) * width : next;
      const value = mode === Reduce.Indexed ? empty : v128.load32_splat(at);
      a = Rows.join(mode, a, value, v128.load(row));
      if (vectors > 1) b = Rows.join(mode, b, value, v128.load(row, 16));
      if (vectors > 2) c = Rows.join(mode, c, value, v128.load(row, 32));
      if (vectors > 3) d = Rows.join(mode, d, value, v128.load(row, 48));
      if (vectors > 4) e = Rows.join(mode, e, value, v128.load(row, 64));
      if (vectors > 5) f = Rows.join(mode, f, value, v128.load(row, 80));
    }
    v128.store(out, a);
    if (vectors > 1) v128.store(out, b, 16);
    if (vectors > 2) v128.store(out, c, 32);
    if (vectors > 3) v128.store(out, d, 48);
    if (vectors > 4) v128.store(out, e, 64);
    if (vectors > 5) v128.store(out, f, 80);
  }

  /** With `adding`, the result starts from what `out` holds. */
  @inline
  static reduce(
    mode: Reduce,
    adding: bool,
    out: usize,
    x: usize,
    xStep: usize,
    rows: usize,
    width: usize,
    count: i32,
  ): void {
    for (let at: usize = 0; at < width; at += 96) {
      const left = width - at;
      if (left >= 96) Rows.tile(6, mode, adding, out + at, x, xStep, rows + at, width, count);
      else if (left === 80) Rows.tile(5, mode, adding, out + at, x, xStep, rows + at, width, count);
      else if (left === 64) Rows.tile(4, mode, adding, out + at, x, xStep, rows + at, width, count);
      else if (left === 48) Rows.tile(3, mode, adding, out + at, x, xStep, rows + at, width, count);
      else if (left === 32) Rows.tile(2, mode, adding, out + at, x, xStep, rows + at, width, count);
      else Rows.tile(1, mode, adding, out + at, x, xStep, rows + at, width, count);
    }
  }
}

export function weighRows(out: usize, x: usize, xStep: usize, rows: usize, width: usize, count: i32): void {
  Rows.reduce(Reduce.Weighted, false, out, x, xStep, rows, width, count);
}

export function addIndexedRows(out: usize, indices: usize, rows: usize, width: usize, count: i32): void {
  Rows.reduce(Reduce.Indexed, true, out, indices, 4, rows, width, count);
}

/** out += scale·row */
export function addRow(out: usize, scale: f32, row: usize, width: usize): void {
  const factor = f32x4.splat(scale);
  for (let at: usize = 0; at < width; at += 16) {
    v128.store(out + at, f32x4.add(v128.load(out + at), f32x4.mul(factor, v128.load(row + at))));
  }
}

/** *at += amount */
export function bump(at: usize, amount: f32): void {
  store<f32>(at, load<f32>(at) + amount);
}

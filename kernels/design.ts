// A training corpus as a sparse matrix (see src/models/linear/learners/design.ts). A bag is a set of attributes.
// Bags 0 to N-1 belong to the N tokens. Each later one, a word bag, holds the attributes that a distinct word or tag gives
// a token at one offset from it, such as "the previous word is `in`", so that they are summed once however often it occurs.
//   weights  [L + 2] transition rows, a row for each common attribute, then single cells for the rare ones
//   scores   a row for each bag
import { addIndexedRows, addRow, bump, Reduce, Rows } from "./rows";

/** Lists of i32: list k is items[offsets[k] … offsets[k+1]). `values` is parallel to `items`, or 0. */
@unmanaged
export class Ragged {
  offsets!: usize;
  items!: usize;
  values!: usize;

  /** The byte offset, in `items` and `values`, at which a list starts. */
  @inline
  start(list: usize): usize {
    return load<usize>(this.offsets + (list << 2)) << 2;
  }
}

@unmanaged
export class Design {
  width!: usize;
  /** Byte offsets in the weights. */
  rowsStart!: usize;
  cellsStart!: usize;
  /** The tag of each cell, as u16. */
  cellTags!: usize;
  /** For each bag: its rows, its cells, and the rows that it holds with a real value. */
  rows!: Ragged;
  cells!: Ragged;
  scaled!: Ragged;
  /** For each token: its word bags. */
  window!: Ragged;
  /** The bag of each item of `cells`. */
  cellOwners!: usize;

  @inline
  tagOf(cell: usize): usize {
    return <usize>load<u16>(this.cellTags + (cell << 1));
  }

  @inline
  addCell(weights: usize, cell: usize, row: usize): void {
    bump(row + (this.tagOf(cell) << 2), load<f32>(weights + this.cellsStart + (cell << 2)));
  }
}

/** Sums into `out` the rows of `matrix` that a list names. */
function addList(out: usize, lists: Ragged, list: usize, matrix: usize, width: usize): void {
  const start = lists.start(list);
  const stop = lists.start(list + 1);
  if (lists.values) {
    for (let at = start; at < stop; at += 4) {
      addRow(out, load<f32>(lists.values + at), matrix + load<usize>(lists.items + at) * width, width);
    }
  } else if (stop > start) addIndexedRows(out, lists.items + start, matrix, width, <i32>((stop - start) >> 2));
}

function scoreRows(design: Design, weights: usize, bag: usize, out: usize, adding: bool): void {
  const matrix = weights + design.rowsStart;
  const width = design.width;
  const first = design.rows.start(bag);
  const count = <i32>((design.rows.start(bag + 1) - first) >> 2);
  Rows.reduce(Reduce.Indexed, adding, out, design.rows.items + first, 4, matrix, width, count);
  if (design.scaled.values) addList(out, design.scaled, bag, matrix, width);
}

/** Writes a bag's score for each tag, or adds it to what `out` holds. */
export function scoreBag(design: Design, weights: usize, bag: usize, out: usize, adding: bool): void {
  scoreRows(design, weights, bag, out, adding);
  const cells = design.cells;
  for (let at = cells.start(bag), stop = cells.start(bag + 1); at < stop; at += 4)
    design.addCell(weights, load<usize>(cells.items + at), out);
}

/** Scores bags `from` to `to`. A token's row takes in its word bags', so those must be scored first. */
export function scoreBags(design: Design, weights: usize, scores: usize, from: usize, to: usize, tokens: bool): void {
  const width = design.width;
  for (let bag = from; bag < to; bag++) scoreRows(design, weights, bag, scores + bag * width, false);
  // One loop over all their cells: a loop for each bag would be mispredicted.
  const items = design.cells.items;
  const owners = design.cellOwners;
  for (let at = design.cells.start(from), stop = design.cells.start(to); at < stop; at += 4)
    design.addCell(weights, load<usize>(items + at), scores + load<usize>(owners + at) * width);
  if (tokens) for (let bag = from; bag < to; bag++) addList(scores + bag * width, design.window, bag, scores, width);
}

/** For lists `from` to `to`: out[list] (+)= the sum of the rows of `matrix` that the list names. */
export function sumLists(
  lists: Ragged,
  matrix: usize,
  width: usize,
  out: usize,
  from: usize,
  to: usize,
  adding: bool,
): void {
  if (!adding) memory.fill(out + from * width, 0, (to - from) * width);
  for (let list = from; list < to; list++) addList(out + list * width, lists, list, matrix, width);
}

/**
 * For cells `from` to `to`: out[cell] = the sum of its tag's column over the bags that hold it. `owners` gives the cell
 * of each item of `bags`: most cells have one or two, and a loop for each would be mispredicted.
 */
export function sumCells(
  design: Design,
  bags: Ragged,
  owners: usize,
  scores: usize,
  out: usize,
  from: usize,
  to: usize,
): void {
  const width = design.width;
  const items = bags.items;
  memory.fill(out + (from << 2), 0, (to - from) << 2);
  for (let at = bags.start(from), stop = bags.start(to); at < stop; at += 4) {
    const cell = load<usize>(owners + at);
    const column = design.tagOf(cell) << 2;
    bump(out + (cell << 2), load<f32>(scores + load<usize>(items + at) * width + column));
  }
}

// The two log-linear objectives, over a design's sequences. `starts` holds each sequence's first token.
import { Design, scoreBags } from "./design";
import { crfLoss, exponentiate, Lattice, maskOf, multiply, scaleRow } from "./lattice";
import { addRow, bump, weighRows } from "./rows";

/** As crfLoss, for p(tag | previous gold tag, token). An unlabelled previous token counts as O. */
function memmLoss(lattice: Lattice, scores: usize, length: i32, targets: usize, work: usize, moves: usize): f64 {
  const width = lattice.width;
  let loss: f64 = 0;
  let from = <usize>lattice.size;
  for (let t: usize = 0; t < <usize>length; t++) {
    const row = scores + t * width;
    const target = load<i32>(targets + (t << 2));
    exponentiate(row, row, lattice.masks, width);
    scaleRow(row, 1 / multiply(row, row, lattice.factors + from * width, width), row, width);
    const gold =
      target < 0 ? multiply(work, row, maskOf(lattice, target), width) : load<f32>(row + ((<usize>target) << 2));
    loss -= Math.log(gold);
    if (target < 0) addRow(row, -1 / gold, work, width);
    else bump(row + ((<usize>target) << 2), -1);
    addRow(moves + from * width, 1, row, width);
    from = max(target, 0);
  }
  return loss;
}

/** Turns an MEMM's scores into lattice scores. Its normaliser at t depends only on the tag at t-1, so it joins that tag's score. */
export function normaliseLocally(lattice: Lattice, scores: usize, length: i32, work: usize): void {
  const width = lattice.width;
  for (let t: usize = 1; t < <usize>length; t++) {
    const row = scores + t * width;
    exponentiate(work, row, lattice.masks, width);
    weighRows(work + width, work, 4, lattice.reversed, width, lattice.size);
    for (let at: usize = 0; at < (<usize>lattice.size) << 2; at += 4) {
      bump(row - width + at, -Mathf.log(load<f32>(work + width + at)));
    }
  }
}

/** Returns the loss of sequences `from` to `to`, leaving its gradient in their tokens' rows of `scores` and in `moves`. */
export function likelihood(
  design: Design,
  lattice: Lattice,
  local: bool,
  weights: usize,
  scores: usize,
  starts: usize,
  targets: usize,
  from: usize,
  to: usize,
  work: usize,
  moves: usize,
): f64 {
  memory.fill(moves, 0, design.rowsStart);
  let loss: f64 = 0;
  for (let sequence = from; sequence < to; sequence++) {
    const first = load<usize>(starts + (sequence << 2));
    const stop = load<usize>(starts + (sequence << 2), 4);
    scoreBags(design, weights, scores, first, stop, true);
    const rows = scores + first * design.width;
    const gold = targets + (first << 2);
    const length = <i32>(stop - first);
    loss += local
      ? memmLoss(lattice, rows, length, gold, work, moves)
      : crfLoss(lattice, rows, length, gold, work, moves);
  }
  return loss;
}

// The two margin learners. They change the weights after every example, so a word's score cannot be cached.
import { Design, scoreBag } from "./design";
import { addMoves, isPartial, Lattice, maskOf, pathScore, viterbi } from "./lattice";
import { addRow, bump } from "./rows";
import { dot } from "./vector";

function scoreToken(design: Design, weights: usize, token: usize, out: usize): void {
  scoreBag(design, weights, token, out, false);
  for (let at = design.window.start(token), stop = design.window.start(token + 1); at < stop; at += 4) {
    scoreBag(design, weights, load<usize>(design.window.items + at), out, true);
  }
}

/** Adds `amount` × a bag's attributes to `vector` under one tag, and returns the growth of |vector|². */
function addBag(design: Design, vector: usize, bag: usize, tag: usize, amount: f32): f32 {
  const column = vector + design.rowsStart + (tag << 2);
  const rows = design.rows;
  const cells = design.cells;
  const scaled = design.scaled;
  let growth: f32 = 0;
  for (let at = rows.start(bag), stop = rows.start(bag + 1); at < stop; at += 4) {
    growth += grow(column + load<usize>(rows.items + at) * design.width, amount);
  }
  for (let at = cells.start(bag), stop = cells.start(bag + 1); at < stop; at += 4) {
    const cell = load<usize>(cells.items + at);
    if (design.tagOf(cell) === tag) growth += grow(vector + design.cellsStart + (cell << 2), amount);
  }
  if (!scaled.values) return growth;
  for (let at = scaled.start(bag), stop = scaled.start(bag + 1); at < stop; at += 4) {
    growth += grow(column + load<usize>(scaled.items + at) * design.width, amount * load<f32>(scaled.values + at));
  }
  return growth;
}

function grow(at: usize, amount: f32): f32 {
  const before = load<f32>(at);
  store<f32>(at, before + amount);
  return amount * (2 * before + amount);
}

function addToken(design: Design, vector: usize, token: usize, tag: usize, amount: f32): f32 {
  let growth = addBag(design, vector, token, tag, amount);
  for (let at = design.window.start(token), stop = design.window.start(token + 1); at < stop; at += 4) {
    growth += addBag(design, vector, load<usize>(design.window.items + at), tag, amount);
  }
  return growth;
}

/** vector += amount × (the features of `gold` - those of `guess`). Returns the growth of |vector|² outside the transitions. */
function addDifference(
  design: Design,
  lattice: Lattice,
  vector: usize,
  first: usize,
  length: i32,
  gold: usize,
  guess: usize,
  amount: f32,
): f32 {
  let growth: f32 = 0;
  for (let t: usize = 0; t < <usize>length; t++) {
    const right = load<usize>(gold + (t << 2));
    const wrong = load<usize>(guess + (t << 2));
    if (right === wrong) continue;
    growth += addToken(design, vector, first + t, right, amount) + addToken(design, vector, first + t, wrong, -amount);
  }
  addMoves(lattice, vector, length, gold, amount);
  addMoves(lattice, vector, length, guess, -amount);
  return growth;
}

/** Writes the best path among those that partial targets allow. `masked` takes a copy of the scores. */
function bestAllowed(
  lattice: Lattice,
  scores: usize,
  length: i32,
  targets: usize,
  masked: usize,
  work: usize,
  path: usize,
): void {
  for (let t: usize = 0; t < <usize>length; t++) {
    const target = load<i32>(targets + (t << 2));
    for (let tag: usize = 0; tag < lattice.width >> 2; tag++) {
      const allowed = target < 0 ? load<f32>(maskOf(lattice, target) + (tag << 2)) > 0 : tag === <usize>target;
      const at = t * lattice.width + (tag << 2);
      store<f32>(masked + at, allowed ? load<f32>(scores + at) : -1e30);
    }
  }
  viterbi(lattice, masked, length, work, path);
}

/**
 * One pass of 1-best MIRA over the sequences in `order`: the smallest step, up to `largestStep`, after which the gold
 * path beats the best other by their number of differing tags. Returns the sum of the hinge losses.
 * `history` gains clock × each step, so that the average of the weights is weights - history / clock.
 * `spare` is a zeroed vector like the weights, and is left so.
 */
export function miraPass(
  design: Design,
  lattice: Lattice,
  starts: usize,
  targets: usize,
  order: usize,
  count: i32,
  weights: usize,
  history: usize,
  spare: usize,
  work: usize,
  clock: f32,
  largestStep: f32,
): f64 {
  const width = design.width;
  let total: f64 = 0;
  for (let index = 0; index < count; index++) {
    const sequence = load<usize>(order + ((<usize>index) << 2));
    const first = load<usize>(starts + (sequence << 2));
    const length = <i32>(load<usize>(starts + (sequence << 2), 4) - first);
    const block = <usize>length * width;
    const scores = work + block;
    const guess = work + 3 * block;
    let gold = targets + (first << 2);
    for (let t: usize = 0; t < <usize>length; t++) scoreToken(design, weights, first + t, scores + t * width);
    if (isPartial(gold, length)) {
      const path = guess + ((<usize>length) << 2);
      bestAllowed(lattice, scores, length, gold, scores + block, work, path);
      gold = path;
    }
    // Every wrong tag gains a point, so the path found is the one that most violates its margin.
    for (let t: usize = 0; t < <usize>length; t++) bump(scores + t * width + (load<usize>(gold + (t << 2)) << 2), -1);
    viterbi(lattice, scores, length, work, guess);
    const loss = <f32>(pathScore(lattice, scores, length, guess) - pathScore(lattice, scores, length, gold));
    if (loss <= 0) continue;
    total += loss;

    let norm = addDifference(design, lattice, spare, first, length, gold, guess, 1);
    norm += <f32>dot(spare, spare, <i32>(design.rowsStart >> 2));
    addDifference(design, lattice, spare, first, length, gold, guess, -1);
    const step: f32 = norm > 0 ? min(loss / norm, largestStep) : 0;
    addDifference(design, lattice, weights, first, length, gold, guess, step);
    addDifference(design, lattice, history, first, length, gold, guess, step * (clock + <f32>index));
    addMoves(lattice, lattice.transitions, length, gold, step);
    addMoves(lattice, lattice.transitions, length, guess, -step);
  }
  return total;
}

function isClaimed(lattice: Lattice, scores: usize, target: i32): bool {
  for (let cell: usize = 4; cell < (<usize>lattice.size) << 2; cell += 4) {
    if (load<f32>(maskOf(lattice, target) + cell) > 0 && load<f32>(scores + cell) > -0.5) return true;
  }
  return false;
}

/**
 * One pass of dual coordinate descent for a squared-hinge SVM for each tag against the rest, over the tokens in `order`.
 * The previous gold tag is a feature. `duals` has a row for each token. Returns the sum of the losses met.
 */
export function svmPass(
  design: Design,
  lattice: Lattice,
  targets: usize,
  previous: usize,
  norms: usize,
  order: usize,
  count: i32,
  weights: usize,
  duals: usize,
  work: usize,
  cost: f32,
): f64 {
  const width = design.width;
  const ridge = <f32>0.5 / cost;
  let total: f64 = 0;
  for (let index: usize = 0; index < <usize>count; index++) {
    const token = load<usize>(order + (index << 2));
    const target = load<i32>(targets + (token << 2));
    const moves = weights + load<usize>(previous + (token << 2)) * width;
    scoreToken(design, weights, token, work);
    addRow(work, 1, moves, width);
    for (let tag: usize = 0; tag < <usize>lattice.size; tag++) {
      const cell = tag << 2;
      const allowed = target < 0 ? load<f32>(maskOf(lattice, target) + cell) > 0 : <i32>tag === target;
      if (allowed && target < 0 && tag > 0) continue;
      const sign: f32 = allowed ? 1 : -1;
      // An unlabelled token is an example of O only while every other tag that it may have clearly rejects it.
      const excused = allowed && target < 0 && isClaimed(lattice, work, target);
      const shortfall: f32 = excused ? -1e30 : <f32>1 - sign * load<f32>(work + cell);
      const dual = load<f32>(duals + token * width + cell);
      if (shortfall > 0) total += shortfall * shortfall;
      else if (dual === 0) continue;
      const change = max((shortfall - ridge * dual) / (load<f32>(norms + (token << 2)) + ridge), -dual);
      bump(duals + token * width + cell, change);
      bump(moves + cell, sign * change);
      addToken(design, weights, token, tag, sign * change);
    }
  }
  return total;
}

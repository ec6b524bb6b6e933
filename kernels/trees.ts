// The inner loops of growing a Gini tree; see src/models/typing/classifiers/trees.ts.
// Every column is sorted once. A node's samples are then put in order without comparing: each sets the bit of its
// position in that column's order, and the bits are read back, with a summary bit for each word to skip empty ones.

/**
 * The best cut of a node's `samples` on one column, as Σ left² / left weight + Σ right² / right weight, which grows as
 * impurity falls: −1 if the column is constant here, and `toBeat` if no cut does better than that. A better cut
 * leaves in `cut` the positions of the samples on either side of it.
 *
 * positions[sample] is the place in the column's order, and sorted[position] is (value f32, sample i32).
 * cases[sample] is (weight i32, class i32); totals[class] is the node's weight. `left` is scratch of the same size.
 * `bits` and `summary` are zero on entry and on return.
 */
export function bestCut(
  samples: usize,
  count: i32,
  positions: usize,
  sorted: usize,
  cases: usize,
  totals: usize,
  left: usize,
  classes: i32,
  bits: usize,
  summary: usize,
  toBeat: f64,
  cut: usize,
): f64 {
  for (let at = samples; at < samples + ((<usize>count) << 2); at += 4) {
    const position = load<u32>(positions + (load<u32>(at) << 2));
    const word = bits + ((position >> 6) << 3);
    store<u64>(word, load<u64>(word) | ((<u64>1) << position));
    const group = summary + ((position >> 12) << 3);
    store<u64>(group, load<u64>(group) | ((<u64>1) << (position >> 6)));
  }
  let weight: i64 = 0;
  let rightSquares: i64 = 0;
  for (let at: usize = 0; at < (<usize>classes) << 2; at += 4) {
    const total = <i64>load<i32>(totals + at);
    store<i32>(left + at, 0);
    weight += total;
    rightSquares += total * total;
  }
  let leftWeight: i64 = 0;
  let leftSquares: i64 = 0;
  let best = toBeat;
  let values = 0;
  let previous: u32 = 0;
  let previousValue: f32 = -Infinity;
  for (let group: u32 = 0; leftWeight < weight; group++) {
    let words = load<u64>(summary + (group << 3));
    store<u64>(summary + (group << 3), 0);
    for (; words !== 0; words &= words - 1) {
      const word = (group << 6) + <u32>ctz(words);
      let members = load<u64>(bits + (word << 3));
      store<u64>(bits + (word << 3), 0);
      do {
        const position = (word << 6) + <u32>ctz(members);
        const value = load<f32>(sorted + (position << 3));
        const differs = <i32>(value > previousValue);
        values += differs;
        const onLeft = <f64>leftWeight;
        const onRight = <f64>(weight - leftWeight);
        const numerator = <f64>leftSquares * onRight + <f64>rightSquares * onLeft;
        // One rarely taken branch in place of two.
        if (differs & <i32>(numerator > best * (onLeft * onRight))) {
          best = numerator / (onLeft * onRight);
          store<u32>(cut, previous);
          store<u32>(cut, position, 4);
        }
        const entry = cases + (load<u32>(sorted + (position << 3), 4) << 3);
        const moved = <i64>load<i32>(entry);
        const slot = load<u32>(entry, 4) << 2;
        const before = <i64>load<i32>(left + slot);
        store<i32>(left + slot, <i32>(before + moved));
        leftSquares += moved * (2 * before + moved);
        rightSquares -= moved * (2 * (<i64>load<i32>(totals + slot) - before) - moved);
        leftWeight += moved;
        previous = position;
        previousValue = value;
        members &= members - 1;
      } while (members !== 0);
    }
  }
  return values > 1 ? best : -1;
}

/**
 * As `bestCut`, by counting: quicker when the column has few distinct values for the size of the node.
 * levelOf[sample] numbers those values, and ends[level] is the last position with each. `histogram` (levels × classes)
 * is zero on entry and on return.
 */
export function bestCutOfLevels(
  samples: usize,
  count: i32,
  levelOf: usize,
  ends: usize,
  cases: usize,
  totals: usize,
  left: usize,
  classes: i32,
  histogram: usize,
  toBeat: f64,
  cut: usize,
): f64 {
  const bytes = (<usize>classes) << 2;
  let weight = 0;
  for (let at = samples; at < samples + ((<usize>count) << 2); at += 4) {
    const sample = load<u32>(at);
    const moved = load<i32>(cases + (sample << 3));
    const cell =
      histogram + <usize>load<u32>(levelOf + (sample << 2)) * bytes + (load<u32>(cases + (sample << 3), 4) << 2);
    store<i32>(cell, load<i32>(cell) + moved);
    weight += moved;
  }
  for (let at: usize = 0; at < bytes; at += 4) store<i32>(left + at, 0);
  let best: f64 = -1;
  let leftWeight = 0;
  let merit: f64 = 0;
  let previous: u32 = 0;
  for (let level: usize = 0; leftWeight < weight; level++) {
    const before = leftWeight;
    let leftSquares: i64 = 0;
    let rightSquares: i64 = 0;
    for (let at: usize = 0; at < bytes; at += 4) {
      const moved = load<i32>(histogram + level * bytes + at);
      const onLeft = <i64>(load<i32>(left + at) + moved);
      const onRight = <i64>load<i32>(totals + at) - onLeft;
      store<i32>(histogram + level * bytes + at, 0);
      store<i32>(left + at, <i32>onLeft);
      leftWeight += moved;
      leftSquares += onLeft * onLeft;
      rightSquares += onRight * onRight;
    }
    if (leftWeight === before) continue;
    // `merit` is that of the cut before this level.
    const position = load<u32>(ends + (level << 2));
    if (before > 0) best = max(best, toBeat);
    if (before > 0 && merit > best) {
      best = merit;
      store<u32>(cut, previous);
      store<u32>(cut, position, 4);
    }
    merit = <f64>leftSquares / leftWeight + <f64>rightSquares / (weight - leftWeight);
    previous = position;
  }
  return best;
}

/** Moves to the front the samples whose position is at most `last`, and counts them. */
export function partitionSamples(samples: usize, count: i32, positions: usize, last: u32): i32 {
  let front = samples;
  for (let at = samples; at < samples + ((<usize>count) << 2); at += 4) {
    const sample = load<u32>(at);
    store<u32>(at, load<u32>(front));
    store<u32>(front, sample);
    front += (<usize>(load<u32>(positions + (sample << 2)) <= last)) << 2;
  }
  return <i32>((front - samples) >> 2);
}

/** Fills totals[class] for a node, and returns its class if it has only one, or else −1. */
export function classTotals(samples: usize, count: i32, cases: usize, totals: usize, classes: i32): i32 {
  for (let at: usize = 0; at < (<usize>classes) << 2; at += 4) store<i32>(totals + at, 0);
  const first = load<i32>(cases + (load<u32>(samples) << 3), 4);
  let mixed = 0;
  for (let at = samples; at < samples + ((<usize>count) << 2); at += 4) {
    const entry = cases + (load<u32>(at) << 3);
    const label = load<i32>(entry, 4);
    store<i32>(totals + (label << 2), load<i32>(totals + (label << 2)) + load<i32>(entry));
    mixed |= label ^ first;
  }
  return mixed ? -1 : first;
}

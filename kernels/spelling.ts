// The rows that stand for a token's spelling: see src/models/neural/compact/spelling.ts. Stored models depend on these
// hashes, so they must never change.

const BUCKETS: u32 = 24576;
/** Shapes are few and common, so they have buckets of their own, which no affix shares. */
const SHAPE_BUCKETS: u32 = 2048;
const AFFIX_WEIGHT: f32 = 0.5;
const EDGE = 1;

/** As in src/core/util/hash.ts. */
function mix(hash: i32, value: i32): i32 {
  const product = (hash ^ (value * 0xcc9e2d51)) * 0x85ebca6b;
  return ((product ^ (product >>> 15)) * 0xc2b2ae35) ^ (product >>> 13);
}

/** Writes a term. Like the others here, it returns the address after what it wrote. */
export function addTerm(term: usize, row: u32, weight: f32): usize {
  store<u32>(term, row);
  store<f32>(term, weight, 4);
  return term + 8;
}

/** Writes the term for a hash of some letters. */
export function spellLetters(term: usize, hash: i32, weight: f32): usize {
  return addTerm(term, SHAPE_BUCKETS + (<u32>hash % (BUCKETS - SHAPE_BUCKETS)), weight);
}

/** Writes the terms for a word's style and shape. */
export function spellForm(term: usize, style: i32, shape: i32, length: i32, found: i32): usize {
  term = addTerm(term, <u32>mix(style, found) % SHAPE_BUCKETS, 1);
  term = addTerm(term, <u32>mix(style, 8 + min(length, 12)) % SHAPE_BUCKETS, AFFIX_WEIGHT);
  return addTerm(term, <u32>shape % SHAPE_BUCKETS, 1);
}

function unitAt(units: usize, at: i32): i32 {
  return load<u16>(units + ((<usize>at) << 1));
}

/** Writes the terms for the affixes and trigrams of a word's UTF-16 units. */
export function spellBody(term: usize, units: usize, length: i32, style: i32): usize {
  let prefix = 1;
  let suffix = 2;
  for (let size = 1; size <= min(length, 4); size++) {
    prefix = mix(prefix, unitAt(units, size - 1));
    suffix = mix(suffix, unitAt(units, length - size));
    if (size > 2) term = spellLetters(term, prefix, AFFIX_WEIGHT);
    term = spellLetters(term, suffix, AFFIX_WEIGHT);
  }
  // Case decides much about a short word: US, us; Will, will.
  if (length <= 4) term = spellLetters(term, mix(suffix, style), AFFIX_WEIGHT);

  const weight = <f32>(1 / sqrt<f64>(length));
  for (let at = 0; at < length - 1; at++) {
    const before = at > 0 ? unitAt(units, at - 1) : EDGE;
    term = spellLetters(term, mix(mix(before, unitAt(units, at) << 8), unitAt(units, at + 1)), weight);
  }
  return term;
}

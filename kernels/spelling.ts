// The rows that stand for a token's spelling: see src/models/neural/compact/spelling.ts. Stored models depend on these
// hashes, so they must never change. Words are cells, as in characters.ts.
import {
  CASELESS,
  CELL,
  CHANGES_IN_UPPER_CASE,
  has,
  hasAscii,
  LETTER,
  LOWER,
  MARK,
  NUMBER,
  nextCharacter,
  UPPER,
  unitAt,
  unitOf,
} from "./characters";
import { HASH_START, hashEnd, hashStep, mix } from "./hash";

const BUCKETS: u32 = 24576;
/** Shapes are few and common, so they have buckets of their own, which no affix shares. */
const SHAPE_BUCKETS: u32 = 2048;
const AFFIX_WEIGHT: f32 = 0.5;
const EDGE = 1;

/** In the order of `KINDS` in src/models/neural/compact/spelling.ts. */
enum Kind {
  Word = 0,
  Url = 1,
  Handle = 2,
  Hashtag = 3,
  Number = 4,
  Emoji = 5,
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

function nameOf(kind: Kind): string {
  if (kind === Kind.Word) return "word";
  if (kind === Kind.Handle) return "handle";
  if (kind === Kind.Hashtag) return "hashtag";
  if (kind === Kind.Number) return "number";
  return kind === Kind.Emoji ? "emoji" : "punctuation";
}

/** The hash of a kind of word with its use of capitals. */
function styleOf(kind: Kind, capitals: i32): i32 {
  const name = nameOf(kind);
  let hash = HASH_START ^ capitals;
  for (let at = 0; at < name.length; at++) hash = hashStep(hash, unitOf(name, at));
  return hashEnd(hash, name.length);
}

/** None, all, only after the first letter, or the first letter and perhaps others. `lower` is the word in lower case. */
function capitalsOf(word: usize, end: usize, lower: usize): i32 {
  let isLower = true;
  let isUpper = true;
  for (let at = word; at < end; at += CELL) {
    if (isLower && unitAt(at) !== unitAt(lower + at - word)) isLower = false;
    if (has(at, CHANGES_IN_UPPER_CASE)) isUpper = false;
  }
  return isLower ? 0 : isUpper ? 1 : unitAt(word) === unitAt(lower) ? 2 : 3;
}

/** The hash of the first eight units of a word's shape (`AaAaaaaa0`, with `x` for no case), with runs cut down to two. */
function shapeOf(word: usize, end: usize): i32 {
  let hash = 0;
  for (let at = word, taken = 0, last = 0, run = 0; at < end && taken < 8; ) {
    const shape = has(at, LOWER)
      ? 0x61
      : has(at, UPPER)
        ? 0x41
        : has(at, CASELESS | MARK)
          ? 0x78
          : has(at, NUMBER)
            ? 0x30
            : 0;
    const unit = shape || unitAt(at);
    at = shape !== 0 ? nextCharacter(at) : at + CELL;
    run = unit === last ? run + 1 : 1;
    last = unit;
    if (run > 2) continue;
    hash = mix(hash, unit);
    taken++;
  }
  return hash;
}

function spellForm(term: usize, style: i32, shape: i32, length: i32, found: i32): usize {
  term = addTerm(term, <u32>mix(style, found) % SHAPE_BUCKETS, 1);
  term = addTerm(term, <u32>mix(style, 8 + min(length, 12)) % SHAPE_BUCKETS, AFFIX_WEIGHT);
  return addTerm(term, <u32>shape % SHAPE_BUCKETS, 1);
}

/** Affixes and trigrams. */
function spellBody(term: usize, body: usize, length: i32, style: i32): usize {
  const end = body + <usize>length * CELL;
  let prefix = 1;
  let suffix = 2;
  for (let size: usize = 1; size <= <usize>min(length, 4); size++) {
    prefix = mix(prefix, unitAt(body + (size - 1) * CELL));
    suffix = mix(suffix, unitAt(end - size * CELL));
    if (size > 2) term = spellLetters(term, prefix, AFFIX_WEIGHT);
    term = spellLetters(term, suffix, AFFIX_WEIGHT);
  }
  // Case decides much about a short word: US, us; Will, will.
  if (length <= 4) term = spellLetters(term, mix(suffix, style), AFFIX_WEIGHT);

  const weight = <f32>(1 / sqrt<f64>(length));
  for (let at = body; at + CELL < end; at += CELL) {
    const before = at > body ? unitAt(at - CELL) : EDGE;
    term = spellLetters(term, mix(mix(before, unitAt(at) << 8), unitAt(at + CELL)), weight);
  }
  return term;
}

/**
 * Writes the terms of a folded word. `body` is the word in lower case, without its first `sign` units. A hashtag or
 * handle is spelt both with its sign and without, unless it `isMasked`.
 */
export function spellWord(
  term: usize,
  word: usize,
  length: i32,
  kind: Kind,
  sign: i32,
  isMasked: bool,
  body: usize,
  bodyLength: i32,
  found: i32,
): usize {
  // A link's letters say nothing.
  if (kind === Kind.Url) return spellBody(spellForm(term, 0, 0, 0, found), body, 0, 0);
  const end = word + <usize>length * CELL;
  const written = word + <usize>sign * CELL;
  const capitals = capitalsOf(written, end, body);
  let style = styleOf(kind, capitals);
  term = spellForm(term, style, kind === Kind.Emoji ? 1 : shapeOf(word, end), bodyLength, found);
  if (sign > 0 && !isMasked) {
    style = styleOf(Kind.Word, capitals);
    term = spellForm(term, style, shapeOf(written, end), bodyLength, found);
  }
  return spellBody(term, body, bodyLength, style);
}

/** Whether a word is all ASCII letters. If so, writes it to `lower` in lower case. */
export function lowerPlainWord(lower: usize, word: usize, length: i32): bool {
  for (let at: usize = 0; at < <usize>length * CELL; at += CELL) {
    if (!hasAscii(word + at, LETTER)) return false;
    store<i32>(lower + at, unitAt(word + at) | 32);
  }
  return true;
}

/** `hashString` of src/core/util/hash.ts. */
export function hashCells(cells: usize, length: i32, seed: i32): i32 {
  let hash = HASH_START ^ seed;
  for (let at = 0; at < length; at++) hash = hashStep(hash, unitAt(cells + <usize>at * CELL));
  return hashEnd(hash, length);
}

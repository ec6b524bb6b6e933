// Reads the text that src/core/text/characters.ts loads, whose cells end at a space. A position is a cell's address.
// Both units of a surrogate pair have their character's properties, so a run of some property never splits a pair.
// A function named `after…` matches something at a position, and gives the position after it, or 0 if it fails.

export const CELL: usize = 4;

export const UPPER = 1;
export const LOWER = 2;
export const CASELESS = 4;
export const LETTER = 8;
export const MARK = 16;
export const DIGIT = 32;
export const NUMBER = 64;
export const PICTOGRAPH = 128;
export const SPACE = 256;
/** A space or a direction mark. */
export const BLANK = 512;
export const CHANGES_IN_UPPER_CASE = 1024;
export const TRAILING = 2048;

export function unitAt(at: usize): i32 {
  return load<u16>(at);
}

export function has(at: usize, properties: i32): bool {
  return (load<u16>(at, 2) & properties) !== 0;
}

export function hasAscii(at: usize, properties: i32): bool {
  return unitAt(at) < 128 && has(at, properties);
}

/** A zero-width joiner or non-joiner. */
export function isJoiner(at: usize): bool {
  return (unitAt(at) | 1) === 0x200d;
}

export function unitOf(text: string, index: i32): i32 {
  return load<u16>(changetype<usize>(text) + ((<usize>index) << 1));
}

export function isOneOf(at: usize, units: string): bool {
  for (let index = 0; index < units.length; index++) if (unitOf(units, index) === unitAt(at)) return true;
  return false;
}

/** Matches the first that it can of some texts, which are separated by spaces. */
export function after(start: usize, texts: string): usize {
  let at = start;
  for (let index = 0; index < texts.length; index++) {
    const unit = unitOf(texts, index);
    if (unit !== 32) at = at !== 0 && unitAt(at) === unit ? at + CELL : 0;
    else if (at !== 0) break;
    else at = start;
  }
  return at;
}

/** Moves past any characters that have one of the properties, or are one of `units`. */
export function skip(at: usize, properties: i32, units: string): usize {
  while (has(at, properties) || isOneOf(at, units)) at += CELL;
  return at;
}

/** Moves past one of `units`, if it is there. */
export function skipOne(at: usize, units: string): usize {
  return isOneOf(at, units) ? at + CELL : at;
}

export function nextCharacter(at: usize): usize {
  return has(at + CELL, TRAILING) ? at + 2 * CELL : at + CELL;
}

/** Matches a whole run of `least` to `most` characters that are ASCII with one of the properties, or are in `units`. */
export function afterAscii(at: usize, properties: i32, units: string, least: i32, most: i32): usize {
  let count = 0;
  for (; hasAscii(at, properties) || isOneOf(at, units); at += CELL) if (++count > most) return 0;
  return count >= least ? at : 0;
}

/** Writes the offsets of a span from the text's start, and returns the address after them. */
export function addSpan(out: usize, text: usize, start: usize, end: usize): usize {
  store<usize>(out, (start - text) / CELL);
  store<usize>(out, (end - text) / CELL, 4);
  return out + 8;
}

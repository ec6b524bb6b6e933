// A pattern that names \p{L} a dozen times takes tens of milliseconds to compile, and is slow outside ASCII. So patterns
// read a text in which each letter, mark and number outside ASCII stands for its Unicode category, as a lexer reads
// equivalence classes. Category k is U+E000 + k, or U+F0000 + k for a character of two units, so offsets do not move.

/** A character's category is the first that matches. The last keeps real private-use characters out of the others. */
const CATEGORIES = [/\p{Lu}/u, /\p{Ll}/u, /\p{Lo}/u, /\p{L}/u, /\p{M}/u, /\p{Nd}/u, /\p{N}/u, /\p{Co}/u];
/** These are parts of emoji, and stay as they are. */
const [INFORMATION, EMOJI_MARKS] = ["\u2139", "\ufe0f\u20e3"];

const standIns = (first: number, last = first): string =>
  String.raw`\ue00${first}-\ue00${last}\u{f000${first}}-\u{f000${last}}`;

// Each goes inside a character class, in place of the \p{…} of the same name.
export const Lu = `A-Z${standIns(0)}`;
export const Ll = `a-z${INFORMATION}${standIns(1)}`;
export const Lo = standIns(2);
export const L = `A-Za-z${INFORMATION}${standIns(0, 3)}`;
export const M = `${EMOJI_MARKS}${standIns(4)}`;
export const Nd = `0-9${standIns(5)}`;
export const N = `0-9${standIns(5, 6)}`;

const UNSEEN = 0;
const KEPT = 1;
const FIRST_CATEGORY = 2;
/** For each code point, one of those three, or a later category. */
const known = new Uint8Array(0x110000);
/** The most arguments given to one call. */
const CHUNK = 4096;

function classify(point: number): number {
  const character = String.fromCodePoint(point);
  const isKept = character === INFORMATION || EMOJI_MARKS.includes(character);
  known[point] = isKept ? KEPT : FIRST_CATEGORY + CATEGORIES.findIndex((pattern) => pattern.test(character));
  return known[point];
}

function categoryOf(point: number): number {
  return known[point] === UNSEEN ? classify(point) : known[point];
}

/** The text as patterns made of the classes above are to read it. */
export function byCategory(text: string): string {
  const { length } = text;
  let at = text.search(/[^\0-\x7f]/);
  if (at < 0) return text;
  while (at < length) {
    const point = text.codePointAt(at) as number;
    if (point > 127 && categoryOf(point) !== KEPT) break;
    at += point > 0xffff ? 2 : 1;
  }
  let result = text.slice(0, at);
  while (at < length) {
    const units: number[] = [];
    while (at < length && units.length < CHUNK) {
      const point = text.codePointAt(at) as number;
      const category = point > 127 ? categoryOf(point) - FIRST_CATEGORY : -1;
      if (category < 0) units.push(text.charCodeAt(at++));
      else if (point > 0xffff) units.push(0xdb80, 0xdc00 + category);
      else units.push(0xe000 + category);
      if (category >= 0) at += point > 0xffff ? 2 : 1;
    }
    result += String.fromCharCode(...units);
  }
  return result;
}

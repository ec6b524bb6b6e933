// The tokenizer. Stored models depend on it, so it must never change: test/support/naive-tokenizer.ts holds the same
// grammar as regular expressions. Every repetition that can fail after matching is bounded, so it takes linear time.
import {
  addSpan,
  after,
  afterAscii,
  BLANK,
  CELL,
  DIGIT,
  has,
  hasAscii,
  isJoiner,
  isOneOf,
  LETTER,
  LOWER,
  MARK,
  NUMBER,
  nextCharacter,
  PICTOGRAPH,
  SPACE,
  skip,
  skipOne,
  UPPER,
  unitAt,
} from "./characters";

const APOSTROPHES = "'’";
const ABBREVIATIONS =
  "Mr. Mrs. Ms. Dr. Prof. St. Mt. Ft. Jr. Sr. Sra. Gov. Sen. Rep. Gen. Lt. Sgt. Rev. Inc. Corp. Ltd. vs. Rs. mr. mrs. dr. MR. MRS. DR.";
const DOT = 46;

/** `end`, if something has matched and no word goes on there. */
function ending(end: usize): usize {
  return end !== 0 && !has(end, LETTER | NUMBER | MARK) ? end : 0;
}

/** The position after one of `texts`, if what comes before them has matched. */
function then(at: usize, texts: string): usize {
  return at !== 0 ? after(at, texts) : 0;
}

function afterWord(at: usize): usize {
  if (!has(at, LETTER | NUMBER)) return 0;
  while (has(at, LETTER | NUMBER | MARK) || isJoiner(at)) at += CELL;
  return at;
}

/** The rest of a link, without any punctuation at its end. */
function afterPath(start: usize): usize {
  if (start === 0) return 0;
  let at = start;
  while (hasAscii(at, LETTER) || !(has(at, SPACE | PICTOGRAPH) || isOneOf(at, '<>"“”…'))) at += CELL;
  for (; at >= start; at -= CELL) if (has(at, LETTER | NUMBER) || isOneOf(at, "/=_#%~+-")) return at + CELL;
  return 0;
}

/** `HTTPS://…` or `www.…`, in any case. */
function afterLink(at: usize): usize {
  let letters: u64 = 0;
  for (let count = 0; count < 6 && hasAscii(at, LETTER); count++, at += CELL) {
    letters = (letters << 8) | (unitAt(at) | 32);
  }
  // "www"; "http" and "https"
  if (letters === 0x777777) return afterPath(after(at, "."));
  return letters === 0x68747470 || letters === 0x6874747073 ? afterPath(after(at, "://")) : 0;
}

/** As many as `labels` labels with their dots, and then the end of an address or of a link without a scheme. */
function afterDomain(start: usize, labels: i32, isAddress: bool): usize {
  const at = start !== 0 && labels > 0 ? then(afterAscii(start, LETTER | DIGIT, "-", 1, 63), ".") : 0;
  if (at === 0) return 0;
  const longer = afterDomain(at, labels - 1, isAddress);
  if (longer !== 0) return longer;
  if (isAddress) return ending(afterAscii(at, LETTER, "", 2, 12));
  return afterPath(then(afterAscii(at, LOWER, "", 2, 4), "/")) || ending(after(at, "com org net edu gov"));
}

function afterAddress(at: usize): usize {
  return afterDomain(then(afterAscii(at, LETTER | DIGIT, "_.+-", 1, 64), "@"), 4, true);
}

function afterKeycap(at: usize): usize {
  return hasAscii(at, DIGIT) || isOneOf(at, "#*") ? after(skipOne(at + CELL, "\ufe0f"), "\u20e3") : 0;
}

function skipDigits(at: usize): usize {
  for (let count = 0; count < 20 && has(at, DIGIT); count++) at = nextCharacter(at);
  return at;
}

/** `1,000.50`, `4:30pm` */
function afterNumber(start: usize): usize {
  if (!has(start, DIGIT)) return 0;
  let at = skipDigits(start);
  let groups = 0;
  for (; groups < 8 && isOneOf(at, ".,:/") && has(at + CELL, DIGIT); groups++) at = skipDigits(at + CELL);
  return groups > 0 ? afterWord(at) || at : 0;
}

/** `U.S.A.`, `a.m` */
function afterInitials(at: usize): usize {
  let count = 0;
  for (; count < 8 && hasAscii(at, LETTER) && unitAt(at + CELL) === DOT; count++) at += 2 * CELL;
  if (count === 0) return 0;
  const isLetter = hasAscii(at, LETTER);
  // Before a word, the last dot is a full stop.
  if (isLetter && hasAscii(at + CELL, LETTER)) return count > 1 ? at - CELL : 0;
  return (isLetter ? ending(at + CELL) : 0) || (count > 1 ? at : 0);
}

function afterAbbreviation(at: usize): usize {
  const end = then(afterAscii(at, LETTER, "", 2, 4), ".");
  return end !== 0 && unitAt(end) !== DOT ? after(at, ABBREVIATIONS) : 0;
}

/** `o.O`, `T_T`, `D:` */
function afterFace(at: usize): usize {
  const isFace = isOneOf(at, "oO0T^") && isOneOf(at + CELL, "_.") && isOneOf(at + 2 * CELL, "oO0T^");
  return ending(isFace ? at + 3 * CELL : after(at, "D:"));
}

/** A capitalised word is cut from a contracted verb, as in `Shakira'll`. */
function afterSubject(at: usize): usize {
  if (!has(at, UPPER)) return 0;
  let letters = 0;
  for (; letters < 41 && has(at, LETTER); letters++) at = nextCharacter(at);
  return letters > 4 && isOneOf(at, APOSTROPHES) && ending(after(at + CELL, "ll d ve")) !== 0 ? at : 0;
}

/** A possessive or contracted "is" stays outside the word; other clitics (don't, I'll) and O'Neil stay whole. */
function joinsWords(at: usize): bool {
  if (isOneOf(at, APOSTROPHES)) return ending(after(at + CELL, "s S")) === 0;
  return isOneOf(at, "_-") || (isOneOf(at, "&") && hasAscii(at - CELL, UPPER) && hasAscii(at + CELL, UPPER));
}

function afterCompound(start: usize): usize {
  let at = afterWord(start);
  while (at !== 0 && joinsWords(at) && has(at + CELL, LETTER | NUMBER)) at = afterWord(at + CELL);
  return at;
}

/** As many as `labels` labels after dots, and then `.social`. */
function afterServer(start: usize, labels: i32): usize {
  const at = labels > 0 && unitAt(start) === DOT ? afterAscii(start + CELL, LETTER | DIGIT, "_-", 1, 63) : 0;
  return at !== 0 ? afterServer(at, labels - 1) || ending(after(at, ".social")) : 0;
}

/** A handle, a hashtag or a `$AAPL`. */
function afterSigned(at: usize): usize {
  const body = at + CELL;
  if (isOneOf(at, "$")) return ending(afterAscii(body, LETTER, "", 1, 6));
  if (!has(body, LETTER | NUMBER) && !isOneOf(body, "_")) return 0;
  if (isOneOf(at, "#＃")) return skip(body, LETTER | NUMBER | MARK, "_\u200c\u200d");
  if (!isOneOf(at, "@＠") || hasAscii(at - CELL, LETTER | DIGIT)) return 0;
  const end = skip(body, LETTER | NUMBER | MARK, "_");
  return afterServer(end, 3) || end;
}

/** What follows the `<` of `<3` or `</3`. */
function afterHeart(at: usize): usize {
  const three = at !== 0 ? after(at, "3 /3") : 0;
  return three !== 0 ? skip(three, 0, "3") : 0;
}

function afterHtmlEntity(at: usize): usize {
  if (!isOneOf(at, "&")) return 0;
  const hexadecimal = after(at, "&#x &#X");
  if (hexadecimal !== 0) return then(afterAscii(hexadecimal, DIGIT, "abcdefABCDEF", 1, 6), ";");
  if (isOneOf(at + CELL, "#")) return then(afterAscii(at + 2 * CELL, DIGIT, "", 1, 7), ";");
  return afterHeart(after(at, "&lt;")) || then(afterAscii(at + CELL, LETTER, "", 2, 8), ";");
}

function afterClitic(at: usize): usize {
  return isOneOf(at, APOSTROPHES) ? ending(after(at + CELL, "s S d m ll re ve")) : 0;
}

/** `:)`, `>:-D`, `;P` */
function afterSmiley(at: usize): usize {
  const eyes = skipOne(at, ">");
  if (!isOneOf(eyes, ":;=")) return 0;
  const mouth = skipOne(skipOne(eyes + CELL, APOSTROPHES), "-^");
  if (isOneOf(mouth, ")(][|*")) return skip(mouth, 0, ")(][|*");
  if (isOneOf(mouth, "DPp")) return ending(skip(mouth, 0, "DPp"));
  return isOneOf(mouth, "OoSs3/\\") ? ending(mouth + CELL) : 0;
}

function afterEmoticon(at: usize): usize {
  const heart = afterHeart(after(at, "<"));
  if (heart !== 0 && !hasAscii(heart, DIGIT)) return heart;
  const upright = isOneOf(at, "-^>*") ? then(afterAscii(at + CELL, 0, "_", 1, 8), "- ^ < *") : 0;
  return afterSmiley(at) || upright || after(at, "(: (; (-: (-; (': ('; ^^");
}

/** A run of like punctuation, or else one character with its marks. */
function afterSymbol(at: usize): usize {
  if (isOneOf(at, ".…")) return skip(at, 0, ".…");
  if (isOneOf(at, "!?¡¿")) return skip(at, 0, "!?¡¿");
  if (isOneOf(at, "|।॥")) return skip(at, 0, "|।॥");
  if (!isOneOf(at, "-,*~_=+$<>")) return skip(nextCharacter(at), MARK, "");
  while (unitAt(at + CELL) === unitAt(at)) at += CELL;
  return at + CELL;
}

/** Tokens that start like a word and are more specific, the most specific first. */
function afterAlphanumeric(at: usize): usize {
  if (isOneOf(at, "#@")) return 0;
  return (
    afterLink(at) ||
    afterAddress(at) ||
    afterDomain(at, 4, false) ||
    afterNumber(at) ||
    afterInitials(at) ||
    afterAbbreviation(at) ||
    afterFace(at) ||
    afterSubject(at)
  );
}

function afterToken(at: usize): usize {
  // Most tokens are a plain word or one sign before a space.
  const word = afterWord(at);
  if (word !== 0 && unitAt(word) === 32 && !has(at, NUMBER)) return word;
  if (unitAt(at + CELL) === 32) return at + CELL;
  return (
    afterAlphanumeric(at) ||
    afterKeycap(at) ||
    afterCompound(at) ||
    afterSigned(at) ||
    afterHtmlEntity(at) ||
    afterClitic(at) ||
    afterEmoticon(at) ||
    afterSymbol(at)
  );
}

/**
 * Writes the start and end (i32) of up to `most` tokens of a text, from the offset `from`, and returns their number.
 * It stops at a symbol outside ASCII, which may start an emoji, unless that is at `from`. The offset at which to go on
 * follows the tokens.
 */
export function scanTokens(text: usize, from: i32, length: i32, tokens: usize, most: i32): i32 {
  const first = text + <usize>from * CELL;
  const end = text + <usize>length * CELL;
  let at = first;
  let count = 0;
  while (at < end && count < most) {
    if (unitAt(at) <= 32 || has(at, BLANK)) at += CELL;
    else if (unitAt(at) > 127 && at !== first && !has(at, LETTER | NUMBER)) break;
    else {
      const start = at;
      at = afterToken(start);
      tokens = addSpan(tokens, text, start, at);
      count++;
    }
  }
  store<usize>(tokens, (at - text) / CELL);
  return count;
}

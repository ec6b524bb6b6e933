// Text becomes tokens here. A model may then cut them finer (token-style.ts, hashtags.ts), and reads each in a normal
// form (words.ts), once for each distinct word (word-cache.ts). The text itself never changes: tokens are offsets.

import emojiRegex from "emoji-regex";
import type { Span } from "../document.ts";
import { byCategory, L, Lu, M, N, Nd } from "./categories.ts";

// Every repetition that can fail after matching is bounded, so tokenizing takes linear time.
const WORD = String.raw`[${L}${N}][${L}${N}${M}\u200c\u200d]*`;
const WORD_END = String.raw`(?![${L}${N}${M}])`;
const APOSTROPHE = "['’]";
const URL_TAIL = String.raw`[^\s<>"“”…\p{Extended_Pictographic}]*[${L}${N}/=_#%~+-]`;
const DOMAIN = String.raw`(?:[A-Za-z0-9-]{1,63}\.){1,4}`;

/** Tokens that start with a letter or digit, most specific first. */
const ALPHANUMERIC = new RegExp(
  [
    String.raw`(?:[Hh][Tt][Tt][Pp][Ss]?://|[Ww]{3}\.)${URL_TAIL}`,
    String.raw`[\w.+-]{1,64}@${DOMAIN}[A-Za-z]{2,12}${WORD_END}`,
    String.raw`${DOMAIN}(?:[a-z]{2,4}/${URL_TAIL}|(?:com|org|net|edu|gov)${WORD_END})`,
    String.raw`\d\ufe0f?\u20e3`,
    String.raw`[${Nd}]{1,20}(?:[.,:/][${Nd}]{1,20}){1,8}(?:${WORD})?`,
    String.raw`(?:[A-Za-z]\.){2,8}(?![A-Za-z]{2})(?:[A-Za-z]${WORD_END})?|[A-Za-z]\.[A-Za-z]${WORD_END}`,
    String.raw`(?:Mrs?|Ms|Dr|Prof|St|Mt|Ft|Jr|Sra?|Gov|Sen|Rep|Gen|Lt|Sgt|Rev|Inc|Corp|Ltd|vs|Rs|mrs?|dr|MRS?|DR)\.(?!\.)`,
    String.raw`(?:[oO0T^][_.][oO0T^]|D:)${WORD_END}`,
    // A capitalised word is cut from a contracted verb, as in `Shakira'll`.
    String.raw`[${Lu}][${L}]{4,40}(?=${APOSTROPHE}(?:ll|d|ve)${WORD_END})`,
    // A possessive or contracted "is" stays outside the word; other clitics (don't, I'll) and O'Neil stay whole.
    String.raw`${WORD}(?:(?:${APOSTROPHE}(?![sS]${WORD_END})|[_-]|(?<=[A-Z])&(?=[A-Z]))${WORD})*`,
  ].join("|"),
  "uy",
);

/** Tokens that start with anything else. */
const SYMBOLIC = new RegExp(
  [
    String.raw`(?<![A-Za-z0-9])[@＠][${L}${N}_][${L}${N}${M}_]*(?:(?:\.[\w-]{1,63}){1,3}\.social${WORD_END})?`,
    String.raw`[#＃][${L}${N}_][${L}${N}${M}_\u200c\u200d]*`,
    String.raw`\$[A-Za-z]{1,6}${WORD_END}`,
    String.raw`&lt;/?3+|&(?:[A-Za-z]{2,8}|#\d{1,7}|#[xX][\dA-Fa-f]{1,6});`,
    String.raw`${APOSTROPHE}(?:[sSdm]|ll|re|ve)${WORD_END}`,
    String.raw`</?3+(?!\d)|>?[:;=]['’]?[-^]?(?:[)(\][|*]+|(?:[DPp]+|[OoSs3/\\])${WORD_END})|[(][-']?[:;]|[-^>*]_{1,8}[-^<*]|\^\^`,
    String.raw`[.…]+|[!?¡¿]+|[|।॥]+|([-,*~_=+$<>])\1*`,
  ].join("|"),
  "uy",
);

const EMOJI = new RegExp(emojiRegex().source, "y");
const CHARACTER = new RegExp(`.[${M}]*`, "suy");
const SPACE = /[\s\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\u0085]+/y;

function endOfMatch(pattern: RegExp, text: string, start: number): number {
  pattern.lastIndex = start;
  return pattern.test(text) ? pattern.lastIndex : 0;
}

const isBreak = (text: string, at: number): boolean => at >= text.length || text.charCodeAt(at) <= 32;

/** One of `! , . : ?` before a break. */
function isLoneMark(text: string, at: number): boolean {
  const unit = text.charCodeAt(at);
  return (unit === 33 || unit === 44 || unit === 46 || unit === 58 || unit === 63) && isBreak(text, at + 1);
}

/** Whether a run of this many letters surely ends its token at `at`. Up to four may be `Prof.` or `D:`. */
function endsWord(text: string, at: number, letters: number): boolean {
  if (isBreak(text, at)) return true;
  const unit = text.charCodeAt(at);
  return unit === 33 || unit === 44 || unit === 63 || (letters > 4 && isLoneMark(text, at));
}

/** Cuts a post into tokens. Nothing but white space and direction marks lies between them. */
export function tokenize(post: string): Span[] {
  const text = byCategory(post);
  const tokens: Span[] = [];
  const { length } = text;
  for (let start = 0; start < length; ) {
    const first = text.charCodeAt(start);
    if (first <= 32) {
      start++;
      continue;
    }
    // Most tokens are ASCII letters or one mark, before a space or a mark that joins nothing, and need no pattern.
    let end = start;
    while (end < length && ((text.charCodeAt(end) | 32) - 97) >>> 0 < 26) end++;
    if (end === start && isLoneMark(text, start)) end++;
    else if (end === start || !endsWord(text, end, end - start)) {
      const afterSpace = first > 127 ? endOfMatch(SPACE, text, start) : 0;
      if (afterSpace) {
        start = afterSpace;
        continue;
      }
      // No emoji outside the basic plane is a letter or digit.
      end =
        (first >= 0xd83c && first <= 0xd83e && endOfMatch(EMOJI, text, start)) ||
        (first !== 35 && first !== 64 && endOfMatch(ALPHANUMERIC, text, start)) ||
        (first > 127 || first === 35 || first === 42 ? endOfMatch(EMOJI, text, start) : 0) ||
        endOfMatch(SYMBOLIC, text, start) ||
        endOfMatch(CHARACTER, text, start);
    }
    tokens.push({ start, end });
    start = end;
  }
  return tokens;
}

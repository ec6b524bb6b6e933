// Moves the tokenizer's edges to where names in posts start and end. The tokenizer itself cannot change, because stored
// models depend on it, so a model asks for this by its token style. Applying it twice changes nothing.

import { firstEndingAfter, type Span } from "../document.ts";
import { lazy } from "../util/lazy.ts";
import { splitTokens } from "./align.ts";
import { HANGUL, UNSPACED } from "./unspaced.ts";
import { kindOf } from "./words.ts";

/** Pieces to cut out of a word: a hyphen (`India-Pakistan`), and a run of a script without spaces (`我在Paris和`). */
const HYPHEN = /-(?<=[\p{L}\p{N}\p{M}]-)(?=[\p{L}\p{N}])/gu;
const UNSPACED_RUN = lazy(() => new RegExp(`[${UNSPACED}${HANGUL}]+`, "gu"));
/** Runs to keep whole: a federated or domain handle (`@bob@mastodon.social`, `@news.bsky.app`), and `AT&amp;T`. */
const WHOLES =
  /@\w{1,64}(?:@[\w-]{1,63}(?:\.[\w-]{2,63}){1,4}|(?:\.[a-z\d-]{1,63}){0,3}\.(?:com|org|net|app|social)\b)|(?<=\b[A-Za-z]{1,3})&(?:amp;)?(?=[A-Za-z]{1,2}\b)/g;

// Both are far quicker than the patterns above, and spare most posts those.
const MAY_CUT = /[^ ]-[^ ]|[\u0e00-\u109f\u1780-\u17ff\u3040-\ud7af]/;
const MAY_JOIN = /@\w{1,64}[@.]|\w&\w/;

function joined(text: string, tokens: Span[]): Span[] {
  const result: Span[] = [];
  let next = 0;
  for (const { 0: whole, index } of text.matchAll(WHOLES)) {
    const isHandle = whole[0] === "@";
    const [start, end] = isHandle ? [index, index + whole.length] : [index - 1, index + whole.length + 1];
    const [first, last] = [firstEndingAfter(tokens, start), firstEndingAfter(tokens, end - 1)];
    // An `@` inside a token is an address's or a link's.
    if (first < next || last >= tokens.length || (isHandle && tokens[first].start !== start)) continue;
    while (next < first) result.push(tokens[next++]);
    result.push({ start: tokens[first].start, end: tokens[last].end });
    next = last + 1;
  }
  return next === 0 ? tokens : result.concat(tokens.slice(next));
}

/** The matches of `pattern` that start in a word. */
function piecesOfWords(text: string, tokens: Span[], pattern: RegExp): Span[] {
  const pieces: Span[] = [];
  let checked = -1;
  let isWord = false;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const { index } = match;
    const at = firstEndingAfter(tokens, index);
    if (at !== checked) {
      const word = at < tokens.length ? text.slice(tokens[at].start, tokens[at].end) : "";
      checked = at;
      isWord = kindOf(word) === "word" && !word.includes("@");
    }
    if (isWord) pieces.push({ start: index, end: pattern.lastIndex });
  }
  return pieces;
}

function cut(text: string, tokens: Span[]): Span[] {
  const hyphens = piecesOfWords(text, tokens, HYPHEN);
  const runs = /[^\0-\x7f]/.test(text) ? piecesOfWords(text, tokens, UNSPACED_RUN()) : [];
  return splitTokens(tokens, hyphens.concat(runs));
}

export function postTokens(text: string, tokens: Span[]): Span[] {
  const wholes = MAY_JOIN.test(text) ? joined(text, tokens) : tokens;
  return MAY_CUT.test(text) ? cut(text, wholes) : wholes;
}

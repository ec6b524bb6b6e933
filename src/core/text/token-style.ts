// Corpora cut some tokens finer than our tokenizer does. A model records which cuts, and repeats them on raw text.

import type { Span } from "../document.ts";
import { splitTokens } from "./align.ts";
import { postTokens } from "./post-tokens.ts";

/** Each pattern matches the piece that such a corpus cuts off. */
const CUTS = {
  handles: /(?<![\p{L}\p{N}])@(?= ?[\p{L}\p{N}_])/gu,
  hashtags: /(?<!&)#(?= ?[\p{L}\p{N}_])/gu,
  negations: /(?<=[a-z] ?)n['’]t\b/gi,
  clitics: /(?<=[a-z] ?)['’](?:m|d|ll|re|ve)\b/gi,
  hyphens: /(?<=(?:^|\s)\p{L}{1,30} ?)-(?= ?\p{L})/gu,
};

type Cut = keyof typeof CUTS;

/** `posts` is the style of the ready models: see post-tokens.ts. */
export type TokenStyle = (Cut | "posts")[];

/** A mark that is cut off in some sections only is cut off in all; a free-standing `@` or `-` is common in any corpus. */
const LEAST_SHARE: Record<Cut, number> = {
  handles: 0.25,
  hashtags: 0.25,
  negations: 0.5,
  clitics: 0.5,
  hyphens: 0.9,
};
const SAMPLE = 3000;

export function learnTokenStyle(documents: readonly { text: string; tokens: readonly Span[] }[]): TokenStyle {
  const sample = documents.filter((_, index) => index % Math.ceil(documents.length / SAMPLE) === 0);
  return (Object.keys(CUTS) as Cut[]).filter((name) => {
    let seen = 0;
    let cut = 0;
    for (const { text, tokens } of sample) {
      let t = 0;
      for (const { index, 0: piece } of text.matchAll(CUTS[name])) {
        while (t < tokens.length && tokens[t].start < index) t++;
        seen++;
        if (tokens[t]?.start === index && tokens[t].end === index + piece.length) cut++;
      }
    }
    return cut > LEAST_SHARE[name] * seen;
  });
}

export function applyTokenStyle(style: TokenStyle, text: string, tokens: Span[]): Span[] {
  const pieces: Span[] = [];
  for (const name of style) {
    if (name === "posts") continue;
    for (const { index, 0: piece } of text.matchAll(CUTS[name]))
      pieces.push({ start: index, end: index + piece.length });
  }
  return splitTokens(style.includes("posts") ? postTokens(text, tokens) : tokens, pieces);
}

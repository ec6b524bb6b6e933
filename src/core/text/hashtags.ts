import type { Span } from "../document.ts";
import { lazy } from "../util/lazy.ts";
import { type Segmenter, type SegmenterData, segmenterOf } from "./segmenter.ts";

export function isHashtag(text: string, { start, end }: Span): boolean {
  const sign = text.charCodeAt(start);
  if ((sign !== 0x23 && sign !== 0xff03) || end === start + 1 || start + 1 === text.length) return false;
  return ((text.charCodeAt(start + 1) | 32) - 97) >>> 0 < 26 || /^[\p{L}\p{N}_]/u.test(text.slice(start + 1, end));
}

/** Cuts hashtags and handles into words. Without a segmenter it goes by case, digits and underscores alone. */
export class HashtagSplitter {
  private readonly segmenter: () => Segmenter;

  constructor(segmenter?: SegmenterData) {
    this.segmenter = lazy(() => segmenterOf(segmenter));
  }

  /** The tokens, with each hashtag replaced by its `#` and its words. */
  split(text: string, tokens: Span[]): Span[] {
    if (!text.includes("#") && !text.includes("＃")) return tokens;
    const split: Span[] = [];
    for (let at = 0; at < tokens.length; at++) {
      const token = tokens[at];
      if (isHashtag(text, token)) {
        split.push({ start: token.start, end: token.start + 1 });
        this.segmenter().addWords(text, token, split);
      } else split.push(token);
    }
    return split;
  }

  /** The words of a hashtag or handle. */
  wordsAfterSign(text: string, token: Span): Span[] {
    const words: Span[] = [];
    this.segmenter().addWords(text, token, words);
    return words;
  }
}

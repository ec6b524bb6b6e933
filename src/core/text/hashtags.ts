import type { Span } from "../document.ts";
import { type SegmenterData, segment } from "./segmenter.ts";

/** Runs that their writer set apart by case, digits or underscores: `NYC|Marathon|2016`, `McDonald`, `iPhone`. */
const RUN =
  /\p{N}+(?:(?:st|nd|rd|th)(?!\p{Ll}))?|(?:\p{Lu}\p{M}*)+(?:s(?!\p{Ll})|(?![\p{Ll}\p{M}]))|(?:Mc(?=\p{Lu})|^i(?=P))?\p{Lu}?[\p{Ll}\p{M}]+|[\p{L}\p{M}\u200c\u200d]+/gu;

/** Longer tags are cut by case alone, which keeps the time linear. */
const LONGEST_SEGMENTED = 100;
const CACHED_TAGS = 50_000;

export function isHashtag(text: string, { start, end }: Span): boolean {
  return (text[start] === "#" || text[start] === "＃") && /^[\p{L}\p{N}_]/u.test(text.slice(start + 1, end));
}

/** Cuts hashtags and handles into words. Without a segmenter it goes by case, digits and underscores alone. */
export class HashtagSplitter {
  private readonly cache = new Map<string, Span[]>();

  constructor(private readonly segmenter?: SegmenterData) {}

  /** The tokens, with each hashtag replaced by its `#` and its words. */
  split(text: string, tokens: Span[]): Span[] {
    if (!text.includes("#") && !text.includes("＃")) return tokens;
    const split: Span[] = [];
    for (const token of tokens) {
      if (!isHashtag(text, token)) {
        split.push(token);
        continue;
      }
      split.push({ start: token.start, end: token.start + 1 });
      for (const word of this.wordsAfterSign(text, token)) split.push(word);
    }
    return split;
  }

  /** The words of a hashtag or handle. */
  wordsAfterSign(text: string, token: Span): Span[] {
    const offset = token.start + 1;
    const body = text.slice(offset, token.end);
    const words = this.cache.get(body) ?? this.cut(body);
    return words.map(({ start, end }) => ({ start: offset + start, end: offset + end }));
  }

  private cut(body: string): Span[] {
    const words: Span[] = [];
    const segmenter = body.length <= LONGEST_SEGMENTED ? this.segmenter : undefined;
    for (const { 0: run, index } of body.matchAll(RUN)) {
      let start = index;
      for (const length of segmenter && /^\p{L}.{3}/u.test(run) ? segment(segmenter, run) : [run.length]) {
        words.push({ start, end: index + length });
        start = index + length;
      }
    }
    if (this.cache.size >= CACHED_TAGS) this.cache.clear();
    // A long slice would keep its whole post in memory.
    if (segmenter) this.cache.set(body.length < 13 ? body : [...body].join(""), words);
    return words;
  }
}

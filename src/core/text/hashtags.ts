import type { Span } from "../document.ts";
import { remember } from "./detached.ts";
import { type SegmenterData, segment } from "./segmenter.ts";

/** Runs that their writer set apart by case, digits or underscores: `NYC|Marathon|2016`, `McDonald`, `iPhone`. */
const RUN =
  /\p{N}+(?:(?:st|nd|rd|th)(?!\p{Ll}))?|(?:\p{Lu}\p{M}*)+(?:s(?!\p{Ll})|(?![\p{Ll}\p{M}]))|(?:Mc(?=\p{Lu})|^i(?=P))?\p{Lu}?[\p{Ll}\p{M}]+|[\p{L}\p{M}\u200c\u200d]+/gu;

/** Longer tags are cut by case alone, which keeps the time linear. */
const LONGEST_SEGMENTED = 100;

export function isHashtag(text: string, { start, end }: Span): boolean {
  return (text[start] === "#" || text[start] === "＃") && /^[\p{L}\p{N}_]/u.test(text.slice(start + 1, end));
}

/** Cuts hashtags and handles into words. Without a segmenter it goes by case, digits and underscores alone. */
export class HashtagSplitter {
  private readonly tags = new Map<string, Span[]>();
  private readonly runs = new Map<string, number[]>();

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
    const words = this.tags.get(body) ?? this.cut(body);
    return words.map(({ start, end }) => ({ start: offset + start, end: offset + end }));
  }

  private cut(body: string): Span[] {
    const words: Span[] = [];
    const isSegmented = body.length <= LONGEST_SEGMENTED;
    for (let match = RUN.exec(body); match; match = RUN.exec(body)) {
      const { 0: run, index } = match;
      let start = index;
      for (const length of isSegmented ? this.endsIn(run) : [run.length]) {
        words.push({ start, end: index + length });
        start = index + length;
      }
    }
    return this.segmenter && isSegmented ? remember(this.tags, body, words) : words;
  }

  /** The index after each word of a run. Tags that are new are mostly made of runs that are not. */
  private endsIn(run: string): number[] {
    if (!this.segmenter || !/^\p{L}.{3}/u.test(run)) return [run.length];
    return this.runs.get(run) ?? remember(this.runs, run, segment(this.segmenter, run));
  }
}

import type { Span } from "../document.ts";
import { byCategory, L, Ll, Lu, M, N } from "./categories.ts";
import { remember } from "./detached.ts";
import { type SegmenterData, segment } from "./segmenter.ts";

/** Runs that their writer set apart by case, digits or underscores: `NYC|Marathon|2016`, `McDonald`, `iPhone`. */
const RUN = new RegExp(
  [
    `[${N}]+(?:(?:st|nd|rd|th)(?![${Ll}]))?`,
    `(?:[${Lu}][${M}]*)+(?:s(?![${Ll}])|(?![${Ll}${M}]))`,
    `(?:Mc(?=[${Lu}])|^i(?=P))?[${Lu}]?[${Ll}${M}]+`,
    `[${L}${M}\u200c\u200d]+`,
  ].join("|"),
  "gu",
);
const OPENS_TAG = new RegExp(`^[${L}${N}_]`, "u");
const SEGMENTABLE = new RegExp(`^[${L}].{3}`, "u");

/** Longer tags are cut by case alone, which keeps the time linear. */
const LONGEST_SEGMENTED = 100;

export function isHashtag(text: string, { start, end }: Span): boolean {
  const sign = text.charCodeAt(start);
  return (
    (sign === 0x23 || sign === 0xff03) && OPENS_TAG.test(byCategory(text.slice(start + 1, Math.min(end, start + 3))))
  );
}

/** Cuts hashtags and handles into words. Without a segmenter it goes by case, digits and underscores alone. */
export class HashtagSplitter {
  /** The start and end of each word of a tag's body, in turn. */
  private readonly tags = new Map<string, number[]>();
  private readonly runs = new Map<string, number[]>();

  constructor(private readonly segmenter?: SegmenterData) {}

  /** The tokens, with each hashtag replaced by its `#` and its words. */
  split(text: string, tokens: Span[]): Span[] {
    if (!text.includes("#") && !text.includes("＃")) return tokens;
    const split: Span[] = [];
    for (let at = 0; at < tokens.length; at++) {
      const token = tokens[at];
      if (isHashtag(text, token)) {
        split.push({ start: token.start, end: token.start + 1 });
        this.wordsAfterSign(text, token, split);
      } else split.push(token);
    }
    return split;
  }

  /** The words of a hashtag or handle, added to `words`. */
  wordsAfterSign(text: string, token: Span, words: Span[] = []): Span[] {
    const offset = token.start + 1;
    const body = text.slice(offset, token.end);
    const edges = this.tags.get(body) ?? this.cut(body);
    for (let at = 0; at < edges.length; at += 2) words.push({ start: offset + edges[at], end: offset + edges[at + 1] });
    return words;
  }

  private cut(body: string): number[] {
    const edges: number[] = [];
    const segmenter = body.length <= LONGEST_SEGMENTED ? this.segmenter : undefined;
    const categories = byCategory(body);
    for (let match = RUN.exec(categories); match; match = RUN.exec(categories)) {
      const { index } = match;
      const end = RUN.lastIndex;
      edges.push(index);
      if (segmenter && SEGMENTABLE.test(match[0])) {
        // Tags that are new are mostly made of runs that are not.
        const run = body.slice(index, end);
        const ends = this.runs.get(run) ?? remember(this.runs, run, segment(segmenter, run));
        for (let word = 0; word < ends.length - 1; word++) edges.push(index + ends[word], index + ends[word]);
      }
      edges.push(end);
    }
    return segmenter ? remember(this.tags, body, edges) : edges;
  }
}

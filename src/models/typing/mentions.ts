import { firstEndingAfter, type Span, type TokenizedDocument } from "../../core/document.ts";
import type { Model } from "../../core/model/model.ts";
import type { HashtagSplitter } from "../../core/text/hashtags.ts";
import { tokenize } from "../../core/text/tokenize.ts";
import { kindOf } from "../../core/text/words.ts";
import { firstWhere } from "../../core/util/search.ts";
import { addScaled } from "../../vectors/arithmetic.ts";
import type { Embedding } from "../../vectors/vectors.ts";
import { piecesOf, withoutSign } from "../../vectors/vocabulary.ts";

/** A span to be typed, with what features read about it. */
export interface Mention extends Span {
  post: ReadPost;
  text: string;
  /** The tokens that it touches; `last` is less than `first` if it touches none. */
  first: number;
  last: number;
  /** Without signs, and cut into pieces if the recipe says so. */
  words: string[];
  /** The sum of its known words' vectors: zero if it has none. */
  vector: Float32Array;
  /** A transformer's vector for it, once encode-mentions.ts has added one. */
  encoded?: Float32Array;
}

/** The sum of some words' vectors. */
export type WordSum = (words: readonly string[]) => Float32Array;

export interface ReadPost extends TokenizedDocument {
  /** For each token. Empty without a part-of-speech helper. */
  partsOfSpeech: string[];
  /** The words of a token. */
  wordsAt(token: number): string[];
}

const hasLetterOrDigit = (word: string): boolean => /[\p{L}\p{N}]/u.test(word);

/** Turns a post's spans into mentions. */
export class MentionReader {
  constructor(
    private readonly embedding: Embedding | undefined,
    private readonly splitter?: HashtagSplitter,
    private readonly helper?: Model,
  ) {}

  readonly sum: WordSum = (words) => {
    const sum = new Float32Array(this.embedding?.dimensions ?? 0);
    for (const word of words) {
      const vector = this.embedding?.get(word);
      if (vector) addScaled(sum, vector);
    }
    return sum;
  };

  read(document: TokenizedDocument, spans: readonly Span[]): Mention[] {
    if (spans.length === 0) return [];
    const { text, tokens } = document;
    const cache: string[][] = [];
    const post: ReadPost = {
      text,
      tokens,
      partsOfSpeech: this.partsOfSpeech({ text, tokens }),
      wordsAt: (token) => {
        cache[token] ??= this.wordsOf(text.slice(tokens[token].start, tokens[token].end));
        return cache[token];
      },
    };
    return spans.map(({ start, end }) => {
      const own = text.slice(start, end);
      const words = tokenize(own).flatMap((token) => this.wordsOf(own.slice(token.start, token.end)));
      const first = firstEndingAfter(tokens, start);
      const last = firstWhere(tokens.length, (token) => tokens[token].start >= end) - 1;
      return { post, text: own, start, end, first, last, words, vector: this.sum(words) };
    });
  }

  private wordsOf(token: string): string[] {
    const word = withoutSign(token);
    if (!hasLetterOrDigit(word) || kindOf(token) === "url") return [];
    if (!this.splitter) return [word];
    const isKnown = this.embedding?.get(word) !== undefined;
    if (isKnown && word === token && !/\p{Ll}\p{Lu}/u.test(word)) return [word];
    const pieces = piecesOf(word, this.splitter);
    return isKnown && pieces.length !== 1 ? [word, ...pieces] : pieces;
  }

  private partsOfSpeech(document: TokenizedDocument): string[] {
    const tagged = this.helper?.find?.(document);
    if (!tagged) return [];
    return document.tokens.map(({ start }) => tagged[firstEndingAfter(tagged, start)]?.label ?? "");
  }
}

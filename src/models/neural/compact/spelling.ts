// What a network sees of any token, known or not: hashed rows for its shape, affixes and letter trigrams, which
// kernels/spelling.ts picks. Stored models depend on these hashes, so they must never change.
import { Characters } from "../../../core/text/characters.ts";
import type { HashtagSplitter } from "../../../core/text/hashtags.ts";
import { fold, kindOf, type WordKind } from "../../../core/text/words.ts";
import type { Heap } from "../../../core/wasm/heap.ts";
import type { Kernels } from "../../../core/wasm/kernels.ts";
import { bodyOf, FOUND, type Keys, LONGEST_WORD, type Lookup, lookUp } from "./keys.ts";

/** These two are as in kernels/spelling.ts. */
export const SPELLING_BUCKETS = 24_576;
const KINDS: WordKind[] = ["word", "url", "handle", "hashtag", "number", "emoji", "punctuation"];
const MOST_TERMS = 4 * LONGEST_WORD;

export interface Spelling extends Lookup {
  /** Folded. */
  word: string;
  kind: WordKind;
  /** In lower case, without a sign. Empty for a URL, whose letters say nothing. */
  body: string;
}

/** What every handle reads as, in a model for which none is an entity. */
export const ANY_HANDLE = "@user";

export const isHandle = (token: string): boolean => token[0] === "@" && token.length > 1;

/** `splitter` finds the words in a hashtag or handle that is written in one case. */
export function spellingOf(token: string, keys: Keys, splitter?: HashtagSplitter): Spelling {
  const word = fold(token.slice(0, LONGEST_WORD)).slice(0, LONGEST_WORD);
  const kind = kindOf(word);
  if (kind === "url") return { hashes: [], found: FOUND.not, word, kind, body: "" };
  const written = bodyOf(word);
  const body = written.toLowerCase();
  const piecesOf =
    written !== word && word !== ANY_HANDLE && splitter
      ? () =>
          splitter.wordsAfterSign(word, { start: 0, end: word.length }).map(({ start, end }) => word.slice(start, end))
      : undefined;
  const { hashes, found } = lookUp(written, keys, body, piecesOf);
  return { hashes, found, word, kind, body };
}

/** A list of rows and their weights, as kernels take it. */
export class Terms {
  readonly address: number;
  /** The address after the last term. */
  private end: number;
  private readonly kernels: Kernels;
  private readonly word: Characters;
  private readonly body: Characters;

  constructor(heap: Heap) {
    this.kernels = heap.kernels;
    this.address = heap.integers(2 * MOST_TERMS).address;
    this.end = this.address;
    this.word = new Characters(heap);
    this.body = new Characters(heap);
  }

  get count(): number {
    return (this.end - this.address) >> 3;
  }

  add(row: number, weight: number): void {
    this.end = this.kernels.addTerm(this.end, row, weight);
  }

  /** Starts the list with a token's spelling features. */
  spell({ word, kind, body }: Spelling, found: number): this {
    this.end = this.kernels.spellWord(
      this.address,
      this.word.load(word),
      word.length,
      KINDS.indexOf(kind),
      word.length - bodyOf(word).length,
      Number(word === ANY_HANDLE),
      this.body.load(body),
      body.length,
      found,
    );
    return this;
  }

  /** The same for a word of ASCII letters, from the cells of the word and of its lower case. */
  spellPlain(word: number, lower: number, length: number, found: number): void {
    this.end = this.kernels.spellWord(this.address, word, length, 0, 0, 0, lower, length, found);
  }

  addLetters(hash: number, weight: number): void {
    this.end = this.kernels.spellLetters(this.end, hash, weight);
  }
}

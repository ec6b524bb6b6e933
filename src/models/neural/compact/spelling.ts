// What a network sees of any token, known or not: hashed rows for its shape, affixes and letter trigrams.
// Stored models depend on these hashes, so they must never change.
import type { HashtagSplitter } from "../../../core/text/hashtags.ts";
import { fold, kindOf, shapeOf } from "../../../core/text/words.ts";
import { hashString, mix } from "../../../core/util/hash.ts";
import type { Block, Heap } from "../../../core/wasm/heap.ts";
import { bodyOf, FOUND, type Keys, LONGEST_WORD, type Lookup, lookUp } from "./keys.ts";

export const SPELLING_BUCKETS = 24_576;
/** Shapes are few and common, so they have buckets of their own, which no affix shares. */
const SHAPE_BUCKETS = 2048;
const MOST_TERMS = 4 * LONGEST_WORD;
const AFFIX_WEIGHT = 0.5;
const EDGE = 1;

export interface Spelling extends Lookup {
  /** In lower case. Empty for a URL, whose letters say nothing. */
  body: string;
  /** Hashes of its kind with its use of capitals, and of its shape; for a hashtag or handle, also without the sign. */
  forms: { style: number; shape: number }[];
}

const ASCII_SHAPES = shapeOf(String.fromCharCode(...Array(128).keys()));

/** The hash of the first eight characters of a word's shape, with runs cut down to two. */
function shapeHash(word: string): number {
  const shape = /^[ -~]*$/.test(word) ? undefined : shapeOf(word);
  let hash = 0;
  for (let at = 0, taken = 0, last = 0, run = 0; at < (shape ?? word).length && taken < 8; at++) {
    const unit = shape ? shape.charCodeAt(at) : ASCII_SHAPES.charCodeAt(word.charCodeAt(at));
    run = unit === last ? run + 1 : 1;
    last = unit;
    if (run > 2) continue;
    hash = mix(hash, unit);
    taken++;
  }
  return hash;
}

/** What every handle reads as, in a model for which none is an entity. */
export const ANY_HANDLE = "@user";

export const isHandle = (token: string): boolean => token[0] === "@" && token.length > 1;

/** `splitter` finds the words in a hashtag or handle that is written in one case. */
export function spellingOf(token: string, keys: Keys, splitter?: HashtagSplitter): Spelling {
  const word = fold(token.slice(0, LONGEST_WORD)).slice(0, LONGEST_WORD);
  const kind = kindOf(word);
  if (kind === "url") return { hashes: [], found: FOUND.not, body: "", forms: [{ style: 0, shape: 0 }] };
  const written = bodyOf(word);
  const body = written.toLowerCase();
  const capitals = written === body ? 0 : written === written.toUpperCase() ? 1 : written[0] === body[0] ? 2 : 3;
  const forms = [{ style: hashString(kind, capitals), shape: kind === "emoji" ? 1 : shapeHash(word) }];
  const isSigned = written !== word && word !== ANY_HANDLE;
  if (isSigned) forms.push({ style: hashString("word", capitals), shape: shapeHash(written) });
  const piecesOf =
    isSigned && splitter
      ? () =>
          splitter.wordsAfterSign(word, { start: 0, end: word.length }).map(({ start, end }) => word.slice(start, end))
      : undefined;
  const { hashes, found } = lookUp(written, keys, piecesOf);
  return { hashes, found, body, forms };
}

/** A list of rows and their weights, as kernels take it. */
export class Terms {
  count = 0;
  private readonly indices: Block<Int32Array>;
  private weights: Float32Array;

  constructor(heap: Heap) {
    this.indices = heap.integers(2 * MOST_TERMS);
    this.weights = new Float32Array(0);
  }

  get address(): number {
    return this.indices.address;
  }

  clear(): this {
    const { buffer, byteOffset, length } = this.indices.view;
    if (this.weights.length === 0) this.weights = new Float32Array(buffer, byteOffset, length);
    this.count = 0;
    return this;
  }

  add(row: number, weight: number): void {
    this.indices.view[2 * this.count] = row;
    this.weights[2 * this.count++ + 1] = weight;
  }

  /** Starts the list with a token's spelling features. */
  spell({ body, forms }: Spelling, found: number): this {
    const { length } = body;
    this.clear();
    for (const { style, shape } of forms) {
      this.add((mix(style, found) >>> 0) % SHAPE_BUCKETS, 1);
      this.add((mix(style, 8 + Math.min(length, 12)) >>> 0) % SHAPE_BUCKETS, AFFIX_WEIGHT);
      this.add((shape >>> 0) % SHAPE_BUCKETS, 1);
    }

    let [prefix, suffix] = [1, 2];
    for (let size = 1; size <= Math.min(length, 4); size++) {
      prefix = mix(prefix, body.charCodeAt(size - 1));
      suffix = mix(suffix, body.charCodeAt(length - size));
      if (size > 2) this.addLetters(prefix, AFFIX_WEIGHT);
      this.addLetters(suffix, AFFIX_WEIGHT);
    }
    // Case decides much about a short word: US, us; Will, will.
    if (length <= 4) this.addLetters(mix(suffix, forms[forms.length - 1].style), AFFIX_WEIGHT);

    const weight = 1 / Math.sqrt(length);
    for (let at = 0; at < length - 1; at++) {
      const before = at > 0 ? body.charCodeAt(at - 1) : EDGE;
      this.addLetters(mix(mix(before, body.charCodeAt(at) << 8), body.charCodeAt(at + 1)), weight);
    }
    return this;
  }

  addLetters(hash: number, weight: number): void {
    this.add(SHAPE_BUCKETS + ((hash >>> 0) % (SPELLING_BUCKETS - SHAPE_BUCKETS)), weight);
  }
}

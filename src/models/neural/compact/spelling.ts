// What a network sees of any token, known or not: hashed rows for its shape, affixes and letter trigrams, which
// kernels/spelling.ts picks. Stored models depend on these hashes, so they must never change.
import type { HashtagSplitter } from "../../../core/text/hashtags.ts";
import { fold, kindOf, shapeOf, type WordKind } from "../../../core/text/words.ts";
import { hashString, mix } from "../../../core/util/hash.ts";
import type { Block, Heap } from "../../../core/wasm/heap.ts";
import type { Kernels } from "../../../core/wasm/kernels.ts";
import { bodyOf, FOUND, type Keys, LONGEST_WORD, type Lookup, lookUp } from "./keys.ts";

/** As in kernels/spelling.ts. */
export const SPELLING_BUCKETS = 24_576;
/** Lower case can be twice as long. */
const LONGEST_BODY = 2 * LONGEST_WORD;
const MOST_TERMS = 4 * LONGEST_WORD;

/** Hashes of a word's kind with its use of capitals, and of its shape. */
interface Form {
  style: number;
  shape: number;
}

export interface Spelling extends Lookup, Form {
  /** In lower case. Empty for a URL, whose letters say nothing. */
  body: string;
  /** The form of a hashtag or handle without its sign. */
  bare?: Form;
}

const ASCII_SHAPES = Uint8Array.from(shapeOf(String.fromCharCode(...Array(128).keys())), (unit) => unit.charCodeAt(0));

/** The hash of the first eight characters of a word's shape, with runs cut down to two. */
function shapeHash(word: string, isShape = false): number {
  let hash = 0;
  for (let at = 0, taken = 0, last = 0, run = 0; at < word.length && taken < 8; at++) {
    let unit = word.charCodeAt(at);
    if (!isShape) {
      if (unit > 127) return shapeHash(shapeOf(word), true);
      unit = ASCII_SHAPES[unit];
    }
    run = unit === last ? run + 1 : 1;
    last = unit;
    if (run > 2) continue;
    hash = mix(hash, unit);
    taken++;
  }
  return hash;
}

const WORD_STYLES = [0, 1, 2, 3].map((capitals) => hashString("word", capitals));

const styleOf = (kind: WordKind, capitals: number): number =>
  kind === "word" ? WORD_STYLES[capitals] : hashString(kind, capitals);

/** None, all, only after the first letter, or the first letter and perhaps others. */
function capitalsOf(written: string, lower: string): number {
  if (written === lower) return 0;
  // Most capitalised words end in a small letter, and need not be put in upper case.
  const endsSmall = (written.charCodeAt(written.length - 1) - 97) >>> 0 < 26;
  if (!endsSmall && written === written.toUpperCase()) return 1;
  return written.charCodeAt(0) === lower.charCodeAt(0) ? 2 : 3;
}

/** What every handle reads as, in a model for which none is an entity. */
export const ANY_HANDLE = "@user";

export const isHandle = (token: string): boolean => token[0] === "@" && token.length > 1;

const cut = (word: string): string => (word.length > LONGEST_WORD ? word.slice(0, LONGEST_WORD) : word);

/** `splitter` finds the words in a hashtag or handle that is written in one case. */
export function spellingOf(token: string, keys: Keys, splitter?: HashtagSplitter): Spelling {
  const word = cut(fold(cut(token)));
  const kind = kindOf(word);
  if (kind === "url") return { hashes: [], found: FOUND.not, body: "", style: 0, shape: 0, bare: undefined };
  const written = bodyOf(word);
  const body = written.toLowerCase();
  const capitals = capitalsOf(written, body);
  const isSigned = written.length < word.length && word !== ANY_HANDLE;
  const { hashes, found } = lookUp(written, keys, body, isSigned && splitter ? wordsOfTag(word, splitter) : undefined);
  const bare = isSigned ? { style: styleOf("word", capitals), shape: shapeHash(written) } : undefined;
  return { hashes, found, body, style: styleOf(kind, capitals), shape: kind === "emoji" ? 1 : shapeHash(word), bare };
}

const wordsOfTag = (tag: string, splitter: HashtagSplitter) => (): string[] =>
  splitter.wordsAfterSign(tag, { start: 0, end: tag.length }).map(({ start, end }) => tag.slice(start, end));

/** A list of rows and their weights, as kernels take it. */
export class Terms {
  readonly address: number;
  /** The address after the last term. */
  private end: number;
  private readonly kernels: Kernels;
  private readonly units: Block<Uint16Array>;

  constructor(heap: Heap) {
    this.kernels = heap.kernels;
    this.address = heap.integers(2 * MOST_TERMS).address;
    this.end = this.address;
    this.units = heap.allocate<Uint16Array>(Uint16Array, LONGEST_BODY);
  }

  get count(): number {
    return (this.end - this.address) >> 3;
  }

  add(row: number, weight: number): void {
    this.end = this.kernels.addTerm(this.end, row, weight);
  }

  /** Starts the list with a token's spelling features. */
  spell({ body, style, shape, bare }: Spelling, found: number): this {
    const { kernels, units } = this;
    const { length } = body;
    const { view } = units;
    for (let at = 0; at < length; at++) view[at] = body.charCodeAt(at);
    let end = kernels.spellForm(this.address, style, shape, length, found);
    if (bare) end = kernels.spellForm(end, bare.style, bare.shape, length, found);
    this.end = kernels.spellBody(end, units.address, length, bare ? bare.style : style);
    return this;
  }

  addLetters(hash: number, weight: number): void {
    this.end = this.kernels.spellLetters(this.end, hash, weight);
  }
}

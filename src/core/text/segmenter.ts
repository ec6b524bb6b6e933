// Word frequencies, with which kernels/hashtags.ts finds the words in a run of letters (`prayforparis`).
import type { Span } from "../document.ts";
import { hashString } from "../util/hash.ts";
import { HashDirectory } from "../util/hash-directory.ts";
import { lazy } from "../util/lazy.ts";
import { type Block, Heap } from "../wasm/heap.ts";
import { Characters } from "./characters.ts";
import { remember } from "./detached.ts";
import { tokenize } from "./tokenize.ts";
import { fold, withoutAccents } from "./words.ts";

/** Words are kept as sorted hashes, each with its cost: -ln(probability), in tenths. */
export interface SegmenterData {
  hashes: Int32Array;
  costs: Uint8Array;
}

const LEAST_COUNT = 2;
const COMMON_COST = 122;
/** As in kernels/hashtags.ts. */
const LONGEST_WORD = 20;
/** Longer tags are cut by case alone, which keeps the time linear. */
const LONGEST_SEGMENTED = 100;
const LETTERS = /^[\p{L}\p{M}]+$/u;

function keyOf(word: string): number {
  return hashString(withoutAccents(word).toLowerCase());
}

/** Counts the words of posts, outside their hashtags and handles, and the words of `names`, which posts may lack. */
export function learnSegmenter(texts: Iterable<string>, names: Iterable<string> = []): SegmenterData {
  const written = new Map<string, number>();
  const count = (text: string): void => {
    for (const { start, end } of tokenize(text)) {
      const word = text.slice(start, end);
      written.set(word, (written.get(word) ?? 0) + 1);
    }
  };
  for (const text of texts) count(text);
  for (const name of names) count(name);
  return segmenterOfCounts(written);
}

/** From words, each with how often it occurs. */
export function segmenterOfCounts(written: Iterable<[word: string, times: number]>): SegmenterData {
  const counts = new Map<number, number>();
  let total = 0;
  for (const [token, times] of written) {
    const word = fold(token).replace("'", "");
    if (word.length > LONGEST_WORD || !LETTERS.test(word)) continue;
    const key = keyOf(word);
    counts.set(key, (counts.get(key) ?? 0) + times);
    total += times;
  }
  const kept = [...counts].filter(([, times]) => times >= LEAST_COUNT).sort(([a], [b]) => a - b);
  return {
    hashes: Int32Array.from(kept, ([hash]) => hash),
    costs: Uint8Array.from(kept, ([, times]) => Math.min(255, Math.round(10 * Math.log(total / times)))),
  };
}

export const BYTES_PER_WORD = 5;

/** The segmenter without its rarest words, if it takes more than `bytes`. */
export function commonest({ hashes, costs }: SegmenterData, bytes: number): SegmenterData {
  const limit = costs.toSorted()[Math.floor(bytes / BYTES_PER_WORD)] ?? Number.POSITIVE_INFINITY;
  return { hashes: hashes.filter((_, at) => costs[at] < limit), costs: costs.filter((cost) => cost < limit) };
}

/** Word frequencies, or none, in a heap of their own. */
export class Segmenter {
  private readonly heap = new Heap();
  private readonly characters = new Characters(this.heap);
  private readonly keys = this.heap.integers(LONGEST_SEGMENTED * LONGEST_WORD);
  private edges: Block<Int32Array> = this.heap.integers(2 * LONGEST_SEGMENTED);
  /** What kernels take as `segmenter`. */
  private readonly address: number = 0;
  /** The edges of the words of tags outside ASCII, whose keys are slow to make. */
  private readonly known = new Map<string, Int32Array>();

  constructor(data?: SegmenterData) {
    if (!data) return;
    const { heap } = this;
    const parts = [
      new HashDirectory(data.hashes, heap),
      heap.copy(data.costs),
      heap.integers(2 * LONGEST_SEGMENTED + 2),
    ];
    this.address = heap.copy(Int32Array.from(parts, ({ address }) => address)).address;
  }

  costOf(word: string): number {
    return this.heap.kernels.wordCost(this.address, keyOf(word), word.length);
  }

  /** Adds to `words` those of a hashtag or handle. */
  addWords(text: string, token: Span, words: Span[]): void {
    const start = Math.max(token.start, 0) + 1;
    const end = Math.min(token.end, text.length);
    if (!(start < end)) return;
    const segmenter = end - start <= LONGEST_SEGMENTED ? this.address : 0;
    this.edges = this.heap.atLeast(this.edges, 2 * (end - start));
    const cells = this.characters.load(text, start, end);
    let count = this.heap.kernels.splitTag(cells, end - start, segmenter, 0, this.edges.address);
    let edges = this.edges.view;
    if (count < 0) {
      edges = this.edgesByKeys(text.slice(start, end), cells);
      count = edges.length / 2;
    }
    for (let at = 0; at < 2 * count; at += 2) words.push({ start: start + edges[at], end: start + edges[at + 1] });
  }

  private edgesByKeys(body: string, cells: number): Int32Array {
    const known = this.known.get(body);
    if (known) return known;
    const { keys, edges } = this;
    for (let start = 0; start < body.length; start++) {
      for (let size = 1; size <= Math.min(body.length - start, LONGEST_WORD); size++) {
        keys.view[start * LONGEST_WORD + size - 1] = keyOf(body.slice(start, start + size));
      }
    }
    const count = this.heap.kernels.splitTag(cells, body.length, this.address, keys.address, edges.address);
    return remember(this.known, body, edges.view.slice(0, 2 * count));
  }
}

const opened = new WeakMap<SegmenterData, Segmenter>();
const byCaseAlone = lazy(() => new Segmenter());

/** Made at the first call for each model. */
export function segmenterOf(data?: SegmenterData): Segmenter {
  if (!data) return byCaseAlone();
  if (!opened.has(data)) opened.set(data, new Segmenter(data));
  return opened.get(data) as Segmenter;
}

/** Whether a lower-case word is more frequent than about one in 200,000. */
export function isCommon(data: SegmenterData, word: string): boolean {
  return segmenterOf(data).costOf(word) <= COMMON_COST;
}

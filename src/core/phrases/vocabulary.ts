import type { TokenizedDocument } from "../document.ts";
import { WordCache } from "../text/word-cache.ts";
import { fold } from "../text/words.ts";
import { hashString } from "../util/hash.ts";
import { matchForm } from "./phrase-index.ts";

/** The value of everything beyond the ends of a post. */
export const EDGE = "<edge>";
export const EDGE_HASH = hashString(EDGE);
/** The slot of the word beyond the ends of a post. */
export const EDGE_SLOT = 0;

/** Turns a word, or another view's value, into a value. Undefined gives no feature. */
export type View = (value: string) => string | undefined;

/** Is told of each word that takes a slot, and can ask for its match form. */
export type Listener = (slot: number, form: () => string) => void;

/** A cache of words, as a matcher of phrases uses it. */
export interface WordSlots {
  listen(listener: Listener): void;
  slotsOf(sentence: { document: TokenizedDocument }): Int32Array;
}

/**
 * The distinct words that a model has met lately, each in a slot from 1 on. A recipe's steps share one, so that a word
 * is looked up once for each post, and each view of it is worked out once.
 */
export class Vocabulary implements WordSlots {
  /** [slots × views] the hash of each view of each word; 0 for no value. */
  hashes = new Int32Array(0);
  /** In the order in which to apply them. Each reads the value of `parent`, or the folded word if that is -1. */
  private readonly views: { name: string; view: View; parent: number }[] = [];
  private readonly values: (string | undefined)[] = [];
  private readonly listeners: Listener[] = [];
  /** Discarded when a view or listener is added, so that it too sees every word. */
  private cache?: WordCache;
  private latest?: object;
  private slots: Int32Array = new Int32Array(0);

  constructor(private capacity = 2 ** 16) {}

  get viewCount(): number {
    return this.views.length;
  }

  /** The column of `hashes` for a view. Views with the same name and parent share one. */
  column(name: string, view: View, parent: number): number {
    const known = this.views.findIndex((other) => other.name === name && other.parent === parent);
    if (known >= 0) return known;
    this.cache = undefined;
    return this.views.push({ name, view, parent }) - 1;
  }

  /** `capacity` is the most words that the listener has room for. Only a single post with more words exceeds it. */
  listen(listener: Listener, capacity = this.capacity): void {
    this.listeners.push(listener);
    this.capacity = Math.min(this.capacity, capacity);
    this.cache = undefined;
  }

  /** The slot of each token. The array may be longer than the tokens, and is reused for the next sentence. */
  slotsOf(sentence: { document: TokenizedDocument }): Int32Array {
    if (this.cache && sentence === this.latest) return this.slots;
    if (!this.cache) {
      this.cache = new WordCache(this.capacity, (word, slot) => this.learn(word, slot + 1));
      this.hashes = new Int32Array(1024 * this.viewCount).fill(EDGE_HASH, 0, this.viewCount);
    }
    const { text, tokens } = sentence.document;
    this.latest = sentence;
    this.slots = this.cache.slotsOf(text, tokens);
    for (let t = 0; t < tokens.length; t++) this.slots[t]++;
    return this.slots;
  }

  /** The value of every view. The array is reused by the next call. */
  valuesOf(word: string): (string | undefined)[] {
    const { views, values } = this;
    const folded = fold(word);
    for (let index = 0; index < views.length; index++) {
      const { view, parent } = views[index];
      const input = parent < 0 ? folded : values[parent];
      values[index] = input === undefined ? undefined : view(input);
    }
    return values;
  }

  private learn(word: string, slot: number): void {
    const values = this.valuesOf(word);
    const first = slot * values.length;
    if (first + values.length > this.hashes.length) {
      const larger = new Int32Array(2 * this.hashes.length);
      larger.set(this.hashes);
      this.hashes = larger;
    }
    const { hashes, views } = this;
    for (let view = 0; view < values.length; view++) {
      const value = values[view];
      const { parent } = views[view];
      if (parent >= 0 && value === values[parent]) hashes[first + view] = hashes[first + parent];
      else hashes[first + view] = value === undefined ? 0 : hashString(value);
    }
    let known: string | undefined;
    const form = (): string => {
      known ??= matchForm(word);
      return known;
    };
    for (const listener of this.listeners) listener(slot, form);
  }
}

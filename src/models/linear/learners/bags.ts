import { EDGE_SLOT, Vocabulary } from "../../../core/phrases/vocabulary.ts";
import { IntegerList } from "../../../core/util/integer-list.ts";
import { Extractor } from "../features/extractor.ts";
import type { Reading, Sentence } from "../features/sentence.ts";
import type { Template } from "../features/template.ts";

/** Numbers attribute keys from 0 in order of first sight. */
export class AttributeIndex {
  readonly keys = new IntegerList();
  /** Open addressing; an entry is a key and its number + 1. */
  private table = new Int32Array(2 ** 12);

  /** -1 for a key that is not in the index. */
  find(key: number): number {
    return this.table[this.entryOf(key) + 1] - 1;
  }

  intern(key: number): number {
    const entry = this.entryOf(key);
    if (this.table[entry + 1] !== 0) return this.table[entry + 1] - 1;
    this.keys.push(key);
    this.table[entry] = key;
    this.table[entry + 1] = this.keys.length;
    if (4 * this.keys.length > this.table.length) {
      this.table = new Int32Array(2 * this.table.length);
      for (let index = 0, { items } = this.keys; index < this.keys.length; index++) {
        const moved = this.entryOf(items[index]);
        this.table[moved] = items[index];
        this.table[moved + 1] = index + 1;
      }
    }
    return this.keys.length - 1;
  }

  private entryOf(key: number): number {
    const { table } = this;
    let entry = (key << 1) & (table.length - 1);
    while (table[entry + 1] !== 0 && table[entry] !== key) entry = (entry + 2) & (table.length - 1);
    return entry;
  }
}

/**
 * The attributes of a corpus, in bags: one for each token, then one for each row of each group (groups.ts), such
 * as a distinct word at one offset. A token has the attributes of its own bag and of the shared bags in its window.
 */
export interface Bags {
  /** Each sentence's first token, then the number of tokens. */
  starts: Int32Array;
  /** Bag k is attributes[offsets[k] … offsets[k+1]). */
  offsets: Int32Array;
  attributes: Int32Array;
  /** For the few attributes whose value is not 1: triples of a bag, an attribute and that value. */
  scaled: number[];
  /** [tokens × reach] shared bags. */
  windows: Int32Array;
  reach: number;
  extractor: Extractor;
}

/** `numberOf` gives an attribute's number, or -1 to leave it out. */
export function collectBags(
  sentences: readonly Sentence[],
  templates: readonly Template[],
  steps: ReadonlyMap<string, Reading>,
  numberOf: (key: number) => number,
): Bags {
  const starts = new Int32Array(sentences.length + 1);
  for (const [index, { document }] of sentences.entries()) starts[index + 1] = starts[index] + document.tokens.length;
  const tokenCount = starts[sentences.length];
  // No word may be forgotten, so there is room for a sentence besides all the words of the corpus.
  const longest = sentences.reduce((most, { document }) => Math.max(most, document.tokens.length), 0);
  const extractor = new Extractor(templates, steps, new Vocabulary(tokenCount + longest), Number.POSITIVE_INFINITY);
  const { groups } = extractor;
  const reach = groups.reduce((sum, { window }) => sum + window.length, 0);

  const offsets = new IntegerList();
  const attributes = new IntegerList();
  const scaled: number[] = [];
  const open = (bag: number): void => {
    while (offsets.length <= bag) offsets.push(attributes.length);
  };
  let firstBag = 0;
  const sink = {
    add(row: number, key: number, value: number): void {
      open(firstBag + row);
      if (value === 1) attributes.push(key);
      else if (numberOf(key) >= 0) scaled.push(firstBag + row, numberOf(key), value);
    },
  };

  for (const [index, sentence] of sentences.entries()) {
    firstBag = starts[index];
    extractor.addTokenAttributes(sentence, sink);
  }
  const windows = new Int32Array(tokenCount * reach);
  let firstPlace = 0;
  firstBag = tokenCount;
  for (const group of groups) {
    const { window } = group;
    for (const [index, sentence] of sentences.entries()) {
      const slots = group.slotsOf(sentence);
      const { length } = sentence.document.tokens;
      for (let t = 0; t < length; t++) {
        for (let place = 0; place < window.length; place++) {
          const other = t + window[place];
          const slot = other >= 0 && other < length ? slots[other] : EDGE_SLOT;
          windows[(starts[index] + t) * reach + firstPlace + place] = firstBag + slot * window.length + place;
        }
      }
    }
    for (let slot = EDGE_SLOT; slot <= group.lastSlot; slot++) group.addAttributes(slot, sink);
    firstBag += (group.lastSlot + 1) * window.length;
    firstPlace += window.length;
  }
  open(firstBag);
  const bags = { starts, offsets: offsets.view, attributes: attributes.view, scaled, windows, reach, extractor };
  // In a loop of their own, the look-ups' cache misses overlap.
  for (let at = 0, { items, length } = attributes; at < length; at++) items[at] = numberOf(items[at]);
  dropNegatives(bags);
  return bags;
}

/** Takes the attributes that are numbered -1 out of the bags. */
export function dropNegatives({ offsets, attributes }: Bags): void {
  let kept = 0;
  for (let bag = 1, at = 0; bag < offsets.length; offsets[bag++] = kept)
    for (; at < offsets[bag]; at++) if (attributes[at] >= 0) attributes[kept++] = attributes[at];
}

/** Calls `visit` for every attribute of every token. */
export function forEachAttribute(bags: Bags, visit: (token: number, attribute: number, value: number) => void): void {
  const { starts, offsets, attributes, windows, reach, scaled } = bags;
  for (let token = 0; token < starts[starts.length - 1]; token++) {
    for (let place = -1; place < reach; place++) {
      const bag = place < 0 ? token : windows[token * reach + place];
      for (let at = offsets[bag]; at < offsets[bag + 1]; at++) visit(token, attributes[at], 1);
    }
  }
  for (let at = 0; at < scaled.length; at += 3) visit(scaled[at], scaled[at + 1], scaled[at + 2]);
}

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
      for (const [index, known] of this.keys.view.entries()) {
        const moved = this.entryOf(known);
        this.table[moved] = known;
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
 * The attributes of a corpus, in bags: one for each token, then one for each distinct word at each offset of the window.
 * A token has the attributes of its own bag and of the word bags in its window.
 */
export interface Bags {
  /** Each sentence's first token, then the number of tokens. */
  starts: Int32Array;
  /** Bag k is attributes[offsets[k] … offsets[k+1]). */
  offsets: Int32Array;
  attributes: Int32Array;
  /** For the few attributes whose value is not 1: triples of a bag, an attribute and that value. */
  scaled: number[];
  /** [tokens × reach] word bags. */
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
  let lastSlot = EDGE_SLOT;
  const vocabulary = new Vocabulary(Number.POSITIVE_INFINITY);
  const extractor = new Extractor(templates, steps, vocabulary);
  vocabulary.listen((slot) => {
    lastSlot = slot;
  });
  const reach = extractor.window.length;
  const starts = new Int32Array(sentences.length + 1);
  for (const [index, { document }] of sentences.entries()) starts[index + 1] = starts[index] + document.tokens.length;
  const tokenCount = starts[sentences.length];

  const offsets = new IntegerList();
  const attributes = new IntegerList();
  const scaled: number[] = [];
  const open = (bag: number): void => {
    while (offsets.length <= bag) offsets.push(attributes.length);
  };
  let firstBag = 0;
  const sink = {
    add(row: number, key: number, value: number): void {
      const attribute = value === 0 ? -1 : numberOf(key);
      if (attribute < 0) return;
      open(firstBag + row);
      if (value === 1) attributes.push(attribute);
      else scaled.push(firstBag + row, attribute, value);
    },
  };

  const windows = new Int32Array(tokenCount * reach);
  for (const [index, sentence] of sentences.entries()) {
    firstBag = starts[index];
    extractor.writeWindows(sentence, windows.subarray(firstBag * reach));
    extractor.addTokenAttributes(sentence, sink);
  }
  firstBag = tokenCount;
  for (let slot = EDGE_SLOT; slot <= lastSlot; slot++) extractor.addWordAttributes(slot, sink);
  open(tokenCount + (lastSlot + 1) * reach);
  for (let at = 0; at < windows.length; at++) windows[at] += tokenCount;
  return { starts, offsets: offsets.view, attributes: attributes.view, scaled, windows, reach, extractor };
}

/** Calls `visit` for every attribute of every token. */
export function forEachAttribute(bags: Bags, visit: (token: number, attribute: number, value: number) => void): void {
  const { offsets, attributes, windows, reach, scaled } = bags;
  for (let token = 0; token < windows.length / reach; token++) {
    for (let place = -1; place < reach; place++) {
      const bag = place < 0 ? token : windows[token * reach + place];
      for (let at = offsets[bag]; at < offsets[bag + 1]; at++) visit(token, attributes[at], 1);
    }
  }
  for (let at = 0; at < scaled.length; at += 3) visit(scaled[at], scaled[at + 1], scaled[at + 2]);
}

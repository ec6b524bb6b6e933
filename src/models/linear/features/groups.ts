// Most templates read one thing at one offset: a word, or what an earlier step says of a token. Such templates form a
// group for each kind of thing, and their attributes are worked out once for each distinct one, which has a slot.

import { EDGE, EDGE_SLOT, type Vocabulary } from "../../../core/phrases/vocabulary.ts";
import { hashString, mix } from "../../../core/util/hash.ts";
import type { Mark, Sentence } from "./sentence.ts";

/** Takes the attributes of a token, or of a slot at one place in its group's window. */
export interface AttributeSink {
  add(row: number, key: number, value: number): void;
}

export interface GroupedTemplate {
  seed: number;
  offset: number;
  /** The views of the word that it joins, as columns of the vocabulary. */
  views: number[];
}

export abstract class Group {
  /** The offsets that its templates read. Slot s has a row for each, from s × window.length on. */
  readonly window: number[];
  /** The most slots in use besides EDGE_SLOT, unless a single post needs more. */
  readonly capacity: number;
  /** The highest slot that has been taken. */
  lastSlot = EDGE_SLOT;
  /** For a scorer: 1 for each slot whose weights it has summed. Cleared when the slot goes to another value. */
  summed = new Uint8Array(0);
  /** For each template, in the order of the window: its place there, its seed, its number of views, and those. */
  protected readonly program: Int32Array;

  constructor(templates: readonly GroupedTemplate[], mostRows: number) {
    this.window = [...new Set(templates.map(({ offset }) => offset))];
    this.capacity = Math.floor(mostRows / this.window.length);
    this.program = Int32Array.from(
      this.window.flatMap((at, place) =>
        templates.flatMap(({ seed, offset, views }) => (offset === at ? [place, seed, views.length, ...views] : [])),
      ),
    );
  }

  /** The slot of each token. The array may be longer than the tokens, and is reused for the next sentence. */
  abstract slotsOf(sentence: Sentence): Int32Array;

  /** Gives the attributes of a slot's rows, in order. */
  abstract addAttributes(slot: number, sink: AttributeSink): void;

  protected taken(slot: number): void {
    this.lastSlot = Math.max(this.lastSlot, slot);
    if (slot < this.summed.length) this.summed[slot] = 0;
  }
}

export class WordGroup extends Group {
  constructor(
    templates: readonly GroupedTemplate[],
    mostRows: number,
    private readonly vocabulary: Vocabulary,
  ) {
    super(templates, mostRows);
    vocabulary.listen((slot) => this.taken(slot), this.capacity);
  }

  slotsOf(sentence: Sentence): Int32Array {
    return this.vocabulary.slotsOf(sentence);
  }

  addAttributes(slot: number, sink: AttributeSink): void {
    const { program } = this;
    const { hashes, viewCount } = this.vocabulary;
    const firstRow = slot * this.window.length;
    templates: for (let next = 0; next < program.length; ) {
      const row = firstRow + program[next];
      let key = program[next + 1];
      let at = next + 3;
      for (next = at + program[next + 2]; at < next; at++) {
        const hash = hashes[slot * viewCount + program[at]];
        if (hash === 0) continue templates;
        key = mix(key, hash);
      }
      sink.add(row, key, 1);
    }
  }
}

/** A token's tag, or its marks. */
type LayerValue = string | readonly Mark[] | undefined;

/** The slot of a token that has no value. */
const EMPTY_SLOT = 1;

/** Marks are known by their array, so a step should give the same one for the same marks. */
export class LayerGroup extends Group {
  private readonly known = new Map<LayerValue, number>();
  private readonly values: LayerValue[];
  private slots = new Int32Array(0);

  constructor(
    templates: readonly GroupedTemplate[],
    mostRows: number,
    gives: "tags" | "marks",
    private readonly read: (sentence: Sentence) => readonly LayerValue[],
  ) {
    super(templates, mostRows);
    this.values = [gives === "tags" ? EDGE : undefined, undefined];
    this.taken(EMPTY_SLOT);
  }

  slotsOf(sentence: Sentence): Int32Array {
    const { known } = this;
    const { length } = sentence.document.tokens;
    const layer = this.read(sentence);
    if (known.size + length >= this.capacity) known.clear();
    if (length > this.slots.length) this.slots = new Int32Array(2 * length);
    const { slots } = this;
    for (let t = 0; t < length; t++) {
      const value = layer[t];
      if (value === undefined) slots[t] = EMPTY_SLOT;
      else slots[t] = t > 0 && value === layer[t - 1] ? slots[t - 1] : (known.get(value) ?? this.take(value));
    }
    return slots;
  }

  addAttributes(slot: number, sink: AttributeSink): void {
    const { program } = this;
    const value = this.values[slot] ?? [];
    const hashes = typeof value === "string" ? [hashString(value)] : value.map(({ hash }) => hash);
    for (let at = 0; at < program.length; at += 3)
      for (const hash of hashes) sink.add(slot * this.window.length + program[at], mix(program[at + 1], hash), 1);
  }

  private take(value: LayerValue): number {
    const slot = EMPTY_SLOT + 1 + this.known.size;
    this.known.set(value, slot);
    this.values[slot] = value;
    this.taken(slot);
    return slot;
  }
}

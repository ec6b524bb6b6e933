// Turns templates into attribute keys: 32-bit hashes of a template and its values. No feature string is ever built.
import type { Attribute } from "../corpus/document.ts";
import { MixtagError } from "../errors.ts";
import { WordCache } from "../text/word-cache.ts";
import { hashString, mix } from "../util/hash.ts";
import type { Reading, Sentence } from "./sentence.ts";
import { type Source, Sources } from "./sources.ts";
import { FURTHEST_OFFSET, type Template } from "./template.ts";

/** Takes the attributes of a token, or of a word at one place in the window. */
export interface AttributeSink {
  add(row: number, key: number, value: number): void;
}

/** An attribute as a person reads it. */
export interface NamedAttribute {
  name: string;
  key: number;
  value: number;
}

/** The value of everything beyond the ends of a post. */
const EDGE = "<edge>";
const EDGE_HASH = hashString(EDGE);

/** The slot of the word beyond the ends of a post. */
export const EDGE_SLOT = 0;

type PlacedSource = { source: Source; offset: number };
type Single = Extract<Source, { gives: "view" | "tags" }>;

interface Compiled {
  name: string;
  seed: number;
  /** The atoms with one value for a token: an index in `columns`, or of a word view, and an offset. */
  singles: { source: Single; column: number; offset: number }[];
  /** The one atom that may have many. */
  multiple?: PlacedSource;
}

const attributeOf = (attribute: Attribute): [string, number] =>
  typeof attribute === "string" ? [attribute, 1] : attribute;

export class Extractor {
  /** The offsets at which a word alone decides some attributes. */
  readonly window: number[];
  private readonly sources: Sources;
  /** For each offset of the window, the templates that read only the word there. */
  private readonly wordTemplates: Compiled[][];
  private readonly tokenTemplates: Compiled[] = [];
  /** The sources that token templates read. */
  private readonly columns: Single[] = [];
  private readonly words: WordCache;
  /** [slots × views] the hash of each view of each cached word; 0 for no value. */
  private wordHashes: Int32Array;
  /** [tokens + 2 × FURTHEST_OFFSET, columns] the same for the sentence at hand. */
  private cells = new Int32Array(0);

  /** `onWord` is told of each slot that a word has newly taken. */
  constructor(
    templates: readonly Template[],
    steps: ReadonlyMap<string, Reading>,
    capacity: (window: number) => number,
    onWord: (slot: number) => void,
  ) {
    this.sources = new Sources(steps);
    const byOffset = new Map<number, Compiled[]>([[0, []]]);
    for (const { name, atoms } of templates) {
      const placed = atoms.map(({ path, offset }) => ({ source: this.sources.resolve(path), offset }));
      const { offset } = placed[0];
      const ofOneWord = placed.every((atom) => atom.source.gives === "view" && atom.offset === offset);
      if (ofOneWord) byOffset.set(offset, [...(byOffset.get(offset) ?? []), this.compile(name, placed, true)]);
      else this.tokenTemplates.push(this.compile(name, placed, false));
    }
    this.window = [...byOffset.keys()];
    this.wordTemplates = [...byOffset.values()];
    const { viewCount } = this.sources;
    this.wordHashes = new Int32Array(1024 * viewCount).fill(EDGE_HASH, 0, viewCount);
    this.words = new WordCache(capacity(this.window.length), (word, cached) => {
      this.learn(word, cached + 1);
      onWord(cached + 1);
    });
  }

  /** Gives the word in `slot` the rows `slot × window.length` onwards, one for each offset. */
  addWordAttributes(slot: number, sink: AttributeSink): void {
    const { wordHashes, wordTemplates } = this;
    const base = slot * this.sources.viewCount;
    for (let place = 0; place < wordTemplates.length; place++) {
      templates: for (const { seed, singles } of wordTemplates[place]) {
        let key = seed;
        for (const { column } of singles) {
          if (wordHashes[base + column] === 0) continue templates;
          key = mix(key, wordHashes[base + column]);
        }
        sink.add(slot * wordTemplates.length + place, key, 1);
      }
    }
  }

  /** Each token's slot, less one. The array is reused. */
  read({ document }: Sentence): Int32Array {
    return this.words.slotsOf(document.text, document.tokens);
  }

  /** Writes, for each token, the word rows that it sums: [tokens × window.length]. */
  writeWindows(cached: Int32Array, length: number, rows: Int32Array): void {
    const { window } = this;
    for (let t = 0, at = 0; t < length; t++) {
      for (let place = 0; place < window.length; place++) {
        const other = t + window[place];
        rows[at++] = (other >= 0 && other < length ? cached[other] + 1 : EDGE_SLOT) * window.length + place;
      }
    }
  }

  /** Gives each token, in order, the attributes that no one word decides. */
  addTokenAttributes(sentence: Sentence, cached: Int32Array, sink: AttributeSink): void {
    const cells = this.fillCells(sentence, cached);
    const width = this.columns.length;
    for (let t = 0; t < sentence.document.tokens.length; t++) {
      templates: for (const { seed, singles, multiple } of this.tokenTemplates) {
        let key = seed;
        for (const { column, offset } of singles) {
          const hash = cells[(t + offset + FURTHEST_OFFSET) * width + column];
          if (hash === 0) continue templates;
          key = mix(key, hash);
        }
        if (!multiple) sink.add(t, key, 1);
        else if (multiple.source.gives === "marks") {
          const marks = t + multiple.offset >= 0 && sentence.layers[multiple.source.step].marks?.[t + multiple.offset];
          if (marks) for (const mark of marks) sink.add(t, mix(key, hashString(mark)), 1);
        } else {
          for (const attribute of this.valuesAt(sentence, multiple, t)) {
            if (typeof attribute === "string") sink.add(t, mix(key, hashString(attribute)), 1);
            else sink.add(t, mix(key, hashString(attribute[0])), attribute[1]);
          }
        }
      }
    }
  }

  /** Every attribute of one token, by name. Slow: for explaining a model. */
  describe(sentence: Sentence, t: number): NamedAttribute[] {
    const { text, tokens } = sentence.document;
    const valueAt = ({ source, offset }: Compiled["singles"][number]): string | undefined => {
      const token = tokens[t + offset];
      if (!token) return EDGE;
      return source.gives === "tags"
        ? source.read(sentence)[t + offset]
        : this.sources.valuesOf(text.slice(token.start, token.end))[source.index];
    };
    return [...this.wordTemplates.flat(), ...this.tokenTemplates].flatMap(({ name, seed, singles, multiple }) => {
      const values = singles.map(valueAt);
      if (!values.every((value) => value !== undefined)) return [];
      const named = (parts: string[], value: number): NamedAttribute => ({
        name: `${name}=${parts.join("|")}`,
        key: parts.reduce((key, part) => mix(key, hashString(part)), seed),
        value,
      });
      if (!multiple) return named(values, 1);
      return this.valuesAt(sentence, multiple, t)
        .map(attributeOf)
        .map(([part, value]) => named([...values, part], value));
    });
  }

  private valuesAt({ document, layers }: Sentence, { source, offset }: PlacedSource, t: number): readonly Attribute[] {
    const at = t + offset;
    if (at < 0 || at >= document.tokens.length) return [];
    if (source.gives === "marks") return layers[source.step].marks?.[at] ?? [];
    if (source.gives === "numbers") {
      const numbers = layers[source.step].numbers as Float32Array;
      return source.dimensions.map((name, index) => [name, numbers[at * source.dimensions.length + index]]);
    }
    if (document.attributes) return document.attributes[at];
    throw new MixtagError(
      "input",
      "The model reads CRFsuite attributes, and this post has none.",
      "Give an attribute file, with --from crfsuite.",
      document.source,
    );
  }

  private compile(name: string, placed: PlacedSource[], ofOneWord: boolean): Compiled {
    const compiled: Compiled = { name, seed: hashString(name), singles: [] };
    for (const { source, offset } of placed) {
      if (source.gives === "view" || source.gives === "tags") {
        if (!(ofOneWord || this.columns.includes(source))) this.columns.push(source);
        const column = ofOneWord && source.gives === "view" ? source.index : this.columns.indexOf(source);
        compiled.singles.push({ source, column, offset });
      } else if (compiled.multiple) {
        throw new MixtagError(
          "input",
          `The template "${name}" joins two sources that have several values each.`,
          "Keep one of them.",
        );
      } else compiled.multiple = { source, offset };
    }
    return compiled;
  }

  private learn(word: string, slot: number): void {
    const values = this.sources.valuesOf(word);
    if ((slot + 1) * values.length > this.wordHashes.length) {
      const larger = new Int32Array(2 * this.wordHashes.length);
      larger.set(this.wordHashes);
      this.wordHashes = larger;
    }
    for (let view = 0; view < values.length; view++) {
      const value = values[view];
      this.wordHashes[slot * values.length + view] = value === undefined ? 0 : hashString(value);
    }
  }

  private fillCells(sentence: Sentence, cached: Int32Array): Int32Array {
    const { length } = sentence.document.tokens;
    const { columns, wordHashes } = this;
    const { viewCount } = this.sources;
    const margin = FURTHEST_OFFSET * columns.length;
    const end = margin + length * columns.length;
    if (this.cells.length < end + margin) this.cells = new Int32Array(2 * (end + margin)).fill(EDGE_HASH);
    const cells = this.cells.fill(EDGE_HASH, end, end + margin);
    for (let column = 0; column < columns.length; column++) {
      const source = columns[column];
      if (source.gives === "view") {
        for (let t = 0; t < length; t++)
          cells[margin + t * columns.length + column] = wordHashes[(cached[t] + 1) * viewCount + source.index];
        continue;
      }
      const tags = source.read(sentence);
      for (let t = 0; t < length; t++) {
        const tag = tags[t];
        cells[margin + t * columns.length + column] = tag === undefined ? 0 : hashString(tag);
      }
    }
    return cells;
  }
}

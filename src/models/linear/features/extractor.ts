// Turns templates (template.ts) into attribute keys: 32-bit hashes of a template and its values. No feature string is
// ever built. A template joins atoms; an atom is a source (sources.ts) at an offset from the token, such as
// `lower[-1]`; and a view (views.ts) is a function of one word, such as `lower` or `suffix(3)`.

import type { Attribute } from "../../../core/document.ts";
import { MixtagError } from "../../../core/errors.ts";
import { EDGE, EDGE_HASH, EDGE_SLOT, type Vocabulary } from "../../../core/phrases/vocabulary.ts";
import { hashString, mix } from "../../../core/util/hash.ts";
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
  /** For each offset of the window, the templates that read only the word there. */
  private readonly wordTemplates: Compiled[][];
  private readonly tokenTemplates: Compiled[] = [];
  /** The sources that token templates read. */
  private readonly columns: Single[] = [];
  /** For each token template: its seed, its number of single atoms, and how far each one's cell is from the token's. */
  private readonly program: Int32Array;
  /** [tokens + 2 × FURTHEST_OFFSET, columns] the hash of each value in the sentence at hand; 0 for none. */
  private cells = new Int32Array(0);

  constructor(
    templates: readonly Template[],
    steps: ReadonlyMap<string, Reading>,
    private readonly vocabulary: Vocabulary,
  ) {
    const sources = new Sources(steps, vocabulary);
    const byOffset = new Map<number, Compiled[]>([[0, []]]);
    for (const { name, atoms } of templates) {
      const placed = atoms.map(({ path, offset }) => ({ source: sources.resolve(path), offset }));
      const { offset } = placed[0];
      const ofOneWord = placed.every((atom) => atom.source.gives === "view" && atom.offset === offset);
      if (ofOneWord) byOffset.set(offset, [...(byOffset.get(offset) ?? []), this.compile(name, placed, true)]);
      else this.tokenTemplates.push(this.compile(name, placed, false));
    }
    this.window = [...byOffset.keys()];
    this.wordTemplates = [...byOffset.values()];
    this.program = Int32Array.from(
      this.tokenTemplates.flatMap(({ seed, singles }) => [
        seed,
        singles.length,
        ...singles.map(({ column, offset }) => offset * this.columns.length + column),
      ]),
    );
  }

  /** Gives the word in `slot` the rows `slot × window.length` onwards, one for each offset. */
  addWordAttributes(slot: number, sink: AttributeSink): void {
    const { wordTemplates } = this;
    const { hashes, viewCount } = this.vocabulary;
    const base = slot * viewCount;
    for (let place = 0; place < wordTemplates.length; place++) {
      templates: for (const { seed, singles } of wordTemplates[place]) {
        let key = seed;
        for (const { column } of singles) {
          if (hashes[base + column] === 0) continue templates;
          key = mix(key, hashes[base + column]);
        }
        sink.add(slot * wordTemplates.length + place, key, 1);
      }
    }
  }

  /** Writes, for each token, the word rows that it sums: [tokens × window.length]. */
  writeWindows(sentence: Sentence, rows: Int32Array): void {
    const { window } = this;
    const { length } = sentence.document.tokens;
    const slots = this.vocabulary.slotsOf(sentence);
    for (let t = 0, at = 0; t < length; t++) {
      for (let place = 0; place < window.length; place++) {
        const other = t + window[place];
        rows[at++] = (other >= 0 && other < length ? slots[other] : EDGE_SLOT) * window.length + place;
      }
    }
  }

  /** Gives each token, in order, the attributes that no one word decides. */
  addTokenAttributes(sentence: Sentence, sink: AttributeSink): void {
    const { program, tokenTemplates } = this;
    const cells = this.fillCells(sentence);
    const { length } = sentence.document.tokens;
    const marksRead = tokenTemplates.map(({ multiple }) =>
      multiple?.source.gives === "marks" ? (sentence.layers[multiple.source.step].marks ?? []) : undefined,
    );
    for (let t = 0; t < length; t++) {
      const here = (t + FURTHEST_OFFSET) * this.columns.length;
      templates: for (let template = 0, next = 0; template < tokenTemplates.length; template++) {
        let key = program[next];
        let at = next + 2;
        for (next = at + program[next + 1]; at < next; at++) {
          const hash = cells[here + program[at]];
          if (hash === 0) continue templates;
          key = mix(key, hash);
        }
        const { multiple } = tokenTemplates[template];
        const layer = marksRead[template];
        if (!multiple) sink.add(t, key, 1);
        else if (layer) {
          const other = t + multiple.offset;
          const marks = other >= 0 && other < layer.length && layer[other];
          if (marks) for (let mark = 0; mark < marks.length; mark++) sink.add(t, mix(key, marks[mark].hash), 1);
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
        : this.vocabulary.valuesOf(text.slice(token.start, token.end))[source.index];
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
    if (source.gives === "marks") return layers[source.step].marks?.[at]?.map(({ name }) => name) ?? [];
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

  private fillCells(sentence: Sentence): Int32Array {
    const { length } = sentence.document.tokens;
    const { columns } = this;
    const slots = this.vocabulary.slotsOf(sentence);
    const { hashes, viewCount } = this.vocabulary;
    const margin = FURTHEST_OFFSET * columns.length;
    const end = margin + length * columns.length;
    if (this.cells.length < end + margin) this.cells = new Int32Array(2 * (end + margin)).fill(EDGE_HASH);
    const cells = this.cells.fill(EDGE_HASH, end, end + margin);
    for (let column = 0; column < columns.length; column++) {
      const source = columns[column];
      if (source.gives === "view") {
        for (let t = 0; t < length; t++)
          cells[margin + t * columns.length + column] = hashes[slots[t] * viewCount + source.index];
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

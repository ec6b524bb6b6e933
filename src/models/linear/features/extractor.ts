// Turns templates (template.ts) into attribute keys: 32-bit hashes of a template and its values. No feature string is
// ever built. A template joins atoms; an atom is a source (sources.ts) at an offset from the token, such as
// `lower[-1]`; and a view (views.ts) is a function of one word, such as `lower` or `suffix(3)`. Templates that read
// one word or one layer's value are left to groups.ts.

import type { Attribute } from "../../../core/document.ts";
import { MixtagError } from "../../../core/errors.ts";
import { EDGE, EDGE_HASH, type Vocabulary } from "../../../core/phrases/vocabulary.ts";
import { hashString, mix } from "../../../core/util/hash.ts";
import { type AttributeSink, type Group, type GroupedTemplate, LayerGroup, WordGroup } from "./groups.ts";
import type { Reading, Sentence } from "./sentence.ts";
import { type Source, Sources } from "./sources.ts";
import { FURTHEST_OFFSET, type Template } from "./template.ts";

/** An attribute as a person reads it. */
export interface NamedAttribute {
  name: string;
  key: number;
  value: number;
}

type Placed<Kind extends Source = Source> = { source: Kind; offset: number };
type Single = Extract<Source, { gives: "view" | "tags" }>;

interface Compiled {
  name: string;
  seed: number;
  /** The atoms with one value for a token. */
  singles: Placed<Single>[];
  /** The one atom that may have many. */
  multiple?: Placed;
}

function compile(name: string, placed: Placed[]): Compiled {
  const isSingle = (atom: Placed): atom is Placed<Single> =>
    atom.source.gives === "view" || atom.source.gives === "tags";
  const [multiple, another] = placed.filter((atom) => !isSingle(atom));
  if (!another) return { name, seed: hashString(name), singles: placed.filter(isSingle), multiple };
  const cause = `The template "${name}" joins two sources that have several values each.`;
  throw new MixtagError("input", cause, "Keep one of them.");
}

function valuesAt(sentence: Sentence, { source, offset }: Placed, t: number): readonly Attribute[] {
  const { document, layers } = sentence;
  const at = t + offset;
  if (at < 0 || at >= document.tokens.length) return [];
  if (source.gives === "marks") return source.read(sentence)[at]?.map(({ name }) => name) ?? [];
  if (source.gives === "numbers") {
    const { dimensions, step } = source;
    const { numbers } = layers[step];
    return numbers ? dimensions.map((name, index) => [name, numbers[at * dimensions.length + index]]) : [];
  }
  if (document.attributes) return document.attributes[at];
  throw new MixtagError(
    "input",
    "The model reads CRFsuite attributes, and this post has none.",
    "Give an attribute file, with --from crfsuite.",
    document.source,
  );
}

/** Joins each value of an atom to `key`. */
function addValues(sentence: Sentence, atom: Placed, t: number, key: number, sink: AttributeSink): void {
  if (atom.source.gives === "marks") {
    for (const { hash } of atom.source.read(sentence)[t + atom.offset] ?? []) sink.add(t, mix(key, hash), 1);
    return;
  }
  for (const attribute of valuesAt(sentence, atom, t)) {
    if (typeof attribute === "string") sink.add(t, mix(key, hashString(attribute)), 1);
    else if (attribute[1] !== 0) sink.add(t, mix(key, hashString(attribute[0])), attribute[1]);
  }
}

const attributeOf = (attribute: Attribute): [string, number] =>
  typeof attribute === "string" ? [attribute, 1] : attribute;

/** Layers have far fewer distinct values than there are words. */
const LAYER_SHARE = 1 / 16;

export class Extractor {
  readonly groups: Group[] = [];
  private readonly templates: Compiled[] = [];
  /** Those in no group. */
  private readonly tokenTemplates: Compiled[] = [];
  /** The sources that token templates read. */
  private readonly columns: Single[];
  /** For each token template: its seed, its number of single atoms, and how far each one's cell is from the token's. */
  private readonly program: Int32Array;
  /** [tokens + 2 × FURTHEST_OFFSET, columns] the hash of each value in the sentence at hand; 0 for none. */
  private cells = new Int32Array(0);

  /** `mostRows` bounds the rows of each group. */
  constructor(
    templates: readonly Template[],
    steps: ReadonlyMap<string, Reading>,
    private readonly vocabulary: Vocabulary,
    mostRows: number,
  ) {
    const sources = new Sources(steps, vocabulary);
    const ofWords: GroupedTemplate[] = [];
    const ofLayers = new Map<Extract<Source, { gives: "tags" | "marks" }>, GroupedTemplate[]>();
    for (const { name, atoms } of templates) {
      const placed = atoms.map(({ path, offset }) => ({ source: sources.resolve(path), offset }));
      const compiled = compile(name, placed);
      const { seed } = compiled;
      const { source, offset } = placed[0];
      const views = placed.flatMap((atom) =>
        atom.source.gives === "view" && atom.offset === offset ? atom.source.index : [],
      );
      this.templates.push(compiled);
      if (views.length === placed.length) ofWords.push({ seed, offset, views });
      else if (placed.length === 1 && (source.gives === "tags" || source.gives === "marks"))
        ofLayers.set(source, [...(ofLayers.get(source) ?? []), { seed, offset, views }]);
      else this.tokenTemplates.push(compiled);
    }
    if (ofWords.length > 0) this.groups.push(new WordGroup(ofWords, mostRows, vocabulary));
    for (const [{ gives, read }, grouped] of ofLayers)
      this.groups.push(new LayerGroup(grouped, mostRows * LAYER_SHARE, gives, read));
    this.columns = [...new Set(this.tokenTemplates.flatMap(({ singles }) => singles.map(({ source }) => source)))];
    this.program = Int32Array.from(
      this.tokenTemplates.flatMap(({ seed, singles }) => [
        seed,
        singles.length,
        ...singles.map(({ source, offset }) => offset * this.columns.length + this.columns.indexOf(source)),
      ]),
    );
  }

  /** Gives each token, in order, the attributes that no group does. */
  addTokenAttributes(sentence: Sentence, sink: AttributeSink): void {
    const { program, tokenTemplates } = this;
    if (tokenTemplates.length === 0) return;
    const cells = this.columns.length > 0 ? this.fillCells(sentence) : this.cells;
    const { length } = sentence.document.tokens;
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
        if (multiple) addValues(sentence, multiple, t, key, sink);
        else sink.add(t, key, 1);
      }
    }
  }

  /** Every attribute of one token, by name. Slow: for explaining a model. */
  describe(sentence: Sentence, t: number): NamedAttribute[] {
    const { text, tokens } = sentence.document;
    const valueAt = ({ source, offset }: Placed<Single>): string | undefined => {
      const token = tokens[t + offset];
      if (!token) return EDGE;
      return source.gives === "tags"
        ? source.read(sentence)[t + offset]
        : this.vocabulary.valuesOf(text.slice(token.start, token.end))[source.index];
    };
    return this.templates.flatMap(({ name, seed, singles, multiple }) => {
      const values = singles.map(valueAt);
      if (!values.every((value) => value !== undefined)) return [];
      const named = (parts: string[], value: number): NamedAttribute => ({
        name: `${name}=${parts.join("|")}`,
        key: parts.reduce((key, part) => mix(key, hashString(part)), seed),
        value,
      });
      if (!multiple) return named(values, 1);
      return valuesAt(sentence, multiple, t)
        .map(attributeOf)
        .map(([part, value]) => named([...values, part], value));
    });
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

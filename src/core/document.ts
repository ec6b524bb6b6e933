// The types that every layer passes around: a `Document` is one post, with the `Span`s of its tokens and its entities.

import type { Source } from "./errors.ts";
import { firstWhere } from "./util/search.ts";

/** Half-open UTF-16 indices into a post's untouched text. */
export interface Span {
  start: number;
  end: number;
}

/** The thing that a name stands for. */
export interface Link {
  /** `geonames:N`, `wikidata:QN`, `name:…`, or an id from the user's gazetteer. */
  id: string;
  /** Its usual name. */
  name: string;
  /** A place's position in degrees, the ISO 3166 code of its country, and the state or province that it lies in. */
  lat?: number;
  lon?: number;
  country?: string;
  region?: string;
}

export interface Entity extends Span {
  text: string;
  label: string;
  /** The probability of the whole span with this label; labelled corpora have none. */
  score?: number;
  link?: Link;
}

/** An entity that a tagger found. */
export interface ScoredEntity extends Entity {
  score: number;
}

/** A CRFsuite attribute: its name, or its name and a weight other than 1. */
export type Attribute = string | [name: string, weight: number];

/** One post, as every reader gives it and every writer, trainer and tagger takes it. */
export interface Document {
  text: string;
  /** The corpus's own tokens. Without them the text is tokenized when needed. */
  tokens?: Span[];
  /** In order of position. Absent in an unlabelled post. */
  entities?: Entity[];
  /** The entities were read from a model's output, so they are not labels. */
  predicted?: boolean;
  /** A plain sequence, such as parts of speech: every token is an entity of its own, and tags have no prefix. */
  plain?: boolean;
  /** The file's tag for each token, as written, where the format has tags. */
  tags?: string[];
  /** Further inputs with a value for each token, by column name (or position, from "1", where columns have no names). */
  columns?: Record<string, string[]>;
  /** Ready-made features for each token, from a CRFsuite attribute file. */
  attributes?: Attribute[][];
  /** The only types that this post was labelled for. Absent means all of them. */
  labelled?: string[];
  /** The record's other fields, which pass through unchanged. */
  fields?: Record<string, unknown>;
  source?: Source;
}

export type TokenizedDocument = Document & { tokens: Span[] };

/** Joins tokens with single spaces. */
export function fromTokens(words: readonly string[]): Document & { tokens: Span[] } {
  let start = 0;
  const tokens = words.map((word) => {
    const token = { start, end: start + word.length };
    start = token.end + 1;
    return token;
  });
  return { text: words.join(" "), tokens };
}

export function entityAt(text: string, { start, end }: Span, label: string): Entity {
  return { text: text.slice(start, end), label, start, end };
}

/** The distinct labels of a corpus, sorted. */
export function labelsOf(documents: Iterable<Document>): string[] {
  const labels = new Set<string>();
  for (const { entities = [] } of documents) for (const { label } of entities) labels.add(label);
  return [...labels].sort();
}

/** Sorts by start, and the longer span first. */
export function byPosition(a: Span, b: Span): number {
  return a.start - b.start || b.end - a.end;
}

/** The index of the first of some ordered spans that ends after `position`; their number if none does. */
export function firstEndingAfter(spans: readonly Span[], position: number): number {
  return firstWhere(spans.length, (index) => spans[index].end > position);
}

// A post as a row of segments: the user's names, the names that the base model finds, and single words. Training makes
// new posts by trading segments between them.
import { type Document, type Entity, entityAt, type Span, type TokenizedDocument } from "../../../core/document.ts";
import { alignEntities } from "../../../core/text/align.ts";
import type { Example } from "../network/example.ts";

/** The `type` of what the base takes for no name. */
export const NO_TYPE = "";

export interface Segment {
  document: TokenizedDocument;
  /** Its tokens, inclusive. */
  first: number;
  last: number;
  /** Its text in lower case. */
  key: string;
  /** The base's label for it, or for most of it. */
  type: string;
  /** The user's label for it. */
  label?: string;
  /** A label that it may well have. Nobody has said, so the loss takes any tag for it. */
  maybe?: string;
  /** A label whose names it is a little too unlike, which makes it the most telling counter-example. */
  near?: string;
}

export type Post = Segment[];
/** Gives a segment to stand in another's place, or none. */
export type Swap = (segment: Segment) => Segment | undefined;

/** How the model in training reads posts, and what its base finds in them. */
export interface Reader {
  /** A post in the model's tokens, and a long one in several pieces. */
  pieces(post: Document): TokenizedDocument[];
  /** Cuts no token. */
  find(document: TokenizedDocument): Entity[];
}

export const isName = ({ label }: Segment): boolean => label !== undefined;
export const holdsName = (post: Post): boolean => post.some(isName);

export function spanOf({ document: { tokens }, first, last }: Segment): Span {
  return { start: tokens[first].start, end: tokens[last].end };
}

export function textOf(segment: Segment): string {
  const { start, end } = spanOf(segment);
  return segment.document.text.slice(start, end);
}

export function segmentAt(document: TokenizedDocument, first: number, last: number, type: string): Segment {
  const { text, tokens } = document;
  return { document, first, last, type, key: text.slice(tokens[first].start, tokens[last].end).toLowerCase() };
}

/** Each token of a segment, as a segment of its own. */
export function wordsIn({ document, first, last, type }: Segment): Segment[] {
  return Array.from({ length: last - first + 1 }, (_, at) => segmentAt(document, first + at, first + at, type));
}

/** Cuts a post at its own entities, and elsewhere at those that the base `found`. No entity may cut a token. */
export function segmentsOf(document: TokenizedDocument, found: Entity[]): Post {
  const own = alignEntities(document).spans;
  const base = alignEntities({ ...document, entities: found }).spans;
  const post: Post = [];
  for (let token = 0, nextOwn = 0, nextBase = 0; token < document.tokens.length; ) {
    while (base[nextBase]?.last < token) nextBase++;
    const [name, old] = [own[nextOwn], base[nextBase]];
    if (name?.first === token) {
      const shared = old ? Math.min(old.last, name.last) - Math.max(old.first, token) + 1 : 0;
      const type = 2 * shared >= name.last - token + 1 ? old.label : NO_TYPE;
      post.push({ ...segmentAt(document, token, name.last, type), label: name.label });
      nextOwn++;
    } else if (old?.first === token && !(name?.first <= old.last)) {
      post.push(segmentAt(document, token, old.last, old.label));
    } else post.push(segmentAt(document, token, token, NO_TYPE));
    token = post[post.length - 1].last + 1;
  }
  return post;
}

const gapBefore = ({ text, tokens }: TokenizedDocument, token: number): string =>
  token > 0 ? text.slice(tokens[token - 1].end, tokens[token].start) : " ";

/** A substitute starts with a capital if what it replaces does, and is in lower case if that is. */
function casedLike(model: string, word: string): string {
  if (model === model.toLowerCase()) return word.toLowerCase();
  return word.charAt(0).toUpperCase() + word.slice(1);
}

/** Writes a post out, with any segments that `swap` gives in place of its own. */
export function exampleFrom(post: Post, swap?: Swap, lowerCased = false): Example {
  let text = "";
  const tokens: Span[] = [];
  const entities: Entity[] = [];
  const unlabelled: number[] = [];
  for (const place of post) {
    const segment = swap?.(place) ?? place;
    const { document, first, last, label, maybe } = segment;
    const opening = tokens.length;
    for (let token = first; token <= last; token++) {
      text += token === first ? gapBefore(place.document, place.first) : gapBefore(document, token);
      let word = document.text.slice(document.tokens[token].start, document.tokens[token].end);
      if (segment !== place) word = casedLike(textOf(place), word);
      if (lowerCased) word = word.toLowerCase();
      if (maybe !== undefined) unlabelled.push(tokens.length);
      tokens.push({ start: text.length, end: text.length + word.length });
      text += word;
    }
    if (label !== undefined) entities.push(entityAt(text, { start: tokens[opening].start, end: text.length }, label));
  }
  return { document: { text, tokens, entities, labelled: post[0].document.labelled }, unlabelled };
}

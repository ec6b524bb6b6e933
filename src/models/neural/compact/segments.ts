// A post as a row of segments: the user's names, the names that the base model finds, and single words. Training makes
// new posts by trading segments between them.
import type { Document, Entity, TokenizedDocument } from "../../../core/document.ts";
import { alignEntities } from "../../../core/text/align.ts";
import type { Example } from "../network/example.ts";
import { type Run, rewrite } from "../network/rewrite.ts";

/** The `type` of what the base takes for no name. */
export const NO_TYPE = "";

/** Its `label` is the user's. */
export interface Segment extends Run {
  /** Its text in lower case. */
  key: string;
  /** The base's label for it, or for most of it. */
  type: string;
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

/** Writes a post out, with any segments that `swap` gives in place of its own. */
export function exampleFrom(post: Post, swap?: Swap, lowerCased = false): Example {
  const segments = post.map((place) => swap?.(place) ?? place);
  const unlabelled: number[] = [];
  let token = 0;
  for (const { first, last, maybe } of segments) {
    for (let at = first; at <= last; at++, token++) if (maybe !== undefined) unlabelled.push(token);
  }
  return { document: rewrite(post, segments, lowerCased ? (word) => word.toLowerCase() : undefined), unlabelled };
}

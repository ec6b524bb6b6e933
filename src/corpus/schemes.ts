// Tags to runs of tokens and back, for every tag scheme.

import { type Document, type Entity, entityAt, type Span } from "../core/document.ts";
import { alignEntities, type TokenSpan } from "../core/text/align.ts";

/** In `io` a run of one type is an entity, with or without `I-`. In `plain` every token is its own, with no prefix. */
export const SCHEMES = ["iob2", "iob1", "bioes", "bilou", "io", "plain"] as const;
export type Scheme = (typeof SCHEMES)[number];

/** The label of an entity tagged with a bare `B` or `I`. */
export const UNTYPED = "ENTITY";

export interface Tag {
  /** BILOU's L and U are given as E and S. A tag with no prefix counts as I. */
  role: "B" | "I" | "E" | "S" | "O";
  label: string;
}

const PREFIXED = /^[BIESLU](?:[-_].|$)/i;
const ROLES: Record<string, Tag["role"]> = { B: "B", I: "I", E: "E", L: "E", S: "S", U: "S" };
const OUTSIDE: Tag = { role: "O", label: "" };

export function isOutside(tag: string): boolean {
  return tag === "O" || tag === "o" || tag === "0" || tag === "Other" || tag === "_";
}

/** Whether `tag` belongs to a scheme with prefixes. */
export function isEntityTag(tag: string): boolean {
  return isOutside(tag) || PREFIXED.test(tag);
}

/** Whether these are tags such as O and B-PER, but for a few. */
export function areEntityTags(tags: readonly string[]): boolean {
  return tags.some((tag) => /^o$|^[BIS]-./i.test(tag)) && tags.filter(isEntityTag).length >= tags.length * 0.9;
}

function parseTag(tag: string): Tag {
  if (isOutside(tag)) return OUTSIDE;
  if (!PREFIXED.test(tag)) return { role: "I", label: tag };
  return { role: ROLES[tag[0].toUpperCase()], label: tag.slice(2) || UNTYPED };
}

/** The scheme of some posts' tags, one array for each post. A few faulty tags do not change the answer. */
export function detectScheme(sequences: Iterable<readonly string[]>): Scheme {
  const count = {
    o: 0,
    letters: 0,
    outside: 0,
    unprefixed: 0,
    begins: 0,
    needlessBegins: 0,
    bareStarts: 0,
    es: 0,
    lu: 0,
    prefixed: 0,
  };
  for (const tags of sequences) {
    let previous = OUTSIDE;
    for (const written of tags) {
      const tag = parseTag(written);
      if (written.length === 1) count[written === "O" ? "o" : "letters"]++;
      if (tag.role === "O") count.outside++;
      else if (!PREFIXED.test(written)) count.unprefixed++;
      else {
        count.prefixed++;
        if (tag.role === "B") count[previous.label === tag.label ? "begins" : "needlessBegins"]++;
        else if (tag.role === "I") count.bareStarts += Number(previous.label !== tag.label);
        else count[/^[ES]/i.test(written) ? "es" : "lu"]++;
      }
      previous = tag;
    }
  }
  // Among tags of one letter, such as some sets of parts of speech, O is just one more.
  const hasOutside = count.outside > count.unprefixed || (count.letters === 0 && count.o * 10 >= count.unprefixed);
  if (count.unprefixed > count.prefixed) return hasOutside ? "io" : "plain";
  if (count.es + count.lu > count.prefixed / 20) return count.es >= count.lu ? "bioes" : "bilou";
  if (count.bareStarts > 0 && count.needlessBegins === 0) return "iob1";
  return "iob2";
}

/**
 * The entities that tags spell. By default this follows conlleval: any scheme is understood, and an I that continues
 * nothing starts an entity. With `strict`, only runs that are well formed in `scheme` (default `iob2`) count.
 */
export function decodeTags(tags: readonly string[], scheme: Scheme = "iob2", strict = false): TokenSpan[] {
  if (scheme === "plain") return tags.map((label, index) => ({ first: index, last: index, label }));
  const spans: TokenSpan[] = [];
  let open: TokenSpan | undefined;
  for (let index = 0; index < tags.length; index++) {
    const { role, label } = parseTag(tags[index]);
    if (role === "O") open = undefined;
    else if (open?.label === label && (role === "I" || role === "E")) open.last = index;
    else {
      open = { first: index, last: index, label };
      spans.push(open);
    }
    if (role === "E" || role === "S") open = undefined;
  }
  return strict ? spans.filter((span, index) => isWellFormed(tags, span, spans[index - 1], scheme)) : spans;
}

function roleIn(scheme: Scheme, span: TokenSpan, before: TokenSpan | undefined, index: number): Tag["role"] {
  const begins = index === span.first;
  if (scheme === "io") return "I";
  if (scheme === "iob1") return begins && before?.last === index - 1 && before.label === span.label ? "B" : "I";
  if (scheme !== "iob2" && index === span.last) return begins ? "S" : "E";
  return begins ? "B" : "I";
}

/** Whether the tags under `span`, which follows the entity `before`, are those that `scheme` prescribes. */
export function isWellFormed(
  tags: readonly string[],
  span: TokenSpan,
  before: TokenSpan | undefined,
  scheme: Scheme,
): boolean {
  if (scheme === "plain") return true;
  for (let index = span.first; index <= span.last; index++) {
    if (parseTag(tags[index]).role !== roleIn(scheme, span, before, index)) return false;
  }
  return true;
}

/** A tag for each of `length` tokens. The spans are in order and do not overlap. */
export function encodeTags(spans: readonly TokenSpan[], length: number, scheme: Scheme = "iob2"): string[] {
  const tags = new Array<string>(length).fill("O");
  for (const [position, span] of spans.entries()) {
    for (let index = span.first; index <= span.last; index++) {
      const role = roleIn(scheme, span, spans[position - 1], index);
      const prefix = scheme === "bilou" && role === "E" ? "L" : scheme === "bilou" && role === "S" ? "U" : role;
      tags[index] = scheme === "plain" ? span.label : `${prefix}-${span.label}`;
    }
  }
  return tags;
}

/** Runs of tokens as entities of the text. */
export function entitiesOf(text: string, tokens: readonly Span[], spans: readonly TokenSpan[]): Entity[] {
  return spans.map(({ first, last, label }) =>
    entityAt(text, { start: tokens[first].start, end: tokens[last].end }, label),
  );
}

/** A post's tokens, split so that no entity cuts one, and a tag for each. */
export function tagsOf(document: Document, scheme?: Scheme): { tokens: Span[]; tags: string[] } {
  const { tokens, spans } = alignEntities(document);
  return { tokens, tags: encodeTags(spans, tokens.length, scheme ?? (document.plain ? "plain" : "iob2")) };
}

// What the formats with a tag for each token share.

import type { Document, Entity, Span } from "../core/document.ts";
import type { Source } from "../core/errors.ts";
import { alignEntities } from "../core/text/align.ts";
import { tokenize } from "../core/text/tokenize.ts";
import type { ReadOptions, WriteOptions } from "./options.ts";
import { badInput, quote, type Reporter } from "./problems.ts";
import { decodeTags, detectScheme, encodeTags, entitiesOf, isEntityTag, type Scheme } from "./schemes.ts";
import { withoutOverlaps } from "./spans.ts";

export type TokenizedPost = Document & { tokens: Span[] };

/** Gives a post its tags and the entities that they spell. `placeOf` locates a token for a message. */
export function applyTags(
  post: TokenizedPost,
  tags: string[],
  scheme: Scheme,
  placeOf: (token: number) => Source | undefined = () => post.source,
): TokenizedPost {
  const bad = scheme === "plain" || scheme === "io" ? tags.indexOf("") : tags.findIndex((tag) => !isEntityTag(tag));
  if (bad >= 0) {
    const cause = tags[bad] ? `${quote(tags[bad])} is not a tag such as O, B-PER or I-PER.` : "This token has no tag.";
    throw badInput(cause, "Correct it, or choose --tag-column or --input-scheme.", placeOf(bad));
  }
  post.tags = tags;
  post.entities = entitiesOf(post.text, post.tokens, decodeTags(tags, scheme));
  if (scheme === "plain") post.plain = true;
  return post;
}

/** Makes the `applyTags` for one file, given its first posts' tags. They tell its scheme, and whether tags are numbers. */
export function tagReader(
  sample: readonly string[][],
  { inputScheme, tagNames }: ReadOptions,
): (post: TokenizedPost, tags: string[], placeOf?: (token: number) => Source | undefined) => TokenizedPost {
  const isNumber = (tag: string): boolean => /^-?\d+$/.test(tag);
  const numbered =
    tagNames !== undefined ||
    (!inputScheme && sample.some(({ length }) => length > 0) && sample.every((tags) => tags.every(isNumber)));
  const hasRuns = tagNames?.includes("O") && !tagNames.every(isEntityTag);
  const scheme = inputScheme ?? (hasRuns ? "io" : detectScheme(tagNames ? [tagNames] : sample));
  return (post, tags, placeOf = () => post.source) => {
    const nameOf = (tag: string, index: number): string => {
      const name = isNumber(tag) ? tagNames?.[Number(tag)] : tag;
      if (name !== undefined) return name;
      throw badInput(
        `The tag ${tag} has no name.`,
        "List the data set's tags in order, as in --tag-names O,B-PER,I-PER.",
        placeOf(index),
      );
    };
    return applyTags(post, numbered ? tags.map(nameOf) : tags, scheme, placeOf);
  };
}

/** Where each word lies in `text`, if they follow one another there with only white space between. */
export function locateTokens(text: string, words: readonly string[]): Span[] | undefined {
  const tokens: Span[] = [];
  let start = 0;
  for (const word of words) {
    while (!text.startsWith(word, start)) {
      if (!/[\s\p{Cf}\p{Cc}]/u.test(text[start++] ?? "")) return undefined;
    }
    tokens.push({ start, end: start + word.length });
    start += word.length;
  }
  return tokens;
}

/** A post as a table with a row for each token. */
export interface TokenTable {
  tokens: Span[];
  words: string[];
  /** Absent for an unlabelled post. */
  tags?: string[];
  /** For each token, the index of the post's own token that it is, or is a piece of. */
  origins: number[];
}

/** A post's entities for a format in which none may overlap. */
export function flatEntities({ entities = [], source }: Document, report: Reporter): Entity[] {
  return withoutOverlaps(entities, (lost) =>
    report.note(
      "overlapping",
      `${quote(lost.text)} overlaps another span, and only the longer can be written.`,
      source,
    ),
  );
}

export function tokenTable(document: Document, { scheme }: WriteOptions, report: Reporter): TokenTable {
  const { text, source } = document;
  const whole = document.tokens ?? tokenize(text);
  const entities = flatEntities(document, report);
  if (scheme === "io" || (scheme === "plain" && !document.plain)) {
    const joined = entities.find(({ start, label }, index) => {
      const before = entities[index - 1];
      return before?.label === label && text.slice(before.end, start).trim() === "";
    });
    if (joined) report.note("lossy", `${quote(joined.text)} joins the entity before it in this scheme.`, source);
  }
  const { tokens, spans } = alignEntities({ text, tokens: whole, entities });
  if (tokens.length === 0) report.note("lossy", "This post has no tokens.", source);
  else if (spans.length < entities.length) report.note("lossy", "A span that holds no token was left out.", source);
  const tags = encodeTags(spans, tokens.length, scheme ?? (document.plain ? "plain" : "iob2"));
  let origin = 0;
  const origins = tokens.map(({ end }) => {
    while (whole[origin].end < end) origin++;
    return origin;
  });
  const words = tokens.map(({ start, end }) => text.slice(start, end));
  return { tokens, words, tags: document.entities && tags, origins };
}

/** A value that may stand between tabs. */
export function oneCell(value: string): string {
  return value.replace(/[\t\r\n]/g, " ");
}

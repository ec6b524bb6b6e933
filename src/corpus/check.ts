// Counts and faults of labelled corpora.

import type { Document } from "../core/document.ts";
import { describeSource } from "../core/errors.ts";
import { fingerprint } from "../core/text/fingerprint.ts";
import type { InputFormat } from "./format-names.ts";
import { type Problem, type ProblemKind, quote } from "./problems.ts";
import { decodeTags, detectScheme, isWellFormed, type Scheme } from "./schemes.ts";
import { spanSources } from "./spans.ts";

export interface CheckedFile {
  file: string;
  format?: InputFormat;
  documents: readonly Document[];
}

export interface FileCounts {
  file: string;
  format?: InputFormat;
  posts: number;
  /** Of the posts that come with their own. */
  tokens: number;
  entities: number;
  scheme?: Scheme;
  /** Entities of each type, the commonest first. */
  labels: Record<string, number>;
}

export interface CheckReport {
  files: FileCounts[];
  problems: Problem[];
}

type Note = (kind: ProblemKind, message: string, post: Document) => void;

/** Formats in which a post's tokens lie on the lines that follow its own. */
const TOKEN_PER_LINE: (InputFormat | undefined)[] = ["conll", "crfsuite", "calcs", "csv", "tsv", "token-csv", "xlsx"];

const placeOf = ({ source }: Document): string => (source ? describeSource(source) : "an earlier post");

const nearly = (a: Document, b: Document): string => (a.text === b.text ? "" : "nearly ");

function schemeOf(documents: readonly Document[]): Scheme | undefined {
  const tags = documents.flatMap((post) => (post.tags ? [post.tags] : []));
  return tags.length === 0 ? undefined : documents[0].plain ? "plain" : detectScheme(tags);
}

function countsOf(documents: readonly Document[]): Omit<FileCounts, "file"> {
  const labels = new Map<string, number>();
  const entities = documents.flatMap((post) => post.entities ?? []);
  for (const { label } of entities) labels.set(label, (labels.get(label) ?? 0) + 1);
  return {
    posts: documents.length,
    tokens: documents.reduce((total, { tokens = [] }) => total + tokens.length, 0),
    entities: entities.length,
    labels: Object.fromEntries([...labels].sort((a, b) => b[1] - a[1])),
  };
}

function checkSpans(post: Document, format: InputFormat | undefined, scheme: Scheme | undefined, note: Note): void {
  const { entities = [], tags, text, tokens = [] } = post;
  let furthest = entities[0];
  for (const entity of entities.slice(1)) {
    if (entity.start < furthest.end) {
      note(
        "overlapping",
        `${quote(entity.text)} (${entity.label}) overlaps ${quote(furthest.text)} (${furthest.label}).`,
        { ...post, source: spanSources.get(entity) ?? post.source },
      );
    }
    if (entity.end > furthest.end) furthest = entity;
  }
  if (!tags || !scheme) return;
  const spans = decodeTags(tags, scheme);
  for (const [index, span] of spans.entries()) {
    if (isWellFormed(tags, span, spans[index - 1], scheme)) continue;
    const words = quote(text.slice(tokens[span.first].start, tokens[span.last].end));
    const line = post.source?.line && post.source.line + (TOKEN_PER_LINE.includes(format) ? span.first : 0);
    const message = `${words} is tagged ${tags.slice(span.first, span.last + 1).join(" ")}, which ${scheme} does not allow.`;
    note("illegal", message, { ...post, source: post.source && { ...post.source, line } });
  }
}

function checkLabelCase(documents: readonly Document[], note: Note): void {
  const usual = new Map<string, string>();
  for (const label of Object.keys(countsOf(documents).labels).reverse()) usual.set(label.toLowerCase(), label);
  for (const post of documents) {
    for (const { label, text } of post.entities ?? []) {
      const other = usual.get(label.toLowerCase());
      if (other !== label)
        note("label-case", `The label ${label} of ${quote(text)} differs only in case from ${other}.`, post);
    }
  }
}

/** A model learns two things for one if some posts have `@name` as one token and others as two. */
function checkMarkers(documents: readonly Document[], note: Note): void {
  const wordsOf = ({ text, tokens = [] }: Document): string[] => tokens.map(({ start, end }) => text.slice(start, end));
  for (const marker of "@#") {
    const apart = documents.filter((post) => wordsOf(post).slice(0, -1).includes(marker));
    const joined = documents.filter((post) => wordsOf(post).some((word) => word.length > 1 && word[0] === marker));
    // "@" also means "at", and "#" "number", so a few prove nothing.
    if (apart.length === 0 || Math.min(apart.length, joined.length) < (apart.length + joined.length) / 10) continue;
    const message = `${marker} is a token of its own in ${apart.length} posts, but starts a longer one in ${joined.length}, such as ${placeOf(joined[0])}.`;
    note("mixed-markers", message, apart[0]);
  }
}

/** Counts each file's entities and finds its faults. A post that two files share is a leak between them. */
export function checkDocuments(files: readonly CheckedFile[], inputScheme?: Scheme): CheckReport {
  const problems: Problem[] = [];
  const note: Note = (kind, message, { source }) => problems.push({ kind, message, ...source });
  const inEarlierFiles = new Map<number, Document>();
  const counts = files.map(({ file, format, documents }) => {
    const detected = schemeOf(documents);
    const scheme = detected && (inputScheme ?? detected);
    const inThisFile = new Map<number, Document>();
    for (const post of documents) {
      checkSpans(post, format, scheme, note);
      const key = fingerprint(post.text);
      const [copy, leak] = [inThisFile.get(key), inEarlierFiles.get(key)];
      if (leak) note("leak", `${quote(post.text)} ${nearly(post, leak)}repeats ${placeOf(leak)}.`, post);
      if (copy) note("duplicate", `${quote(post.text)} ${nearly(post, copy)}repeats ${placeOf(copy)}.`, post);
      else inThisFile.set(key, post);
    }
    for (const [key, post] of inThisFile) if (!inEarlierFiles.has(key)) inEarlierFiles.set(key, post);
    return { file, format, scheme, ...countsOf(documents) };
  });
  const all = files.flatMap(({ documents }) => documents);
  checkLabelCase(all, note);
  checkMarkers(all, note);
  return { files: counts, problems };
}

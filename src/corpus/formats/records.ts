// Posts as JSON records with a text and spans: ours, spaCy's, Prodigy's and doccano's.

import type { Document, Span } from "../../core/document.ts";
import type { Source } from "../../core/errors.ts";
import { splitTokens } from "../../core/text/align.ts";
import { OFFSET_UNITS, type OffsetUnit } from "../../core/text/offsets.ts";
import { tokenize } from "../../core/text/tokenize.ts";
import { besideFields, fieldsWithout, noTextField, textNames, valueAt } from "../fields.ts";
import { isObject, type JsonObject, stringifyJson } from "../json-text.ts";
import type { ReadOptions, WriteOptions } from "../options.ts";
import { badInput, quote } from "../problems.ts";
import { type ForeignSpan, type InputUnit, indexer, inUnit, resolveSpans } from "../units.ts";
import type { Writer, WriterFactory } from "../writer.ts";

/** Fields that hold spans. A post's `label` may as well be its sentiment, so the value's shape must fit too. */
const SPAN_FIELDS = ["entities", "spans", "ents", "label", "labels", "annotations"];
const EITHER: InputUnit[] = ["utf16", "codepoint"];

export function parseSpan(item: unknown, source: Source): ForeignSpan {
  const object: JsonObject = Array.isArray(item)
    ? { start: item[0], end: item[1], label: item[2] }
    : isObject(item)
      ? item
      : {};
  const { start = object.start_offset, end = object.end_offset, label = object.type, text, score } = object;
  if (!Number.isInteger(start) || !Number.isInteger(end) || typeof label !== "string" || label.trim() === "") {
    const remedy =
      typeof label === "number" ? "Export label names, not their ids." : "Correct it, or give --skip-invalid.";
    throw badInput(`${quote(stringifyJson(item))} is not a span with a start, an end and a label.`, remedy, source);
  }
  return {
    start: start as number,
    end: end as number,
    label: label.trim(),
    text: typeof text === "string" ? text : undefined,
    score: typeof score === "number" ? score : undefined,
  };
}

function holdsSpans(value: unknown): value is unknown[] {
  if (!Array.isArray(value)) return false;
  const [first] = value;
  return (
    value.length === 0 || Array.isArray(first) || (isObject(first) && ("start" in first || "start_offset" in first))
  );
}

export function isStrings(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === "string");
}

/** The text, and the field that it is in. */
export function findText(record: JsonObject, { textField }: ReadOptions, source: Source): [string, string] {
  if (!textField && typeof record.text === "string") return [record.text, "text"];
  const names = Object.keys(record);
  const found = textField ? [textField] : textNames(names.filter((name) => typeof record[name] === "string"));
  const text = found.length === 1 ? valueAt(record, found[0]) : undefined;
  if (typeof text === "string") return [text, found[0]];
  if (!textField && found.length === 0 && "text" in record) {
    throw badInput('Its "text" is not a string.', "Correct it, or give --skip-invalid.", source);
  }
  throw noTextField(names, textField, source);
}

/** Tokens with offsets, in the first of `units` where all are in order and hold their text. */
function parseTokens(text: string, value: unknown, units: readonly InputUnit[]): Span[] | undefined {
  if (!Array.isArray(value) || !value.every(isObject)) return undefined;
  for (const unit of units) {
    const indexOf = indexer(text, unit);
    const tokens = value.map(({ start, end }) => ({ start: indexOf(start as number), end: indexOf(end as number) }));
    const fits = (tokens as Span[]).every(({ start, end }, index) => {
      const inOrder = Number.isInteger(start) && start >= (tokens[index - 1]?.end ?? 0) && end >= start;
      return (
        inOrder && Number.isInteger(end) && (value[index].text ?? text.slice(start, end)) === text.slice(start, end)
      );
    });
    if (fits) return tokens as Span[];
  }
}

/** The units that a record's offsets may be in, going by the tool that writes its shape. */
function unitsOf(field: string | undefined, checked: boolean, { from, inputOffsets }: ReadOptions): InputUnit[] {
  if (inputOffsets) return [inputOffsets];
  const isPython = from === "spacy" || from === "prodigy" || field === "spans" || field === "ents";
  if (isPython) return checked ? ["codepoint", "utf16"] : ["codepoint"];
  return checked ? [...EITHER, "utf8"] : EITHER;
}

/** Moves `tokens`, and what is known of each, from the record's fields into the post. */
function takeTokens(post: Document, record: JsonObject, units: readonly InputUnit[], taken: string[]): void {
  const tokens = parseTokens(post.text, record.tokens, units);
  if (!tokens) return;
  post.tokens = tokens;
  taken.push("tokens");
  const { columns } = record;
  if (
    isObject(columns) &&
    Object.values(columns).every((values) => isStrings(values) && values.length === tokens.length)
  ) {
    post.columns = columns as Document["columns"];
    taken.push("columns");
  }
}

export function readRecord(record: JsonObject, options: ReadOptions, source: Source): Document {
  const [text, textField] = findText(record, options, source);
  const post: Document = { text, source };
  const taken = textField === "text" ? ["text"] : [];
  const lists = SPAN_FIELDS.filter((name) => holdsSpans(record[name]));
  const field = lists.find((name) => (record[name] as unknown[]).length > 0) ?? lists[0];
  if (options.ignoreLabels) {
    // Our own earlier result is replaced. Another tool's labels stay as they are.
    if (lists[0] === "entities" && (record.entities as JsonObject[]).every((item) => typeof item?.text === "string")) {
      taken.push("entities");
      if (record.tokens) takeTokens(post, record, [...EITHER, "utf8"], taken);
    }
  } else {
    const spans = field ? (record[field] as unknown[]).map((item) => parseSpan(item, source)) : [];
    const stated = field === "label" ? OFFSET_UNITS.find((unit) => unit === record.offsets) : undefined;
    const units =
      stated && !options.inputOffsets
        ? [stated]
        : unitsOf(
            field,
            spans.every((span) => span.text !== undefined),
            options,
          );
    if (stated) taken.push("offsets");
    if (field) {
      post.entities = resolveSpans(text, spans, units, source).entities;
      taken.push(field);
    }
    if (record.tokens) takeTokens(post, record, units, taken);
    if (record.plain === true && post.tokens) post.plain = true;
    if (isStrings(record.labelled)) post.labelled = record.labelled;
    taken.push(...["plain", "labelled"].filter((name) => name in post));
  }
  const fields = fieldsWithout(record, ...taken);
  if (fields) post.fields = fields;
  return post;
}

/** A post as we write it: its own fields, then `text` and `entities`. */
export function toRecord(post: Document, { offsets, tokens: withTokens }: WriteOptions = {}): JsonObject {
  const { text, entities } = post;
  const ours: JsonObject = { text };
  if (entities) ours.entities = inUnit(text, entities, offsets);
  const tokens = post.tokens ?? (withTokens || post.plain ? tokenize(text) : undefined);
  if (tokens) {
    ours.tokens = inUnit(
      text,
      tokens.map(({ start, end }) => ({ text: text.slice(start, end), start, end })),
      offsets,
    );
    if (post.columns) ours.columns = post.columns;
  }
  if (post.plain) ours.plain = true;
  if (post.labelled) ours.labelled = post.labelled;
  return besideFields(post.fields, ours);
}

/** Writes one JSON value on each line. */
export function jsonLines(shape: (post: Document) => unknown): Writer {
  return { write: (post) => `${post.fields ? stringifyJson(shape(post)) : JSON.stringify(shape(post))}\n` };
}

/** Writes one JSON array, with a line for each item. */
export function jsonArray(shape: (post: Document) => unknown): Writer {
  let count = 0;
  return {
    write: (post) => `${count++ === 0 ? "[" : ","}\n${stringifyJson(shape(post))}`,
    end: () => (count === 0 ? "[]\n" : "\n]\n"),
  };
}

export const writeJsonLines: WriterFactory = (options) => jsonLines((post) => toRecord(post, options));
export const writeJson: WriterFactory = (options) => jsonArray((post) => toRecord(post, options));

function triples({ text, entities = [] }: Document, unit: OffsetUnit): [number, number, string][] {
  return inUnit(text, entities, unit).map(({ start, end, label }) => [start, end, label]);
}

export const writeSpacy: WriterFactory = ({ offsets = "codepoint" }) =>
  jsonLines((post) => [
    post.text,
    besideFields(post.fields, post.entities ? { entities: triples(post, offsets) } : {}),
  ]);

/**
 * doccano shows offsets as UTF-16 units, and its files do not say so. Where that matters, `offsets` in the record does,
 * and doccano keeps it as metadata.
 */
export const writeDoccano: WriterFactory = ({ offsets = "utf16" }) =>
  jsonLines((post) => {
    const { text, entities, fields } = post;
    const matters = entities?.length && (offsets === "utf8" || /[\ud800-\udfff]/.test(text));
    return besideFields(fields, {
      text,
      ...(entities && { label: triples(post, offsets) }),
      ...(matters && { offsets }),
    });
  });

/** Prodigy wants every span on the edges of the tokens given with it. */
export const writeProdigy: WriterFactory = ({ offsets = "codepoint" }) =>
  jsonLines(({ text, entities, fields, tokens: own = tokenize(text) }) => {
    const tokens = splitTokens(own, entities ?? []).map(({ start, end }, id) => {
      return { text: text.slice(start, end), start, end, id, ws: text[end] === " " };
    });
    const starts = new Map(tokens.map(({ start, id }) => [start, id]));
    const ends = new Map(tokens.map(({ end, id }) => [end, id]));
    const spans = entities?.map((entity) => ({
      ...entity,
      token_start: starts.get(entity.start),
      token_end: ends.get(entity.end),
    }));
    return besideFields(fields, {
      text,
      tokens: inUnit(text, tokens, offsets),
      ...(spans && { spans: inUnit(text, spans, offsets) }),
    });
  });

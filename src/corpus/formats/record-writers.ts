// Posts as JSON records: ours, spaCy's, Prodigy's, doccano's and Hugging Face's.

import type { Document } from "../../core/document.ts";
import { splitTokens } from "../../core/text/align.ts";
import type { OffsetUnit } from "../../core/text/offsets.ts";
import { tokenize } from "../../core/text/tokenize.ts";
import { besideFields } from "../fields.ts";
import { type JsonObject, stringifyJson } from "../json-text.ts";
import type { WriteOptions } from "../options.ts";
import { flatEntities, tokenTable } from "../tagged.ts";
import { inUnit } from "../units.ts";
import type { Writer, WriterFactory } from "../writer.ts";
import { labelFields } from "./records.ts";

/** A post as we write it: its own fields, then `text` and `entities`. */
export function toRecord(post: Document, { offsets, tokens: withTokens }: WriteOptions = {}): JsonObject {
  const { text, entities } = post;
  const ours: JsonObject = { text };
  if (entities) ours.entities = inUnit(text, entities, offsets);
  const tokens = post.tokens ?? (withTokens || post.plain ? tokenize(text) : undefined);
  if (tokens) {
    const words = tokens.map(({ start, end }) => ({ text: text.slice(start, end), start, end }));
    ours.tokens = inUnit(text, words, offsets);
    if (post.columns) ours.columns = post.columns;
  }
  if (post.plain) ours.plain = true;
  if (post.labelled) ours.labelled = post.labelled;
  return besideFields(post.fields, ours);
}

/** Writes one JSON value on each line. */
function jsonLines(shape: (post: Document) => unknown): Writer {
  return { write: (post) => `${post.fields ? stringifyJson(shape(post)) : JSON.stringify(shape(post))}\n` };
}

/** Writes one JSON array, with a line for each item. */
export function jsonArray(shape: (post: Document, number: number) => unknown): Writer {
  let count = 0;
  return {
    write: (post) => `${count++ === 0 ? "[" : ","}\n${stringifyJson(shape(post, count))}`,
    end: () => (count === 0 ? "[]\n" : "\n]\n"),
  };
}

export const writeJsonLines: WriterFactory = (options) => jsonLines((post) => toRecord(post, options));
export const writeJson: WriterFactory = (options) => jsonArray((post) => toRecord(post, options));

/** Another tool's record. Fields that would be read as its labels, or as a verdict on them, are renamed. */
function foreignRecord({ fields, entities }: Document, ours: JsonObject, ...verdicts: string[]): JsonObject {
  if (!fields || !entities) return besideFields(fields, ours);
  const rivals = [...labelFields({ ...ours, ...fields }), ...labelFields({ ...fields, ...ours }), ...verdicts];
  return besideFields(fields, { ...ours, ...Object.fromEntries(rivals.map((name) => [name, ours[name]])) });
}

function triples({ text, entities = [] }: Document, unit: OffsetUnit): [number, number, string][] {
  return inUnit(text, entities, unit).map(({ start, end, label }) => [start, end, label]);
}

/** spaCy refuses spans that overlap, and any key among the annotations that it does not know. */
export const writeSpacy: WriterFactory = ({ offsets = "codepoint" }, report) =>
  jsonLines((post) => {
    if (post.fields) report.tally("Posts whose other fields were left out, since spaCy takes none", post.source);
    return [
      post.text,
      post.entities ? { entities: triples({ ...post, entities: flatEntities(post, report) }, offsets) } : {},
    ];
  });

/**
 * doccano shows offsets as UTF-16 units, and its files do not say so. Where that matters, `offsets` in the record does,
 * and doccano keeps it as metadata.
 */
export const writeDoccano: WriterFactory = ({ offsets = "utf16" }) =>
  jsonLines((post) => {
    const { text, entities } = post;
    const matters = entities?.length && (offsets === "utf8" || /[\ud800-\udfff]/.test(text));
    return foreignRecord(
      post,
      { text, ...(entities && { label: triples(post, offsets) }), ...(matters && { offsets }) },
      "offsets",
    );
  });

/** Prodigy wants every span on the edges of the tokens given with it. No person has answered a prediction. */
export const writeProdigy: WriterFactory = ({ offsets = "codepoint", predicted }) =>
  jsonLines((post) => {
    const { text, entities, tokens: own = tokenize(text) } = post;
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
    const ours = { text, tokens: inUnit(text, tokens, offsets), ...(spans && { spans: inUnit(text, spans, offsets) }) };
    return foreignRecord(post, ours, ...(predicted || post.predicted ? ["answer", "annotation_id"] : []));
  });

/** Tags are written as names. The text goes along where the words, joined by spaces, would not restore it. */
export const writeHuggingFace: WriterFactory = (options, report) =>
  jsonLines((post) => {
    const { words, tags } = tokenTable(post, options, report);
    const text = post.text === words.join(" ") ? undefined : { text: post.text };
    return foreignRecord(post, { ...text, tokens: words, ...(tags && { ner_tags: tags }) });
  });

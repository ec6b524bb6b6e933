// A record, from JSON or a table's row, as a post. Its labels are in one field, and all others pass through.

import type { Document, Span } from "../../core/document.ts";
import type { Source } from "../../core/errors.ts";
import { OFFSET_UNITS } from "../../core/text/offsets.ts";
import { fieldsWithout, findText, noTextField, outlineOf } from "../fields.ts";
import type { Input } from "../input.ts";
import { isObject, isStrings, type JsonObject } from "../json-text.ts";
import type { ReadOptions } from "../options.ts";
import { asLabelled } from "../predictions.ts";
import { badInput, quote } from "../problems.ts";
import { type InputUnit, indexer } from "../units.ts";
import { entitiesIn, holdsSpans, namesByLabel } from "./span-lists.ts";
import { holdsTags, wordsField, wordsReader } from "./token-records.ts";

const SPAN_FIELDS = ["entities", "spans", "ents", "label", "labels", "annotations"];
const TAG_FIELDS = ["ner_tags", "ner", "tags", "labels", "entities"];
export const LABEL_FIELDS = [...new Set([...SPAN_FIELDS, ...TAG_FIELDS])];

/** Label Studio's flat exports have a record for each annotation, and name the spans as the project did. */
export const isFlatTask = (record: JsonObject): boolean => "annotation_id" in record && "annotator" in record;

/** The fields that hold labels, the likeliest first. `tag` adds `entities` to a record, so that wins even when empty. */
export function labelFields(record: JsonObject, hasText = true): string[] {
  const others = isFlatTask(record)
    ? Object.keys(record).filter(
        (name) => Array.isArray((record[name] as JsonObject[])?.[0]?.labels) && !name.startsWith("original_"),
      )
    : [];
  const lists = [...SPAN_FIELDS, ...others].filter((name) => hasText && holdsSpans(record[name]));
  const leading = lists.filter((name) => name === "entities" || (record[name] as unknown[]).length > 0);
  const tags = record.tokens || record.words ? TAG_FIELDS.filter((name) => holdsTags(record, name, hasText)) : [];
  return [...new Set([...leading, ...tags, ...lists])];
}

/** The units that a field's offsets may be in, going by the tool that writes its shape. */
function unitsOf(
  record: JsonObject,
  field: string,
  { from, inputOffsets }: ReadOptions,
  checked: boolean,
): InputUnit[] {
  const stated = inputOffsets ?? (field === "label" ? OFFSET_UNITS.find((unit) => unit === record.offsets) : undefined);
  if (stated) return [stated];
  const isPython =
    from === "spacy" ||
    from === "prodigy" ||
    field === "spans" ||
    field === "ents" ||
    (isFlatTask(record) && field !== "entities");
  if (isPython) return checked ? ["codepoint", "utf16"] : ["codepoint"];
  return checked ? ["utf16", "codepoint", "utf8"] : ["utf16", "codepoint"];
}

/** Tokens with offsets, in the first of `units` where all are in order and hold their text. */
function parseTokens(text: string, value: unknown, units: readonly InputUnit[]): Span[] | undefined {
  if (!Array.isArray(value) || !value.every(isObject)) return undefined;
  for (const unit of units) {
    const indexOf = indexer(text, unit);
    const tokens = value.map(({ start, end }) => ({
      start: indexOf(start as number),
      end: indexOf(end as number),
    })) as Span[];
    const fits = tokens.every(({ start, end }, index) => {
      const inOrder = start >= (tokens[index - 1]?.end ?? 0) && end >= start;
      return inOrder && (value[index].text ?? text.slice(start, end)) === text.slice(start, end);
    });
    if (fits) return tokens;
  }
}

/** Moves what we write beside `entities` from the record into the post. The result names the fields taken. */
function takeOurs(post: Document, record: JsonObject, units: readonly InputUnit[]): string[] {
  const { columns, plain, labelled } = record;
  const tokens = parseTokens(post.text, record.tokens, units);
  const fits = (values: unknown): boolean => isStrings(values) && values.length === tokens?.length;
  const ours = {
    ...(tokens && { tokens }),
    ...(tokens && isObject(columns) && Object.values(columns).every(fits) && { columns }),
    ...(tokens && plain === true && { plain }),
    ...(isStrings(labelled) && { labelled }),
  };
  Object.assign(post, ours);
  return Object.keys(ours);
}

/** Makes the reader for one file, whose tool and tag scheme are learnt from its first records. */
export function recordReader(
  input: Input,
  sample: readonly JsonObject[],
): (record: JsonObject, source: Source, from?: ReadOptions["from"]) => Document | undefined {
  const { options, report } = input;
  const { textField, tagColumn, ignoreLabels } = options;
  const chosen = tagColumn === undefined ? undefined : tagColumn === "none" ? [] : [`${tagColumn}`];
  const isProdigy =
    options.from === "prodigy" || sample.some((record) => record.spans ?? record._view_id ?? record._task_hash);
  const readWords = wordsReader(input, sample);
  let isByLabel = sample.some(({ entities }) => namesByLabel(entities)?.length);
  let lastTask: unknown;
  let { onOutline } = options;

  /** Why a labelling tool's record is no post of the corpus, if it is not. */
  function reasonToLeave(record: JsonObject): string | undefined {
    if (isProdigy && (record.answer === "reject" || record.answer === "ignore"))
      return `Posts whose answer is "${record.answer}"`;
    if (!isFlatTask(record)) return undefined;
    const repeats = record.id !== undefined && record.id === lastTask;
    lastTask = record.id;
    return repeats ? "Earlier annotations of the same task" : undefined;
  }

  return (written, source, from = options.from) => {
    const names = ignoreLabels ? undefined : namesByLabel(written.entities);
    // An empty object is an answer only in a file that has others.
    isByLabel ||= !!names?.length;
    const record = names && isByLabel ? { ...written, entities: names } : written;
    const reason = ignoreLabels ? undefined : reasonToLeave(record);
    if (reason) return void report.tally(`${reason}, left out`, source);
    onOutline?.(outlineOf(record, textField));
    onOutline = undefined;
    const [text, name] = findText(record, textField, source) ?? [];
    if (text === undefined && (textField || !wordsField(record)))
      throw noTextField(Object.keys(record), textField, source);
    const [field, rival] = ignoreLabels ? [] : (chosen ?? labelFields(record, text !== undefined));
    const list = field === undefined ? undefined : record[field];
    if (chosen && field && !Array.isArray(list))
      throw badInput(`There is no list named ${quote(field)}.`, "Check --tag-column.", source);

    let post: Document = { text: text as string, source };
    const taken = [field];
    if (text === undefined || (list && !holdsSpans(list) && wordsField(record))) {
      post = readWords(record, text, field, source);
      if (!ignoreLabels) taken.push(wordsField(record) as string, "annotation_offsets");
    } else if (!ignoreLabels) {
      const units = (checked: boolean): InputUnit[] => unitsOf(record, field, { ...options, from }, checked);
      const spans = (list as JsonObject[] | undefined)?.filter(
        (span) => span?.answer !== "reject" && span?.answer !== "ignore",
      );
      // These tools leave the list out where a person found nothing.
      const isAnswered = isProdigy ? record.answer === "accept" : isFlatTask(record) && Boolean(record.annotation_id);
      if (spans || (isAnswered && !chosen)) post.entities = entitiesIn(post, spans ?? [], units, report);
      if (isAnswered && field !== "entities") post = asLabelled(post);
      if (field === "entities" && spans?.length === 0 && (record[rival] as unknown[])?.length > 0)
        post.predicted = true;
      if (field === "label" && OFFSET_UNITS.some((unit) => unit === record.offsets)) taken.push("offsets");
      if (record.tokens || record.labelled) taken.push(...takeOurs(post, record, units(true)));
    } else if (Array.isArray(record.entities)) {
      // The result of an earlier run is replaced. Labels stay, as fields.
      if (record.entities.every((entity) => typeof entity?.score === "number")) taken.push("entities");
      taken.push(...takeOurs(post, record, ["utf16", "codepoint", "utf8"]));
    }
    const fields = fieldsWithout(record, ...taken, ...(name === "text" && post.text === text ? [name] : []));
    if (fields) post.fields = fields;
    return post;
  };
}

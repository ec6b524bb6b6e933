// Every JSON format. Each record is read according to its shape, so `from` only settles what a shape leaves open.

import type { Document } from "../../core/document.ts";
import type { Source } from "../../core/errors.ts";
import { fieldsWithout, holdsText } from "../fields.ts";
import type { Input } from "../input.ts";
import { isObject, type JsonObject } from "../json-text.ts";
import { badInput } from "../problems.ts";
import { type JsonRecord, jsonRecords } from "./json-values.ts";
import { isTask, readTask } from "./label-studio.ts";
import { readRecord } from "./records.ts";
import { socialText, unwrap } from "./social.ts";
import { isTokenRecord, tokenRecordReader } from "./token-records.ts";

function socialPost(record: JsonObject, text: string, source: Source): Document {
  return { text, fields: record.text === text ? fieldsWithout(record, "text") : record, source };
}

export async function* readJson(input: Input): AsyncGenerator<Document[]> {
  const { options, report } = input;
  let readTokens: ReturnType<typeof tokenRecordReader> | undefined;
  let batch: JsonRecord[] = [];

  function read(value: unknown, source: Source, documents: Document[]): void {
    if (typeof value === "string") documents.push({ text: value, source });
    else if (Array.isArray(value) && typeof value[0] === "string" && isObject(value[1])) {
      const spacy = { ...options, inputOffsets: options.inputOffsets ?? "codepoint" };
      documents.push(readRecord({ ...value[1], text: value[0] }, spacy, source));
    } else if (!isObject(value)) {
      throw badInput("This record is not a post.", 'Give an object with a "text", or give --skip-invalid.', source);
    } else if (isTask(value)) documents.push(readTask(value, input, source));
    else if (isTokenRecord(value, input)) {
      readTokens ??= tokenRecordReader(input, batch.map((record) => record.value).filter(isObject));
      documents.push(readTokens(value, source));
    } else readObject(value, source, documents);
  }

  function readObject(record: JsonObject, source: Source, documents: Document[]): void {
    const { textField, from, ignoreLabels } = options;
    // What we wrote ourselves already has its whole text in `text`.
    const isOurs = Array.isArray(record.entities) || "original_text" in record;
    const text = textField || (isOurs && "text" in record) ? undefined : socialText(record, from);
    const inner = text === undefined && !holdsText(record, textField) ? unwrap(record) : undefined;
    if (inner) for (const item of inner) report.attempt(() => read(item, source, documents));
    else if (text !== undefined) documents.push(socialPost(record, text, source));
    else if (!ignoreLabels && "spans" in record && (record.answer === "reject" || record.answer === "ignore")) {
      report.note("lossy", `A post whose answer is "${record.answer}" was left out.`, source);
    } else documents.push(readRecord(record, options, source));
  }

  for await (batch of jsonRecords(input)) {
    const documents: Document[] = [];
    for (const { value, source } of batch) report.attempt(() => read(value, source, documents));
    yield documents;
  }
}

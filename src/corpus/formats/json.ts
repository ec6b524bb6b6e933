// Every JSON format. Each record is read according to its shape, so `from` only settles what a shape leaves open.

import type { Document } from "../../core/document.ts";
import type { Source } from "../../core/errors.ts";
import { textFieldsOf } from "../fields.ts";
import type { Input } from "../input.ts";
import { isObject, type JsonObject } from "../json-text.ts";
import { badInput } from "../problems.ts";
import { retweetReference } from "../retweets.ts";
import { jsonRecords } from "./json-values.ts";
import { isTask, readTask } from "./label-studio.ts";
import { recordReader } from "./records.ts";
import { type Included, noticeKind, socialText } from "./social.ts";
import { wrapperField } from "./wrappers.ts";

export async function* readJson(input: Input): AsyncGenerator<Document[]> {
  const { options, report } = input;
  const { textField, from } = options;
  let readRecord: ReturnType<typeof recordReader> | undefined;
  let sample: JsonObject[] = [];
  let documents: Document[] = [];

  /** Reads the posts of a wrapper. X sends the originals of retweets beside them. */
  function readInner({ includes, errors }: JsonObject, inner: unknown, source: Source): undefined {
    const originals = isObject(includes) ? [includes.tweets ?? includes.posts].flat().filter(isObject) : [];
    const included = new Map(originals.map((tweet) => [tweet.id, tweet]));
    const items = [inner].flat();
    if (items.length === 0) report.tally("Answers with no posts, left out", source);
    if (Array.isArray(errors)) for (const _ of errors) report.tally("Errors from the API, left out", source);
    for (const item of items) read(item, source, included);
  }

  function readObject(record: JsonObject, source: Source, included?: Included): Document | undefined {
    if (isTask(record)) return readTask(record, input, source);
    // What we wrote ourselves already has its whole text in `text`.
    const isOurs = "text" in record && (Array.isArray(record.entities) || "original_text" in record);
    const text = textField || isOurs ? undefined : socialText(record, included, from);
    if (text !== undefined && text !== record.text) return { text, fields: record, source };
    if (!isOurs && retweetReference(record) && `${record.text}`.endsWith("…")) {
      report.tally("Retweets cut short, whose originals the file lacks", source);
    }
    const name = wrapperField(record, textField, sample.length < 2, source);
    if (name !== undefined) return readInner(record, record[name], source);
    const notice = textFieldsOf(record, textField).length === 0 && noticeKind(record);
    if (notice) return void report.tally(`${notice}, left out`, source);
    readRecord ??= recordReader(input, sample);
    return readRecord(record, source);
  }

  function read(value: unknown, source: Source, included?: Included): void {
    const post = report.attempt(() => {
      if (typeof value === "string") return { text: value, source };
      if (isObject(value)) return readObject(value, source, included);
      if (!Array.isArray(value) || typeof value[0] !== "string" || !isObject(value[1])) {
        throw badInput("This record is not a post.", 'Give an object with a "text", or give --skip-invalid.', source);
      }
      readRecord ??= recordReader(input, sample);
      return readRecord({ ...value[1], text: value[0] }, source, "spacy");
    });
    if (post) documents.push(post);
  }

  for await (const batch of jsonRecords(input)) {
    if (sample.length < 2) sample = [...sample, ...batch.map(({ value }) => value).filter(isObject)];
    for (const { value, source } of batch) read(value, source);
    yield documents;
    documents = [];
  }
}

// Every JSON format. Each record is read according to its shape, so `from` only settles what a shape leaves open.

import type { Document } from "../../core/document.ts";
import type { Source } from "../../core/errors.ts";
import { textFieldsOf } from "../fields.ts";
import type { Input } from "../input.ts";
import { isObject, type JsonObject } from "../json-text.ts";
import { badInput, quote } from "../problems.ts";
import { jsonRecords } from "./json-values.ts";
import { isTask, readTask } from "./label-studio.ts";
import { LABEL_FIELDS, recordReader, WORD_FIELDS } from "./records.ts";
import { noticeKind, retweetReference, socialText } from "./social.ts";

/** Where APIs usually put their posts. */
const LISTS = ["data", "statuses", "results", "feed", "posts", "records", "tweets", "items"];
/** Lists of things with a text that are parts of a post. */
const PARTS = [...LABEL_FIELDS, ...WORD_FIELDS, "includes", "errors", "hashtags", "mentions", "attachments"];
const STATUS = ["status", "code", "success", "ok"];
const NONE = new Map<unknown, JsonObject>();

export async function* readJson(input: Input): AsyncGenerator<Document[]> {
  const { options, report } = input;
  const { textField, from } = options;
  let readRecord: ReturnType<typeof recordReader> | undefined;
  let sample: JsonObject[] = [];
  let documents: Document[] = [];

  const hasText = (record: JsonObject): boolean => textFieldsOf(record, textField).length > 0;

  /** Whether a value is a post, or has posts no deeper than `depth` levels inside it. */
  function holdsPosts(value: unknown, depth: number): boolean {
    if (Array.isArray(value)) return value.some((item) => isObject(item) && holdsPosts(item, depth));
    if (!isObject(value)) return false;
    if (
      hasText(value) ||
      isTask(value) ||
      socialText(value, NONE) !== undefined ||
      WORD_FIELDS.some((name) => name in value)
    )
      return true;
    return depth > 0 && Object.values(value).some((inner) => holdsPosts(inner, depth - 1));
  }

  /** The field in which an API's answer or an archive's entry has its posts; nothing if the record is no such wrapper. */
  function wrapped(record: JsonObject, source: Source): string | undefined {
    const own = textFieldsOf(record, textField);
    if (
      (textField ? own.length > 0 : "text" in record || "full_text" in record) ||
      WORD_FIELDS.some((name) => name in record)
    )
      return undefined;
    const names = Object.keys(record);
    // The `message` of {"status": 200, "message": "success"} is no post.
    const isAnswer = own.length === 0 || (own[0] === "message" && STATUS.some((name) => name in record));
    const mayWrap = (name: string): boolean =>
      Array.isArray(record[name]) ||
      (isAnswer && (names.length === 1 || own.length > 0 || /^(?:data|tweet|results?|response)$/.test(name)));
    const found = names.filter((name) => !PARTS.includes(name) && mayWrap(name) && holdsPosts(record[name], 2));
    const usual = LISTS.find(
      (name) => found.includes(name) || (isAnswer && found.length === 0 && Array.isArray(record[name])),
    );
    if (usual || (isAnswer && found.length < 2)) return usual ?? found[0];
    // Among many records, one with a text and a list is a post with its replies.
    if (!isAnswer && (found.length === 0 || sample.length > 1)) return undefined;
    const cause = `The posts could be in ${[...own, ...found].map(quote).join(" or ")}.`;
    throw badInput(
      cause,
      `Choose with --text-field, such as ${own[0] ?? `${found[0]}.text`}, or keep only the list.`,
      source,
    );
  }

  function readObject(
    record: JsonObject,
    source: Source,
    included: ReadonlyMap<unknown, JsonObject>,
  ): Document | undefined {
    if (isTask(record)) return readTask(record, input, source);
    // What we wrote ourselves already has its whole text in `text`.
    const isOurs = "text" in record && (Array.isArray(record.entities) || "original_text" in record);
    const text = textField || isOurs ? undefined : socialText(record, included, from);
    if (text !== undefined && text !== record.text) return { text, fields: record, source };
    if (!isOurs && `${record.text}`.endsWith("…") && retweetReference(record))
      report.tally("Retweets cut short, whose originals the file lacks", source);
    const name = wrapped(record, source);
    const notice = name === undefined && !hasText(record) ? noticeKind(record) : undefined;
    if (notice) return void report.tally(`${notice}, left out`, source);
    readRecord ??= recordReader(input, sample);
    if (name === undefined) return readRecord(record, source);

    const { includes, errors } = record as { includes?: JsonObject; errors?: unknown };
    const originals = [includes?.tweets ?? includes?.posts].flat().filter(isObject);
    const byId = new Map(originals.map((tweet) => [tweet.id, tweet]));
    const items = [record[name]].flat();
    if (items.length === 0) report.tally("Answers with no posts, left out", source);
    if (Array.isArray(errors)) for (const _ of errors) report.tally("Errors from the API, left out", source);
    for (const item of items) read(item, source, byId);
  }

  function read(value: unknown, source: Source, included: ReadonlyMap<unknown, JsonObject> = NONE): void {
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

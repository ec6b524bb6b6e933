// JSON records with a list of words and a list of tags: Hugging Face's, and the Broad Twitter Corpus's.

import { type Document, fromTokens } from "../../core/document.ts";
import type { Source } from "../../core/errors.ts";
import { besideFields, fieldsWithout } from "../fields.ts";
import type { Input } from "../input.ts";
import type { JsonObject } from "../json-text.ts";
import { badInput, quote } from "../problems.ts";
import { detectScheme, isEntityTag, type Scheme } from "../schemes.ts";
import { applyTags, locateTokens, type TokenizedPost, tokenTable } from "../tagged.ts";
import { indexer } from "../units.ts";
import type { WriterFactory } from "../writer.ts";
import { isStrings, jsonLines } from "./records.ts";

const TAG_FIELDS = ["ner_tags", "ner", "tags", "labels", "entities"];

function wordsField(record: JsonObject): string | undefined {
  return ["tokens", "words"].find((name) => isStrings(record[name]));
}

function tagField(record: JsonObject, { options: { tagColumn } }: Input): string | undefined {
  if (tagColumn) return tagColumn === "none" ? undefined : `${tagColumn}`;
  return TAG_FIELDS.find((name) => Array.isArray(record[name]) && typeof record[name][0] !== "object");
}

/** Beside a text, `tokens` and `tags` may be anything, so there they must be of one length. */
export function isTokenRecord(record: JsonObject, input: Input): boolean {
  const words = record.tokens || record.words ? wordsField(record) : undefined;
  if (!words || record.text === undefined) return Boolean(words);
  const field = tagField(record, input);
  if (input.options.ignoreLabels || field === undefined) return false;
  return (
    field === "ner_tags" ||
    "annotation_offsets" in record ||
    (record[field] as [])?.length === (record[words] as []).length
  );
}

function tagsIn(record: JsonObject, field: string, { options: { tagNames } }: Input, source?: Source): string[] {
  const values = record[field];
  if (!Array.isArray(values)) throw badInput(`There is no list named ${quote(field)}.`, "Check --tag-column.", source);
  return values.map((value) => {
    const tag = typeof value === "number" ? tagNames?.[value] : value;
    if (typeof tag === "string") return tag;
    const remedy = "List the data set's tags in order, as in --tag-names O,B-PER,I-PER.";
    throw badInput(
      `The tag ${typeof value === "object" ? "here" : value} in ${quote(field)} has no name.`,
      remedy,
      source,
    );
  });
}

/** BTC's offsets often stop short of a token's end, so the words themselves are laid along the text. */
function tokenized(record: JsonObject, words: string[], { report }: Input, source: Source): TokenizedPost {
  const { text, annotation_offsets: offsets } = record;
  const tokens = typeof text === "string" ? locateTokens(text, words) : undefined;
  if (typeof text !== "string" || !tokens) {
    if (typeof text === "string") report.note("repaired", "The tokens do not spell the text; they replace it.", source);
    return fromTokens(words);
  }
  if (Array.isArray(offsets)) {
    const indexOf = indexer(text, "codepoint");
    const at = tokens.findIndex(
      ({ start, end }, index) => indexOf(offsets[index]?.[0]) !== start || indexOf(offsets[index]?.[1]) !== end,
    );
    if (at >= 0)
      report.note(
        "repaired",
        `The offsets of ${quote(words[at])} do not match it; its place in the text is used.`,
        source,
      );
  }
  return { text, tokens };
}

/** Makes the reader for one file, whose scheme is learnt from its first records. */
export function tokenRecordReader(
  input: Input,
  sample: JsonObject[],
): (record: JsonObject, source: Source) => Document {
  const { inputScheme, ignoreLabels, tagNames } = input.options;
  const sampleTags = sample.map((record) => record[tagField(record, input) ?? ""]).filter(isStrings);
  const scheme: Scheme =
    inputScheme ?? (tagNames?.every(isEntityTag) ? "iob2" : detectScheme(tagNames ? [tagNames] : sampleTags));
  return (record, source) => {
    const name = wordsField(record) as string;
    const words = record[name] as string[];
    const post = tokenized(record, words, input, source);
    const field = ignoreLabels ? undefined : tagField(record, input);
    const taken = ignoreLabels
      ? []
      : [name, field ?? "", "annotation_offsets", post.text === record.text ? "text" : ""];
    const fields = fieldsWithout(record, ...taken);
    Object.assign(post, { source }, fields && { fields });
    if (!field) return post;
    const tags = tagsIn(record, field, input, source);
    if (tags.length === words.length) return applyTags(post, tags, scheme);
    throw badInput(
      `There are ${words.length} tokens but ${tags.length} tags.`,
      "Correct it, or give --skip-invalid.",
      source,
    );
  };
}

/** Tags are written as names. The text goes along where the words, joined by spaces, would not restore it. */
export const writeHuggingFace: WriterFactory = (options, report) =>
  jsonLines((post) => {
    const { words, tags } = tokenTable(post, options, report);
    const text = tags && post.text !== words.join(" ") ? { text: post.text } : undefined;
    return besideFields(post.fields, { ...text, tokens: words, ...(tags && { ner_tags: tags }) });
  });

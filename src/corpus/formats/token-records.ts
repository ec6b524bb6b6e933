// Records with a list of words and a list of tags: Hugging Face's, and the Broad Twitter Corpus's.
import { type Document, fromTokens } from "../../core/document.ts";
import type { Source } from "../../core/errors.ts";
import type { Input } from "../input.ts";
import { isStrings, type JsonObject } from "../json-text.ts";
import { badInput, quote } from "../problems.ts";
import { isEntityTag } from "../schemes.ts";
import { locateTokens, tagReader } from "../tagged.ts";
import { inUnit } from "../units.ts";

export const WORD_FIELDS = ["tokens", "words"];

export function wordsField(record: JsonObject): string | undefined {
  return WORD_FIELDS.find((name) => isStrings(record[name]));
}

/** Beside a text, `tokens` and `tags` may be anything, so there the tags must look the part. */
export function holdsTags(record: JsonObject, name: string, hasText: boolean): boolean {
  const [tags, words] = [record[name], record[wordsField(record) ?? ""] as string[] | undefined];
  if (!words || !Array.isArray(tags) || typeof tags[0] === "object") return false;
  if (!hasText || name === "ner_tags") return true;
  return tags.length === words.length && tags.some((tag) => typeof tag === "number" || isEntityTag(tag));
}

type WordsReader = (
  record: JsonObject,
  text: string | undefined,
  field: string | undefined,
  source: Source,
) => Document;

/** BTC's offsets often stop short of a token's end, so the words themselves are laid along the text. */
export function wordsReader({ options, report }: Input, sample: readonly JsonObject[]): WordsReader {
  let readTags: ReturnType<typeof tagReader> | undefined;
  return (record, text, field, source) => {
    const repaired = (message: string): void => report.note("repaired", message, source);
    const words = record[wordsField(record) as string] as string[];
    const tokens = text === undefined ? undefined : locateTokens(text, words);
    if (text !== undefined && !tokens) repaired("The tokens do not spell the text; they replace it.");
    const post = { ...(tokens ? { text: text as string, tokens } : fromTokens(words)), source };
    const stated = record.annotation_offsets;
    if (tokens && Array.isArray(stated)) {
      const found = inUnit(post.text, tokens, "codepoint");
      const at = found.findIndex(({ start, end }, index) => `${start},${end}` !== `${stated[index]}`);
      if (at >= 0) repaired(`The offsets of ${quote(words[at])} do not match it; its place in the text is used.`);
    }
    if (field === undefined) return post;
    const tagsIn = (other: JsonObject): string[] => [other[field] ?? []].flat().map(String);
    const tags = tagsIn(record);
    readTags ??= tagReader([record, ...sample].map(tagsIn), options);
    if (tags.length === words.length) return readTags(post, tags);
    const cause = `There are ${words.length} tokens but ${tags.length} tags.`;
    throw badInput(cause, "Correct it, or give --skip-invalid.", source);
  };
}

// Finding a post's text among a record's fields, and keeping the others.
import type { Source } from "../core/errors.ts";
import type { JsonObject } from "./json-text.ts";
import type { Outline } from "./options.ts";
import { badInput, quote } from "./problems.ts";

/** Names that surely mean the text, the best first, and names that may. */
const SURE = ["fulltext", "text"];
const USUAL = new Set(
  "tweet tweets tweettext content rawcontent body message post posttext comment commenttext caption sentence texto".split(
    " ",
  ),
);

/** A name without its case and separators. */
export function plainName(name: string): string {
  return name.toLowerCase().replace(/[\s_.-]/g, "");
}

/** Those of `names` that may hold the text. */
export function textNames(names: readonly string[]): string[] {
  for (const sure of SURE) {
    const found = names.filter((name) => plainName(name) === sure);
    if (found.length > 0) return found.includes(sure) ? [sure] : found;
  }
  return names.filter((name) => USUAL.has(plainName(name)));
}

export function noTextField(names: readonly string[], wanted: string | undefined, source: Source, hint = ""): Error {
  const candidates = textNames(names);
  let cause =
    candidates.length > 1 ? `The text could be in ${candidates.map(quote).join(" or ")}.` : "No text was found.";
  if (wanted !== undefined) cause = `There is no text in ${quote(wanted)}.`;
  const listed = names.slice(0, 40).map(quote).join(", ");
  return badInput(
    cause,
    names.length > 0 ? `Choose --text-field from ${listed}.${hint}` : "Give the record a text.",
    source,
  );
}

/** The value under `path`: a field's name, or names joined by dots. */
export function valueAt(record: JsonObject, path: string): unknown {
  if (Object.hasOwn(record, path)) return record[path];
  return path.split(".").reduce<unknown>((value, name) => (value as JsonObject | undefined)?.[name], record);
}

/** The fields of a record that may hold its text. */
export function textFieldsOf(record: JsonObject, textField: string | undefined): string[] {
  if (textField) return typeof valueAt(record, textField) === "string" ? [textField] : [];
  if (typeof record.text === "string") return ["text"];
  return textNames(Object.keys(record).filter((name) => typeof record[name] === "string"));
}

export function outlineOf(record: JsonObject, textField: string | undefined): Outline {
  const found = textFieldsOf(record, textField);
  const columns = Object.keys(record).filter((name) => typeof record[name] === "string");
  return { columns, textField: found.length === 1 ? found[0] : undefined };
}

/** The text and the field that it is in, if the record has one. */
export function findText(
  record: JsonObject,
  textField: string | undefined,
  source: Source,
): [string, string] | undefined {
  const found = textFieldsOf(record, textField);
  if (found.length > 1) throw noTextField(Object.keys(record), textField, source);
  if (found.length === 1) return [valueAt(record, found[0]) as string, found[0]];
  if (!textField && "text" in record)
    throw badInput('Its "text" is not a string.', "Correct it, or give --skip-invalid.", source);
}

/** Assigns any name, even `__proto__`, several times as fast as `Object.fromEntries` or a spread would. */
export function setField(record: JsonObject, name: string, value: unknown): void {
  if (name !== "__proto__") record[name] = value;
  else Object.defineProperty(record, name, { value, enumerable: true, writable: true, configurable: true });
}

/** The record without some fields, or nothing if none is left. */
export function fieldsWithout(record: JsonObject, ...names: (string | undefined)[]): JsonObject | undefined {
  let kept: JsonObject | undefined;
  for (const name in record) {
    if (names.includes(name)) continue;
    kept ??= {};
    setField(kept, name, record[name]);
  }
  return kept;
}

/** A post's own fields, then `ours`. A field whose name we need is kept as `original_NAME`. */
export function besideFields(fields: JsonObject | undefined, ours: JsonObject): JsonObject {
  if (!fields) return ours;
  const record = Object.assign(fieldsWithout(fields) ?? {}, ours);
  for (const name in ours) {
    if (!Object.hasOwn(fields, name) || fields[name] === ours[name]) continue;
    let spare = `original_${name}`;
    while (Object.hasOwn(record, spare)) spare = `original_${spare}`;
    record[spare] = fields[name];
  }
  return record;
}

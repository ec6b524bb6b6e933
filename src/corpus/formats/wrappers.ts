// Finding the posts inside an API's answer or an archive's entry.
import type { Source } from "../../core/errors.ts";
import { textFieldsOf } from "../fields.ts";
import { isObject, type JsonObject } from "../json-text.ts";
import { badInput, quote } from "../problems.ts";
import { isTask } from "./label-studio.ts";
import { LABEL_FIELDS } from "./records.ts";
import { socialText } from "./social.ts";
import { WORD_FIELDS } from "./token-records.ts";

/** Where posts are usually put. */
const USUAL = /^(?:data|statuses|results?|response|feed|posts|records|tweets?|items)$/;
/** Lists of things that have a text and are no posts. */
const PARTS = [...LABEL_FIELDS, "includes", "errors", "hashtags", "mentions", "attachments"];
const STATUS = ["status", "code", "success", "ok"];

const hasWords = (record: JsonObject): boolean => WORD_FIELDS.some((name) => Array.isArray(record[name]));

/** Whether a value is a post, or has posts no deeper than `depth` levels inside it. */
function holdsPosts(value: unknown, textField: string | undefined, depth: number): boolean {
  if (Array.isArray(value)) return value.some((item) => isObject(item) && holdsPosts(item, textField, depth));
  if (!isObject(value)) return false;
  const isPost = textFieldsOf(value, textField).length > 0 || hasWords(value) || socialText(value) !== undefined;
  const holdsAny = (inner: unknown): boolean => holdsPosts(inner, textField, depth - 1);
  return isPost || isTask(value) || (depth > 0 && Object.values(value).some(holdsAny));
}

/** The field that holds a wrapper's posts; nothing if the record is no wrapper. `isAlone` says that the file has no other. */
export function wrapperField(
  record: JsonObject,
  textField: string | undefined,
  isAlone: boolean,
  source: Source,
): string | undefined {
  const own = textFieldsOf(record, textField);
  if ((textField ? own.length > 0 : "text" in record || "full_text" in record) || hasWords(record)) return undefined;
  const names = Object.keys(record).filter((name) => !PARTS.includes(name));
  // The `message` of {"status": 200, "message": "success"} is likely no post.
  const hasStatus = own[0] === "message" && STATUS.some((name) => name in record);
  const isBare = own.length === 0 || hasStatus;
  const found = names.filter((name) => {
    const mayWrap = Array.isArray(record[name]) || (isBare && (names.length === 1 || USUAL.test(name)));
    return mayWrap && holdsPosts(record[name], textField, 2);
  });
  const usual = found.find((name) => USUAL.test(name));
  if (usual) return usual;
  const prose = textField ? [] : names.filter((name) => typeof record[name] === "string" && /\S \S/.test(record[name]));
  const rivals = own.length > 0 ? own : prose;
  if (found.length === 0) {
    return rivals.length === 0 || hasStatus
      ? names.find((name) => USUAL.test(name) && Array.isArray(record[name]))
      : undefined;
  }
  if (found.length === 1 && rivals.length === 0) return found[0];
  // Among many records, one with a text and a list is a post with its replies.
  if (!isBare && !isAlone) return undefined;
  const cause = `The posts could be in ${[...rivals, ...found].map(quote).join(" or ")}.`;
  throw badInput(cause, "Name the field of a post's text with --text-field, or keep only the list.", source);
}

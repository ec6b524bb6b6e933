// JSON that keeps every digit: an integer too large for a number is a bigint.
import { MixtagError, type Source } from "../core/errors.ts";
import { LIMITS } from "./limits.ts";
import { badInput } from "./problems.ts";

/** Stands before the digits while they pass through JSON.parse as a string. */
const MARK = `bigint${Math.random().toString(36).slice(2)}:`;
const LONG_INTEGER = /([:,[]\s*)(-?[1-9]\d{15,99})(?=\s*[,\]}])/g;

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function isStrings(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === "string");
}

/** Checks the nesting, and turns marked strings into bigints. */
function revive(holder: JsonObject, depth: number, source: Source): void {
  if (depth > LIMITS.nesting) {
    throw new MixtagError("limit", `This record nests deeper than ${LIMITS.nesting} levels.`, "Flatten it.", source);
  }
  for (const key in holder) {
    const value = holder[key];
    if (typeof value === "object" && value !== null) revive(value as JsonObject, depth + 1, source);
    else if (typeof value === "string" && value.startsWith(MARK)) holder[key] = BigInt(value.slice(MARK.length));
  }
}

/** Quotes and marks each long integer that is not inside a string. */
function markLongIntegers(text: string): string {
  let inString = false;
  let at = 0;
  return text.replace(LONG_INTEGER, (all, before: string, digits: string, index: number) => {
    for (; at < index; at++) {
      if (text[at] === "\\") at++;
      else if (text[at] === '"') inString = !inString;
    }
    return inString || Number.isSafeInteger(Number(digits)) ? all : `${before}"${MARK}${digits}"`;
  });
}

export function parseJson(text: string, source: Source): unknown {
  let value: unknown;
  try {
    value = JSON.parse(markLongIntegers(text));
  } catch (error) {
    const reason = (error as Error).message.replaceAll(MARK, "").replace(/[\p{Cc}]/gu, " ");
    throw badInput(`This is not JSON (${reason}).`, "Correct it, or give --skip-invalid or --from.", source);
  }
  if (typeof value === "object" && value !== null) revive(value as JsonObject, 1, source);
  return value;
}

function holdsBigint(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return typeof value === "bigint";
  for (const key in value) if (holdsBigint((value as JsonObject)[key])) return true;
  return false;
}

export function stringifyJson(value: unknown): string {
  if (!holdsBigint(value)) return JSON.stringify(value);
  if (typeof value === "bigint") return `${value}`;
  if (Array.isArray(value)) return `[${value.map((item) => stringifyJson(item ?? null))}]`;
  let members = "";
  for (const key in value as JsonObject) {
    const item = (value as JsonObject)[key];
    if (item !== undefined) members += `${members && ","}${JSON.stringify(key)}:${stringifyJson(item)}`;
  }
  return `{${members}}`;
}

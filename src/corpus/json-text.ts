// JSON that keeps every digit: an integer too large for a number is a bigint.
import { MixtagError, type Source } from "../errors.ts";
import { LIMITS } from "./limits.ts";
import { badInput } from "./problems.ts";

/** Stands before the digits while they pass through JSON.parse or JSON.stringify as a string. */
const MARK = `bigint${Math.random().toString(36).slice(2)}:`;
const MARKED = new RegExp(String.raw`"${MARK}(-?\d+)"`, "g");
const MAY_HOLD_LONG_INTEGER = /[:,[]\s*-?\d{16}/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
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

function markLongInteger(token: string): string {
  return /^-?\d{16,100}$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${MARK}${token}"` : token;
}

export function parseJson(text: string, source: Source): unknown {
  let value: unknown;
  try {
    // The first parse proves that every string is closed, which keeps the search for integers linear.
    value = JSON.parse(text);
    if (MAY_HOLD_LONG_INTEGER.test(text)) value = JSON.parse(text.replace(STRING_OR_NUMBER, markLongInteger));
  } catch (error) {
    const reason = (error as Error).message.replace(/[\p{Cc}]/gu, " ");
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
  return JSON.stringify(value, (_, item) => (typeof item === "bigint" ? MARK + item : item)).replace(MARKED, "$1");
}

import type { Document } from "../document.ts";
import { hashString } from "../util/hash.ts";
import { fold } from "./words.ts";

/** What is left of a post without its case, spacing, punctuation, links, handles and retweet marker. */
function essenceOf(text: string): string {
  const lower = fold(text).toLowerCase();
  return lower.replace(/https?:\S*|@ ?\w+|^\s*rt\b|[^\p{L}\p{N}\p{M}]/gu, "") || lower.replace(/\s/g, "");
}

/** A 48-bit hash that copies of a post share, however they were tokenized. */
export function fingerprint(text: string): number {
  const essence = essenceOf(text);
  return (hashString(essence) >>> 0) * 2 ** 16 + (hashString(essence, 1) & 0xffff);
}

/** The sorted, distinct fingerprints of some posts, together with those `inherited` from other models. */
export function fingerprintsOf(documents: readonly Document[], ...inherited: Float64Array[]): Float64Array {
  const distinct = new Set(documents.map(({ text }) => fingerprint(text)));
  for (const known of inherited) for (const value of known) distinct.add(value);
  return Float64Array.from(distinct).sort();
}

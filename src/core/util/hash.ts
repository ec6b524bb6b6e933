// Stored models hold these hashes, so their values must never change.

/** Folds a 32-bit value into a running hash. */
export function mix(hash: number, value: number): number {
  const product = Math.imul(hash ^ Math.imul(value, 0xcc9e2d51), 0x85ebca6b);
  return Math.imul(product ^ (product >>> 15), 0xc2b2ae35) ^ (product >>> 13);
}

// A string's hash in steps, for a caller that hashes a stretch of text without cutting it out.
export const HASH_START = 0x811c9dc5 | 0;
export const hashStep = (hash: number, unit: number): number => Math.imul(hash ^ unit, 0x01000193);
export const hashEnd = (hash: number, length: number): number => mix(hash, length) || 1;

/** A signed 32-bit hash that is never 0, so that 0 can mean "no value". */
export function hashString(text: string, seed = 0): number {
  let hash = HASH_START ^ seed;
  for (let at = 0; at < text.length; at++) hash = hashStep(hash, text.charCodeAt(at));
  return hashEnd(hash, text.length);
}

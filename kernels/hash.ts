// The hashes of src/core/util/hash.ts.

export const HASH_START: i32 = 0x811c9dc5;

export function mix(hash: i32, value: i32): i32 {
  const product = (hash ^ (value * 0xcc9e2d51)) * 0x85ebca6b;
  return ((product ^ (product >>> 15)) * 0xc2b2ae35) ^ (product >>> 13);
}

export function hashStep(hash: i32, unit: i32): i32 {
  return (hash ^ unit) * 0x01000193;
}

export function hashEnd(hash: i32, length: i32): i32 {
  return mix(hash, length) || 1;
}

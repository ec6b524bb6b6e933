import fc from "fast-check";
import { expect, test } from "vitest";
import { HashDirectory } from "../../../src/core/util/hash-directory.ts";

test("finds what indexOf finds", () => {
  const property = fc.property(fc.uniqueArray(fc.integer(), { size: "medium" }), fc.integer(), (held, other) => {
    const hashes = Int32Array.from(held).sort();
    const directory = new HashDirectory(hashes);
    const sought = [other, ...held.flatMap((hash) => [hash, hash ^ 1])];
    expect(sought.map((hash) => directory.indexOf(hash))).toEqual(sought.map((hash) => hashes.indexOf(hash)));
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});

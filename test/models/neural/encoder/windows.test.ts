import fc from "fast-check";
import { expect, test } from "vitest";
import { windowsOf } from "../../../../src/models/neural/encoder/windows.ts";

test("windows fit the capacity and keep every word exactly once", () => {
  const sizes = fc.array(fc.integer({ min: 1, max: 6 }), { maxLength: 300, size: "max" });
  const property = fc.property(sizes, fc.integer({ min: 8, max: 100 }), (words, capacity) => {
    let kept = 0;
    for (const { start, end, keepStart, keepEnd } of windowsOf(words, capacity)) {
      expect(keepStart).toBe(kept);
      expect(start <= keepStart && keepStart < keepEnd && keepEnd <= end).toBe(true);
      expect(words.slice(start, end).reduce((sum, size) => sum + size)).toBeLessThanOrEqual(capacity);
      kept = keepEnd;
    }
    expect(kept).toBe(words.length);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test("a word at a seam has context on both sides", () => {
  expect(windowsOf(Array(24).fill(1), 16)).toEqual([
    { start: 0, end: 16, keepStart: 0, keepEnd: 14 },
    { start: 12, end: 24, keepStart: 14, keepEnd: 24 },
  ]);
});

import { expect, test } from "vitest";
import { fold, withoutAccents } from "../../../src/core/text/words.ts";

test("a long run of combining marks is sorted only 30 at a time", () => {
  const runs = fold(`x${"\u0301\u0323".repeat(100)}`).split("\u034f");
  expect(runs.map(({ length }) => length)).toEqual([31, 30, 30, 30, 30, 30, 20]);
  expect(withoutAccents(`x${"\u0301\u0323".repeat(100)}`)).toBe("x");
  expect(fold("e\u0302\u0323".repeat(40))).toBe("ệ".repeat(40));
});

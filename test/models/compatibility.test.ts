import { test } from "vitest";
import { expectStoredAnswers } from "../support/stored-models.ts";

test.each(["linear", "compact", "typing"])("a %s model of format version 1 gives the answers that it gave", (kind) =>
  expectStoredAnswers(kind),
);

test("a compact model of format version 2, with listed names, gives the answers that it gave", () =>
  expectStoredAnswers("compact", 2, 2));

import { expect, test } from "vitest";
import { evaluate } from "../../src/node.ts";
import { mixtag, scratch } from "../support/cli.ts";

const FILES = {
  "gold.conll": "Ann\tB-person\nLee\tI-person\nin\tO\n#Goa\tB-place\n\nhi\tO\nBo\tB-person\n",
  "found.conll": "Ann B-PER\r\nLee I-PER\r\nin O\r\n#Goa O\r\n\r\nhey O\r\nBo B-PER\r\n",
  "found.jsonl":
    '{"text":"Ann Lee in #Goa","entities":[{"start":12,"end":15,"label":"place"}]}\n{"text":"hi Bo","entities":[]}\n',
  "both.conll": "Ann\tB-X\tB-X\nin\tO\tO\nGoa\tB-X\tO\n",
};

test("the command prints the library's result as JSON, and warns on standard error", async () => {
  const path = scratch(FILES);
  const run = mixtag([
    "eval",
    path("gold.conll"),
    "--predictions",
    path("found.conll"),
    "--map",
    "PER=person",
    "--json",
  ]);
  const result = JSON.parse(run.stdout);
  expect(result).toMatchObject({ precision: 1, recall: 2 / 3, f1: 0.8, macroF1: 0.5, labels: { place: { f1: 0 } } });
  expect(result).toEqual(
    await evaluate(path("gold.conll"), { predictions: path("found.conll"), map: { PER: "person" } }),
  );
  expect(run.stderr).toMatch(/1 tokens.*"hey" for "hi"/);
});

test("the text names the mode, the baseline's score and each error's line", () => {
  const path = scratch(FILES);
  const flags = ["--baseline", path("found.jsonl"), "--untyped", "--errors", "--confusion"];
  const { stdout } = mixtag(["eval", path("gold.conll"), "--predictions", path("found.conll"), ...flags]);
  expect(stdout).toMatch(/F1 80.00.*lenient.*Baseline F1 50.00; difference \+30.00.*gold.conll:1\tmissed\t#Goa/s);
});

test("gold and predicted tags may share a file, as conlleval has them", async () => {
  const both = scratch(FILES)("both.conll");
  expect(await evaluate(both, { tagColumn: 2, predictions: both, predictionsColumn: 3 })).toMatchObject({
    recall: 0.5,
  });
});

test("bad usage ends with 2, and bad input with 1", () => {
  const path = scratch(FILES);
  expect(mixtag(["eval", path("gold.conll"), "--predictions", path("found.conll"), "--model", "m"]).status).toBe(2);
  const short = mixtag(["eval", path("gold.conll"), "--predictions", path("both.conll")]);
  expect([short.status, short.stderr]).toEqual([1, expect.stringMatching(/both.conll:1: Post 1 has 3 tokens/)]);
});

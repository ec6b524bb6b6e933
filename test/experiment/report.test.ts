import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { confusionOf } from "../../src/evaluate/confusion.ts";
import { reportPage } from "../../src/experiment/report/page.ts";
import { measureOf, sweepOf } from "../../src/experiment/results.ts";
import { setupsOf } from "../../src/experiment/setups.ts";
import { resultsCsv } from "../../src/node/api/sweep/csv.ts";

const HOSTILE = "=<img src=x onerror=alert(1)>";

/** Of 100 mentions, `right` are typed rightly, and the rest have a type that is never predicted. */
const measure = (right: number) =>
  measureOf([
    {
      confusion: confusionOf([
        ["A", "A", right],
        [HOSTILE, "A", 100 - right],
      ]),
      overlap: 0,
    },
  ]);

const choices = (groups: string[]) => ({
  recipe: "r",
  learners: ["x", "y"],
  groups,
  usual: { learner: ["all"], vary: ["subsets"] },
});

/** The cosine adds 40 points. `at` adds 10 on the development set and takes 10 off on the test set. */
const SWEEP = sweepOf(
  setupsOf(choices(["at", "title", "cosine"]), {}).flatMap((setup) => {
    const [cosine, at] = ["cosine", "at"].map((group) => Number(setup.groups.includes(group)));
    const row = { ...setup, corpus: HOSTILE, recipe: "r", dev: measure(30 + 40 * cosine + 10 * at) };
    return [
      { ...row, split: "full", tests: { [HOSTILE]: measure(30 + 40 * cosine - 10 * at) } },
      { ...row, split: "80/20", tests: {} },
    ];
  }),
  "f1",
);

test("nine groups have 511 distinct subsets, and thirteen are refused", () => {
  const sets = setupsOf(choices([..."abcdefghi"]), { learner: ["x"] }).map(({ groups }) => groups.join(""));
  expect([sets.length, new Set(sets).size, sets[0]]).toEqual([511, 511, "abcdefghi"]);
  expect(() => setupsOf(choices([..."abcdefghijklm"]), {})).toThrow(/8191 subsets/);
});

test("the winner is the simplest of the best on development data, whatever the test set says", () => {
  expect(SWEEP.winners).toMatchObject([{ groups: ["at", "cosine"], tests: { [HOSTILE]: { f1: 0.6 } } }]);
});

test("the page has the thesis's contrasts, and keeps names as text", () => {
  const page = reportPage(SWEEP);
  expect(page).not.toMatch(/<img|<script|NaN|undefined|https?:/);
  const text = page.replace(/<[^>]+>/g, " ").replace(/\s+/g, " ");
  expect(text).toMatch(/Mean micro F1 by learner.* x 65.0 23.3 \+41.7/);
  expect(text).toMatch(/that have cosine.* at 60.0 70.0 −10.0 title 65.0 65.0 0.0/);
  expect(text).toMatch(/Split ratios.*80\/20 r x at, cosine/);
  expect(text).toMatch(/Never predicted: =&lt;img.* 14 of 14/);
});

test("the CSV has every result, ranked, and no formula", () => {
  const rows = parse(resultsCsv(SWEEP), { columns: true });
  expect(rows).toHaveLength(28);
  expect(rows[0]).toMatchObject({
    corpus: `'${HOSTILE}`,
    place: "1",
    groups: "at cosine",
    "dev.f1": "0.8",
    "test.f1": "0.6",
  });
});

import { expect, test } from "vitest";
import { entityAt } from "../../../../src/core/document.ts";
import { TagSet } from "../../../../src/core/sequence/tag-set.ts";
import { Augmenter } from "../../../../src/models/neural/distill/augment.ts";
import { mostInstructiveFirst } from "../../../../src/models/neural/distill/select.ts";
import { type Example, exampleOf } from "../../../../src/models/neural/network/example.ts";

const tags = new TagSet(["WHO"]);
const names = { WHO: ["Ana de Armas"] };
const first = (): number => 0;

function vary(example: Example, shares: object): Example {
  return new Augmenter([], tags, { lower: 0, upper: 0, swap: 0, ...shares }, names).vary(example, first);
}

const taught = (text: string, rows: number[][]): Example => ({
  ...exampleOf({ text }),
  soft: Uint8Array.from(rows.flat()),
});

test("gold spans follow a change of case that changes the length", () => {
  const text = "die Straße  von Weiß!";
  const { document } = vary(exampleOf({ text, entities: [entityAt(text, { start: 16, end: 20 }, "WHO")] }), {
    upper: 1,
  });
  expect(document.text).toBe("DIE STRASSE  VON WEISS!");
  expect(document.entities).toEqual([{ text: "WEISS", label: "WHO", start: 17, end: 22 }]);
});

test("a handle, or its sign labelled apart, is never swapped for a name", () => {
  const text = "hi @ bob and @ann";
  const entities = [
    [3, 4],
    [5, 8],
    [13, 17],
  ].map(([start, end]) => entityAt(text, { start, end }, "WHO"));
  expect(vary(exampleOf({ text, entities }), { swap: 1 }).document.text).toBe(text);
});

test("a swapped-in name takes over the teacher's probabilities and the old name's case", () => {
  const rows = [
    [255, 0, 0],
    [25, 230, 0],
    [250, 5, 0],
  ];
  const { document, soft } = vary(taught("hi bob !", rows), { swap: 1 });
  expect(document.text).toBe("hi ana de armas !");
  expect([...(soft ?? [])]).toEqual([rows[0], rows[1], [25, 0, 230], [25, 0, 230], rows[2]].flat());
});

test("a name that the teacher doubts is left alone", () => {
  expect(
    vary(
      taught("hi Bob", [
        [255, 0, 0],
        [110, 145, 0],
      ]),
      { swap: 1 },
    ).document.text,
  ).toBe("hi Bob");
});

test("posts with new names come before repeats and posts without any", () => {
  const order = mostInstructiveFirst([
    "so very tired",
    "I met Ana Ruiz",
    "I met Ana Ruiz",
    "",
    "we love Lima",
    "go Lima",
  ]);
  expect(order.toSorted()).toEqual([0, 1, 2, 3, 4, 5]);
  expect(order[0]).toBe(1);
  expect(order.indexOf(5)).toBeLessThan(order.indexOf(0));
  expect(order.at(-1)).toBe(3);
});

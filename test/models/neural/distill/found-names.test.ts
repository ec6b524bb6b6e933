import { expect, test } from "vitest";
import { TagSet } from "../../../../src/core/sequence/tag-set.ts";
import { recurringNames } from "../../../../src/models/neural/distill/found-names.ts";
import { exampleOf } from "../../../../src/models/neural/network/example.ts";

const post = (name, rest, label) =>
  exampleOf({ text: `${name} ${rest}`, entities: [{ text: name, label, start: 0, end: name.length }] });

test("lists the names of several words that stand in two different posts, commonest first", () => {
  const examples = [
    ...["is warm", "at last"].map((rest) => post("Port Elm", rest, "WHERE")),
    ...["sang", "sang"].map((rest) => post("Once Only", rest, "WHO")),
    ...["sang", "left"].map((rest) => post("Solo", rest, "WHO")),
    ...["Blue Fox", "blue fox", "BLUE FOX"].map((name) => post(name, "won", "WHO")),
  ];
  const tags = new TagSet(["WHO", "WHERE"]);
  expect(recurringNames(examples, tags, 10)).toEqual([["blue fox"], ["port elm"]]);
  expect(recurringNames(examples, tags, 1)).toEqual([["blue fox"], []]);
});

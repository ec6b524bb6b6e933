import { beforeAll, expect, test } from "vitest";
import { type Tagger, tagStream } from "../../src/node.ts";
import { travelModel } from "../support/travel-model.ts";

let tagger: Tagger;
beforeAll(async () => {
  tagger = await travelModel();
});

test.each([
  ["text", "a string"],
  [undefined, "undefined"],
  [{ text: "one post" }, "this object"],
])("%j in place of many posts is refused", async (posts, name) => {
  const refusal = { name: "MixtagError", code: "usage", message: expect.stringContaining(`not ${name}.`) };
  await expect(tagger.tagAll(posts)).rejects.toMatchObject(refusal);
  await expect(tagger.tagStream(posts).next()).rejects.toMatchObject(refusal);
  await expect(tagStream(posts, { model: tagger }).next()).rejects.toMatchObject(refusal);
});

test("many posts in place of one are refused", () => {
  expect(() => tagger.tag(["a", "b"])).toThrow("A post cannot be an array.");
});

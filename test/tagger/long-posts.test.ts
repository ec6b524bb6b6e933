import { expect, test } from "vitest";
import { tokenize } from "../../src/core/text/tokenize.ts";
import { piecesOf } from "../../src/tagger/long-posts.ts";
import { travelModel, travelPosts } from "../support/travel-model.ts";

const TEXT = travelPosts(1500).join(" ");

test("a long post has the entities that the model finds in the whole of it", async () => {
  const tagger = await travelModel();
  const whole = tagger.model.find({ text: TEXT, tokens: tokenize(TEXT) });
  expect(whole).toHaveLength(3000);
  const spans = (entities) => entities.map(({ text, label, start, end }) => [text, label, start, end]);
  expect(spans(tagger.tag(TEXT))).toEqual(spans(whole));
});

test.each([TEXT, "a-".repeat(20_000), "北京".repeat(20_000)])(
  "no piece is long, however the model cuts it: %#",
  (text) => {
    const pieces = [...piecesOf({ text, tokens: tokenize(text) }, ["posts", "characters"])];
    expect(pieces.length).toBeGreaterThan(5);
    expect(Math.max(...pieces.map(({ document }) => document.tokens.length))).toBe(2048);
  },
);

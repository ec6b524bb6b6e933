import fc from "fast-check";
import { expect, test } from "vitest";
import { fromTokens } from "../../../src/core/document.ts";
import { WordCache } from "../../../src/core/text/word-cache.ts";

function cacheOf(capacity) {
  const [held, prepared] = [[], []];
  const cache = new WordCache(capacity, (word, slot) => {
    held[slot] = word;
    prepared.push(word);
  });
  const read = ({ text, tokens }) =>
    Array.from(cache.slotsOf(text, tokens).subarray(0, tokens.length), (slot) => held[slot]);
  return { held, prepared, read };
}

test("a token's slot holds its word, through sweeps and posts longer than the cache", () => {
  const word = fc.integer({ min: 0, max: 600 }).map((number) => `w${number}`);
  const post = fc.oneof({ arbitrary: fc.array(word), weight: 20 }, fc.array(word, { minLength: 300, maxLength: 600 }));
  const property = fc.property(fc.array(post, { minLength: 40 }), (posts) => {
    const { held, read } = cacheOf(32);
    for (const words of posts) expect(read(fromTokens(words))).toEqual(words);
    expect(held.length).toBeLessThanOrEqual(Math.max(32, ...posts.map(({ length }) => length)));
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});

test("a word that keeps coming is prepared once, however many others pass", () => {
  const { prepared, read } = cacheOf(32);
  for (let post = 0; post < 200; post++) read(fromTokens(["the", `rare${post}`]));
  expect(prepared.filter((word) => word === "the")).toHaveLength(1);
});

test("a cache without a limit grows, and forgets nothing", () => {
  const { prepared, read } = cacheOf(Number.POSITIVE_INFINITY);
  const posts = Array.from({ length: 50 }, (_, post) => Array.from({ length: 1000 }, (_, at) => `${post}w${at}`));
  for (const words of [...posts, ...posts]) expect(read(fromTokens(words)).join()).toBe(words.join());
  expect(prepared).toHaveLength(50_000);
});

test("takes tokens that are out of order or run past the text", () => {
  const tokens = [
    { start: 4, end: 2e9 },
    { start: 0, end: 3 },
  ];
  expect(cacheOf(32).read({ text: "one two", tokens })).toEqual(["two", "one"]);
});

import { readdirSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import fc from "fast-check";
import { expect, test } from "vitest";
import { load, MixtagError, save, train } from "../../../src/node.ts";
import { mixtag, scratch } from "../../support/cli.ts";
import { madeUpPosts } from "../../support/posts.ts";

const tagger = await train(madeUpPosts(30), { recipe: "linear" });
const bytes = await tagger.toBytes();
const TEXT = "flying to Balinor tomorrow";

test("a model opens from a path, a URL, a buffer and an unaligned view", async () => {
  const path = scratch();
  await save(tagger, path("m.mixtag"));
  const shifted = new Uint8Array([0, ...bytes]).subarray(1);
  for (const source of [path("m.mixtag"), pathToFileURL(path("m.mixtag")), bytes.buffer, shifted]) {
    expect((await load(source)).tag(TEXT)).toEqual(tagger.tag(TEXT));
  }
  expect(readdirSync(path())).toEqual(["m.mixtag"]);
});

test.each([
  ["truncated", bytes.slice(0, -9), /truncated/],
  ["altered", bytes.with(500, bytes[500] ^ 1), /altered/],
  ["foreign", new TextEncoder().encode("lCRF and so on"), /not a mixtag model/],
  ["empty", new Uint8Array(0), /not a mixtag model/],
  ["newer", bytes.with(8, 3), /version 3.*Upgrade/],
])("a %s file is refused by name", (_kind, damaged, message) => {
  const path = scratch();
  writeFileSync(path("m.mixtag"), damaged);
  const { status, stderr } = mixtag(["tag", "--model", path("m.mixtag"), "--text", TEXT]);
  expect(status).toBe(1);
  expect(stderr).toMatch(message);
  expect(stderr).toContain("m.mixtag");
});

test("no changed byte goes unnoticed", async () => {
  const place = fc.oneof(fc.nat(63), fc.nat(bytes.length - 1));
  await fc.assert(
    fc.asyncProperty(place, fc.integer({ min: 1, max: 255 }), async (at, flip) => {
      await expect(load(bytes.with(at, bytes[at] ^ flip))).rejects.toBeInstanceOf(MixtagError);
    }),
    { seed: 1, numRuns: 300 },
  );
});

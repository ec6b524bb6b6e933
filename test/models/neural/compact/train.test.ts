import { writeFileSync } from "node:fs";
import { beforeEach, expect, test } from "vitest";
import { type Document, type Entity, entityAt, fromTokens } from "../../../../src/core/document.ts";
import { encodeModel } from "../../../../src/core/model/file.ts";
import { fingerprint } from "../../../../src/core/text/fingerprint.ts";
import { tokenize } from "../../../../src/core/text/tokenize.ts";
import { load } from "../../../../src/node/host/models.ts";
import { train } from "../../../../src/node/host/train.ts";
import { mixtag, scratch } from "../../../support/cli.ts";
import { BASE_LABELS, f1On, posts, trainBase, vectors, wordOf } from "./support.ts";

const bytes = await encodeModel(await trainBase());
let path: ReturnType<typeof scratch>;
let from: { base: string; threads: number };
beforeEach(() => {
  path = scratch();
  from = { base: path("base.mixtag"), threads: 1 };
  writeFileSync(from.base, bytes);
});

test("learns other labels from a few posts, and remembers the base's posts", async () => {
  const labels = { PERSON: "who", PLACE: "where" };
  const tagger = await train(posts(12, "seen", labels), from);
  expect(tagger.labels).toEqual(["where", "who"]);
  expect(f1On(await load(await tagger.toBytes()), posts(60, "unseen", labels))).toBeGreaterThan(0.9);
  expect(tagger.data.fingerprints).toContain(fingerprint(posts(300, "seen", {})[0].text));
});

test("gives the same model on one thread and on three", async () => {
  const documents = posts(40, "seen", BASE_LABELS);
  const [one, three] = [await train(documents, from), await train(documents, { ...from, threads: 3 })];
  expect(Buffer.from(await one.toBytes()).equals(await three.toBytes())).toBe(true);
});

test("extend adds a type from posts that label no other, and keeps the old answers", async () => {
  const tagger = await train(posts(120, "seen", { DRUG: "DRUG" }), { ...from, extend: true, iterations: 20 });
  expect(tagger.labels).toEqual(["PERSON", "PLACE", "DRUG"]);
  const unseen = posts(60, "unseen", { ...BASE_LABELS, DRUG: "DRUG" });
  expect(f1On(tagger, unseen)).toBeGreaterThan(0.85);
  const base = await load(bytes);
  for (const { text } of unseen) expect(tagger.tag(text, { labels: ["PERSON", "PLACE"] })).toEqual(base.tag(text));

  const text = `we saw ${wordOf("DRUG", 1)}`;
  const marginals = tagger.model.marginals?.({ text, tokens: tokenize(text) }).subarray(2 * 7) as Float32Array;
  expect(marginals.reduce((sum, value) => sum + value)).toBeCloseTo(1, 4);
  expect(marginals[5]).toBeGreaterThan(0.5);
});

test.each([true, false])("follows a corpus that leaves the # out of entities: %s", async (inside) => {
  const documents = Array.from({ length: 40 }, (_, index) => {
    const text = `we saw #${wordOf(index % 2 ? "PLACE" : "THING", index >> 1)} !`;
    return {
      text,
      entities: index % 2 ? [entityAt(text, { start: inside ? 8 : 7, end: text.length - 2 }, "PLACE")] : [],
    };
  });
  const place = wordOf("PLACE", 50);
  expect((await train(documents, from)).tag(`we saw #${place} !`)).toMatchObject([
    { text: inside ? place : `#${place}` },
  ]);
});

test("learns from one long text as from its posts", async () => {
  const labels = { DRUG: "DRUG" };
  const long: Document & { entities: Entity[] } = { text: "", entities: [] };
  for (const { text, entities = [] } of posts(400, "seen", labels)) {
    const shift = long.text.length;
    long.text += `${text} `;
    long.entities.push(
      ...entities.map((entity) => ({ ...entity, start: entity.start + shift, end: entity.end + shift })),
    );
  }
  const recipe = { kind: "compact", learningRate: 0.005 };
  expect(f1On(await train([long], { ...from, recipe }), posts(60, "unseen", labels))).toBeGreaterThan(0.7);
});

test("starts from the bundled model unless an option asks for a linear one", async () => {
  const cities = ["London", "Madrid", "Delhi", "Paris", "Miami", "Tokyo"];
  const documents = cities.map((city, index) => {
    const text = `${city} ${["is lovely today", "tiene buen clima"][index % 2]}`;
    return { text, entities: [entityAt(text, { start: 0, end: city.length }, "CITY")] };
  });
  const tagger = await train(documents);
  expect(tagger.tag("@ana we are flying to Chicago soon")).toMatchObject([{ text: "Chicago", label: "CITY" }]);
  expect((await train(documents, { l2: 1, threads: 1 })).data.kind).toBe("linear");
});

test("learns a tag for every token", async () => {
  const documents = posts(60, "seen", {}).map(({ text }) => {
    const post = fromTokens(text.split(" "));
    const entities = post.tokens.map((token) => entityAt(text, token, token.end - token.start > 7 ? "long" : "short"));
    return { ...post, entities, plain: true };
  });
  const found = (await train(documents, from)).tag(`we saw ${wordOf("THING", 50)}`);
  expect(found.map(({ label }) => label)).toEqual(["short", "short", "long"]);
});

test("the command trains from scratch on a file of vectors", () => {
  const rows = vectors.words.map((word, row) => `${word} ${vectors.values.subarray(6 * row, 6 * row + 6).join(" ")}`);
  writeFileSync(path("vectors.txt"), rows.join("\n"));
  writeFileSync(
    path("posts.jsonl"),
    posts(100, "seen", BASE_LABELS)
      .map((post) => JSON.stringify(post))
      .join("\n"),
  );
  const flags = ["--recipe", "compact-scratch", "--vectors", path("vectors.txt"), "--threads", "1"];
  expect(mixtag(["train", path("posts.jsonl"), "-o", path("m.mixtag"), ...flags, "--iterations", "15"]).status).toBe(0);
  return load(path("m.mixtag")).then((tagger) =>
    expect(f1On(tagger, posts(60, "unseen", BASE_LABELS))).toBeGreaterThan(0.8),
  );
});

test("refuses what cannot work, with a remedy", async () => {
  const documents = posts(8, "seen", BASE_LABELS);
  await expect(train(documents, { ...from, extend: true })).rejects.toThrow(/already has PERSON, PLACE/);
  await expect(train(posts(8, "seen", {}), from)).rejects.toThrow(/No post has an entity/);
  await expect(train([], from)).rejects.toThrow(/no posts/);
  await expect(train(documents, { ...from, l1: 1 })).rejects.toThrow(/--l1 has no effect/);
  await expect(train(documents, { ...from, recipe: "linear" })).rejects.toThrow(/--base has no effect/);
  await expect(train(documents, { ...from, recipe: { kind: "compact", width: 32 } })).rejects.toThrow(/Keep its size/);
  await expect(train(documents, { base: path("none.mixtag") })).rejects.toThrow(/none.mixtag: There is no such file/);
  writeFileSync(from.base, await (await train(documents, { recipe: "linear", threads: 1 })).toBytes());
  await expect(train(documents, from)).rejects.toThrow(/cannot go on from a linear model/);
});

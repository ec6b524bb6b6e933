import { describe, expect, test } from "vitest";
import { entityAt, fromTokens } from "../../../../src/core/document.ts";
import { scoreEntities } from "../../../../src/evaluate/score.ts";
import { load, train } from "../../../../src/node.ts";
import { madeUpPosts, marked, named } from "../../../support/posts.ts";

const f1 = (tagger, posts) =>
  scoreEntities(
    posts.map(({ entities }) => entities),
    posts.map(({ text }) => tagger.tag(text)),
  ).f1;

describe.each(["crf", "memm", "mira", "svm"])("the %s learner", (learner) => {
  test("finds unseen names in raw text, and answers alike after saving", async () => {
    const tagger = await train(madeUpPosts(200), { learner, dev: madeUpPosts(50, 2) });
    const unseen = madeUpPosts(100, 3);
    expect(f1(tagger, unseen)).toBeGreaterThan(0.95);
    const texts = unseen.map(({ text }) => text);
    const found = texts.map((text) => tagger.tag(text));
    expect(await (await load(await tagger.toBytes())).tagAll(texts.toReversed())).toEqual(found.toReversed());
    expect(found.flat().every(({ score }) => score > 0 && score <= 1)).toBe(true);
    expect(tagger.tag("")).toEqual([]);
  });

  test("gives the same model on one thread as on three", async () => {
    const posts = madeUpPosts(2500);
    const [one, three] = [
      await train(posts, { learner, threads: 1, iterations: 25 }),
      await train(posts, { learner, threads: 3, iterations: 25 }),
    ];
    expect(Buffer.compare(await one.toBytes(), await three.toBytes())).toBe(0);
  });

  test("learns from posts that are each labelled for one type only", async () => {
    const partly = madeUpPosts(400).map((post, index) => {
      const label = index % 4 === 0 ? "PERSON" : "PLACE";
      return { ...post, labelled: [label], entities: post.entities.filter((entity) => entity.label === label) };
    });
    expect(f1(await train(partly, { learner }), madeUpPosts(100, 3))).toBeGreaterThan(0.9);
  });

  test("labels every token of a plain sequence", async () => {
    const posts = [
      "yo/es quiero/es pizza/en now/en",
      "i/en want/en comer/es ahora/es",
      "quiero/es comer/es now/en",
    ].map((line) => {
      const pairs = line.split(" ").map((pair) => pair.split("/"));
      const post = fromTokens(pairs.map(([word]) => word));
      return { ...post, plain: true, entities: post.tokens.map((token, t) => entityAt(post.text, token, pairs[t][1])) };
    });
    const tagger = await train([...posts, ...posts, ...posts], { learner });
    expect(named(tagger.tag("i want comer ahora"))).toEqual(["en i", "en want", "es comer", "es ahora"]);
  });

  test("trains on a single post", async () => {
    const tagger = await train(marked("to [PLACE New Delhi] today"), {
      learner,
      ...(/crf|memm/.test(learner) ? { l2: 0.01 } : { cost: 1 }),
    });
    expect(named(tagger.tag("to New Delhi today"))).toEqual(["PLACE New Delhi"]);
  });

  test("reports progress and stops when cancelled", async () => {
    const controller = new AbortController();
    const seen = [];
    const onProgress = ({ done }) => seen.push(done) === 1 && controller.abort();
    await expect(train(madeUpPosts(200), { learner, signal: controller.signal, onProgress })).rejects.toMatchObject({
      name: "AbortError",
    });
    expect(seen).toEqual([1]);
  });
});

test("an L1 penalty leaves far fewer weights and as good a model", async () => {
  const [dense, sparse] = [await train(madeUpPosts(200), { l1: 0 }), await train(madeUpPosts(200), { l1: 0.3, l2: 0 })];
  const size = ({ data }) => data.trained.entities.weights.values.length;
  expect(size(sparse)).toBeLessThan(size(dense) / 10);
  expect(f1(sparse, madeUpPosts(100, 3))).toBeGreaterThan(0.95);
});

test("a post with more distinct words than the cache holds is tagged, and so is the next", async () => {
  const tagger = await train(madeUpPosts(200), { recipe: "linear" });
  const before = tagger.tag("flying to Balinor tomorrow");
  const filler = Array.from({ length: 80_000 }, (_, index) => `w${index.toString(36)}`).join(" ");
  expect(named(tagger.tag(`${filler} flying to Balinor tomorrow`)).at(-1)).toBe("PLACE Balinor");
  expect(tagger.tag("flying to Balinor tomorrow")).toEqual(before);
});

test.each([
  [[], /no posts to train on/],
  [[{ text: "hi" }], /has no labels/],
  [marked("no names here"), /hold no entity/],
  [
    [
      {
        text: "New Delhi",
        entities: [entityAt("New Delhi", { start: 0, end: 9 }, "A"), entityAt("New Delhi", { start: 4, end: 9 }, "B")],
      },
    ],
    /overlap/,
  ],
])("an unusable corpus is refused (%#)", async (posts, message) => {
  await expect(train(posts, { recipe: "linear" })).rejects.toThrow(message);
});

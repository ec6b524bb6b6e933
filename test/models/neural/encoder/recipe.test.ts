import { writeFileSync } from "node:fs";
import { describe, expect, test, vi } from "vitest";
import { encodeModel } from "../../../../src/core/model/file.ts";
import { openModel } from "../../../../src/models/kinds.ts";
import { worthReading } from "../../../../src/models/neural/encoder/fast-model.ts";
import { tagProbabilities } from "../../../../src/models/neural/encoder/label-map.ts";
import { calibrated } from "../../../../src/models/neural/network/calibration.ts";
import { confidenceOf } from "../../../../src/models/neural/network/cascade.ts";
import { describeSummary } from "../../../../src/models/training/summary.ts";
import { nodeHost } from "../../../../src/node/host/host.ts";
import { distill, evaluate, load, train } from "../../../../src/node.ts";
import { madeUpPosts, post } from "../../../support/posts.ts";
import {
  checkpointFiles,
  isolatedFolder,
  naiveLogits,
  UNIGRAMS,
  WIDTH,
  writeFolder,
} from "../../../support/tiny-transformer.ts";
import { KEPT, merged, tags, tunedModel } from "../../../support/tuned-transformer.ts";
import { namedPosts } from "../distill/posts.ts";

const scratch = isolatedFolder();
const data = tunedModel(scratch("base"));

/** The options for training on a fine-tuned transformer. */
async function tuned(changes = {}) {
  const file = scratch(`${crypto.randomUUID()}.mixtag`);
  writeFileSync(file, await encodeModel({ ...data, ...changes }));
  return { recipe: "encoder", encoder: file, iterations: 1, threads: 1 };
}

test("the encoder recipe starts from a fine-tuned model, whose adapters and training posts it keeps", async () => {
  const [file, words] = [scratch("tuned.mixtag"), ["in", "Paris"]];
  writeFileSync(file, await encodeModel({ ...data, fingerprints: Float64Array.of(7) }));
  const posts = madeUpPosts(20);
  const tagger = await train(posts, { recipe: "encoder", encoder: file, iterations: 1, threads: 1 });
  expect(tagger.data.fingerprints).toContain(7);

  const again = await load(await tagger.toBytes());
  expect(await again.tagAll(posts)).toEqual(await tagger.tagAll(posts));
  const vectorsOf = async (spec) => (await (await nodeHost.encoder({ ...spec, layers: [1] })).encode([words]))[0];
  const byHand = await vectorsOf({
    name: writeFolder(scratch("merged-encoder"), checkpointFiles("xlm-roberta", merged)),
  });
  const gap = (vectors) => vectors.reduce((sum, value, at) => sum + Math.abs(value - byHand[at]), 0);
  expect(gap(await vectorsOf(again.data.encoder))).toBeLessThan(gap(await vectorsOf(data.base)) / 4);
  await expect(train(posts, { recipe: "encoder", encoder: "small" })).rejects.toThrow(/no fine-tuned transformer/);
});

test("a fine-tuned encoder ends each word's vector with its head's scores, as the model itself gives them", async () => {
  const encoder = await nodeHost.encoder({ ...data.base, tuning: data, layers: [KEPT, 1] });
  const words = ["love", "in", "Paris"];
  const [vectors] = await encoder.encode([words]);
  const ids = ["<s>", ...words.map((word) => `▁${word}`), "</s>"].map((piece) => UNIGRAMS.indexOf(piece));
  const logits = naiveLogits("xlm-roberta", merged, ids, KEPT).slice(1, -1);
  expect([encoder.width, encoder.tags]).toEqual([2 * WIDTH + tags.size, tags.size]);
  for (const [word, row] of logits.entries()) {
    const total = row.reduce((sum, logit) => sum + Math.exp(logit), 0);
    const given = tagProbabilities(vectors, (word + 1) * encoder.width, tags.size);
    for (const [tag, logit] of row.entries()) expect(given[tag]).toBeCloseTo(Math.exp(logit) / total, 1);
  }
});

test("the encoder recipe finds names inside hashtags, if its corpus labels them there", async () => {
  const file = scratch("for-hashtags.mixtag");
  writeFileSync(file, await encodeModel(data));
  const posts = Array.from({ length: 30 }, (_, at) => ({
    text: `love #InParis ${at}`,
    entities: [{ text: "Paris", label: "CITY", start: 8, end: 13 }],
  }));
  const tagger = await train(posts, { recipe: "encoder", encoder: file, iterations: 30, threads: 1 });
  expect(await tagger.tagAll(["love #InParis"])).toMatchObject([[{ text: "Paris", label: "CITY" }]]);
});

describe("an encoder model's compact model", () => {
  /** Opens a model, and lists the posts that its transformer is given. */
  async function watched(model) {
    const read = [];
    const encoder = async (...request) => {
      const real = await nodeHost.encoder(...request);
      return { ...real, encode: (posts, control) => read.push(...posts) && real.encode(posts, control) };
    };
    return { read, opened: await openModel(model, { ...nodeHost, encoder }) };
  }

  test("finds what a random transformer cannot, spares it the easy posts, and starts the student", async () => {
    const teacher = await load(await (await train(namedPosts(60), await tuned())).toBytes());
    const fresh = ["yesterday Gabriela flew to Nairobi", "nothing much happened today", ""];
    expect(await teacher.tagAll(fresh)).toMatchObject([
      [
        { text: "Gabriela", label: "WHO" },
        { text: "Nairobi", label: "WHERE" },
      ],
      [],
      [],
    ]);

    const posts = fresh.slice(0, 2).map(post);
    const { fast } = teacher.data.cascade;
    const alone = await openModel(fast, nodeHost);
    const [easy, hard] = posts
      .map((one) => confidenceOf(alone.marginals(one), one.tokens.length))
      .sort()
      .reverse();
    const { read, opened } = await watched({ ...teacher.data, cascade: { fast, threshold: (easy + hard) / 2 } });
    const marginals = await opened.marginalsAll(posts);
    expect(read).toHaveLength(1);
    expect(posts.map((one, at) => `${marginals[at]}` === `${alone.marginals(one)}`).sort()).toEqual([false, true]);

    // From posts without names, a student could learn neither label.
    const student = await distill([{ text: "nothing much happened today" }], { teacher, iterations: 1, threads: 1 });
    expect((await evaluate(namedPosts(50, 2), { model: student })).f1).toBeGreaterThan(0.9);
  }, 120_000);

  test("lends its calibration to the transformer's answers and to a student, where no development posts are given", async () => {
    const teacher = await train(namedPosts(60), await tuned());
    const model = teacher.data;
    const [{ calibration }] = model.cascade.fast.readers;
    const scoreWith = async (head) => {
      const { findAll } = await openModel({ ...model, head, cascade: { ...model.cascade, threshold: 2 } }, nodeHost);
      return (await findAll([post("it rains a lot in Nairobi")]))[0][0].score;
    };
    const raw = await scoreWith({ ...model.head, calibration: undefined });
    expect(calibrated(raw, calibration)).not.toBe(raw);
    expect(await scoreWith(model.head)).toBe(calibrated(raw, calibration));

    const teaching = { teacher, iterations: 1, threads: 1 };
    const calibrationOf = async (dev) =>
      (await distill([{ text: "it rains in Oslo" }], { ...teaching, dev })).data.readers[0].calibration;
    expect(await calibrationOf(undefined)).toEqual(calibration);
    expect(await calibrationOf(namedPosts(40, 5))).not.toEqual(calibration);
  }, 120_000);

  test("is left out for a transformer without labels, unless --base asks, and for an unknown script", async () => {
    const posts = namedPosts(8);
    const plain = { recipe: "encoder", encoder: data.base.name, iterations: 1, threads: 1 };
    const russian = [{ text: "в Москве", entities: [{ text: "Москве", label: "WHERE", start: 2, end: 8 }] }];
    expect((await train(posts, plain)).data.cascade).toBeUndefined();
    expect((await train(russian, await tuned({ scripts: ["Latin"] }))).data.cascade).toBeUndefined();
    const asked = await train(posts, { ...plain, base: "small" });
    expect(asked.data.cascade.fast.words.width).toBe((await load("small")).data.words.width);
  }, 120_000);

  test("lets the transformer skip most posts without names in a large corpus, but none with", () => {
    const nameless = Array.from({ length: 5000 }, (_, at) => ({
      text: at % 50 ? "so it is" : `so Zq${at}`,
      entities: [],
    }));
    const named = namedPosts(200).filter(({ entities }) => entities.length > 0);
    const read = worthReading([...nameless, ...named]);
    expect(read).toHaveLength(3000 + named.length);
    expect(read.slice(3000)).toEqual(named);
    expect(worthReading(nameless.slice(0, 3000))).toHaveLength(3000);
  });
});

describe("an encoder model's summary", () => {
  const untuned = { recipe: "encoder", encoder: data.base.name, iterations: 1, threads: 1 };
  async function summarised(posts, options) {
    const onSummary = vi.fn();
    const model = await train(posts, { ...options, onSummary });
    expect(onSummary).toHaveBeenCalledOnce();
    const [[summary]] = onSummary.mock.calls;
    return { model, summary, text: describeSummary(summary).join("\n") };
  }

  test.each([
    ["with a compact model", tuned],
    ["without one", () => untuned],
  ])(
    "scores the development posts as `evaluate` does, %s",
    async (_, options) => {
      const missed = { text: "so it is", entities: [{ text: "it", label: "WHO", start: 3, end: 5 }] };
      const posts = namedPosts(40);
      const dev = [...namedPosts(30, 5), missed].filter(({ text }) => !posts.some((one) => one.text === text));
      const { model, summary, text } = await summarised(posts, { ...(await options()), dev });
      const { labels } = await evaluate(dev, { model });
      expect(Object.fromEntries(summary.types.map(({ label, heldOut }) => [label, heldOut]))).toEqual(labels);
      expect(summary.types.find(({ label }) => label === "WHO").unseen.missed).toContain("it");
      expect(text).not.toMatch(/--dev/);
    },
    120_000,
  );

  test("says so when only the compact model was scored", async () => {
    const { text } = await summarised(namedPosts(40), await tuned());
    expect(text).toMatch(/In held-out posts it found.*\nThat is its compact model alone\. Give --dev/);
    expect((await summarised(namedPosts(4), await tuned())).text).not.toMatch(/That is its compact model/);
  }, 120_000);

  test("counts the names and asks for development posts when nothing was scored", async () => {
    const { text } = await summarised(namedPosts(200), untuned);
    expect(text).toMatch(/^WHERE: learnt from 10 names\.\nWHO: learnt from 10 names\.\nNext, give --dev/);
  });
});

test("a stored encoder model finds the vectors that its training cached", async () => {
  const posts = namedPosts(5);
  const model = await train(posts, { recipe: "encoder", encoder: data.base.name, iterations: 1, threads: 1 });
  const onProgress = vi.fn();
  const encoder = async (...request) => {
    const real = await nodeHost.encoder(...request);
    return { ...real, encode: (words) => real.encode(words, { onProgress }) };
  };
  const { findAll } = await openModel(model.data, { ...nodeHost, encoder });
  await findAll([post(posts[0].text)]);
  expect(onProgress).not.toHaveBeenCalled();
  await findAll([post("love Paris")]);
  expect(onProgress).toHaveBeenCalled();
});

import { readdirSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { encodeModel } from "../../../../src/core/model/file.ts";
import { load as loadInBrowser } from "../../../../src/index.ts";
import { openModel } from "../../../../src/models/kinds.ts";
import { confidenceOf, ensembleScores, type FastModel } from "../../../../src/models/neural/network/cascade.ts";
import { quantiseAdapters } from "../../../../src/models/neural/transformer/adapters.ts";
import type { TransformerData } from "../../../../src/models/neural/transformer/model.ts";
import { wordsOf } from "../../../../src/models/neural/transformer/words.ts";
import { nodeHost } from "../../../../src/node/host/host.ts";
import { readModelData } from "../../../../src/node/host/models.ts";
import { load, train } from "../../../../src/node.ts";
import { post } from "../../../support/posts.ts";
import {
  checkpointFiles,
  isolatedFolder,
  naiveLogits,
  randomWeights,
  UNIGRAMS,
  writeFolder,
} from "../../../support/tiny-transformer.ts";
import { adapters, files, head, KEPT, merged, random, tags, tunedModel } from "../../../support/tuned-transformer.ts";

const scratch = isolatedFolder();
const data = tunedModel(scratch("base"));

const open = (changes: Partial<TransformerData> = {}) => openModel({ ...data, ...changes }, nodeHost);
const marginalsOf = async (texts: string[], changes = {}) =>
  (await (await open(changes)).marginalsAll?.(texts.map(post))) as Float32Array[];

/** Every legal path, with its probability. */
function enumerate(scores: number[][]): { path: number[]; probability: number }[] {
  let paths = [{ path: [] as number[], weight: 1 }];
  for (const row of scores) {
    paths = paths.flatMap(({ path, weight }) =>
      [...row.keys()]
        .filter((tag) => tags.isLegal(path.at(-1) ?? -1, tag))
        .map((tag) => ({ path: [...path, tag], weight: weight * Math.exp(row[tag]) })),
    );
  }
  const total = paths.reduce((sum, { weight }) => sum + weight, 0);
  return paths.map(({ path, weight }) => ({ path, probability: weight / total }));
}

test("reads links, handles, long words, gaps and line breaks", () => {
  expect(wordsOf(post(`\n@bob: 𝐏aris &amp;\r\nhttps://t.co/x ${"a".repeat(47)}𐐀`))).toEqual([
    ["@user", false, false],
    [":", true, false],
    ["Paris", false, false],
    ["&", false, false],
    ["http", false, true],
    ["a".repeat(47), false, false],
  ]);
});

// A star marks the piece that scores a token.
test.each([
  ["love Paris, ok", "*▁love *▁Paris *, *▁ o k"],
  ["in\nParis !", "*▁in </s> *▁Paris *▁ !"],
  ["@bob abcdefghij www.x.org/a", "*▁ @ u s e r *▁ a b c d e f g *▁http"],
  ["in😍 \ufe0f Paris", "*▁in *<unk> *<unk> *▁Paris"],
])("agrees with a naive merge, forward pass and lattice on %j", async (text, spelt) => {
  const pieces = ["<s>", ...spelt.split(" "), "</s>"];
  const ids = pieces.map((piece) => UNIGRAMS.indexOf(piece.replace("*", "")));
  const paths = enumerate(naiveLogits("xlm-roberta", merged, ids, KEPT).filter((_, at) => pieces[at][0] === "*"));
  const { tokens } = post(text);
  const expected = new Float32Array(tokens.length * tags.size);
  for (const { path, probability } of paths) {
    for (const [token, tag] of path.entries()) expected[token * tags.size + tag] += probability;
  }
  const gap = (marginals: Float32Array) => Math.max(...marginals.map((value, at) => Math.abs(value - expected[at])));
  expect(gap((await marginalsOf([text]))[0])).toBeLessThan(0.03);
  expect(gap((await marginalsOf([text], { adapters: {} }))[0])).toBeGreaterThan(0.06);

  const [found] = (await (await open()).findAll?.([post(text)])) ?? [];
  const { path } = paths.reduce((best, one) => (one.probability > best.probability ? one : best));
  const spans = tags.decode(Int32Array.from(path), path.length);
  expect(found).toMatchObject(
    spans.map(({ first, last, label }) => ({ start: tokens[first].start, end: tokens[last].end, label })),
  );
});

test("gives a post the same scores whatever shares its batch, and none to an empty one", async () => {
  const [[alone], [, among, empty]] = [
    await marginalsOf(["in Paris"]),
    await marginalsOf(["Paris in love", "in Paris", "", "ok"]),
  ];
  expect(among).toEqual(alone);
  expect(empty).toHaveLength(0);
});

test("reads all of a post that is longer than the base's positions", async () => {
  const [long, window] = await marginalsOf(["love Paris ".repeat(400), "love Paris ".repeat(127)]);
  expect(long).toHaveLength(800 * tags.size);
  expect(long.every((value) => value >= 0 && value <= 1.001)).toBe(true);
  for (let at = 0; at < 200 * tags.size; at++) expect(long[at]).toBeCloseTo(window[at], 4);
});

test("a stored model cuts tokens in its style, and applies its bias and calibration", async () => {
  const tag = async (changes: Partial<TransformerData>) =>
    (await (await load(await encodeModel({ ...data, ...changes }))).tagAll(["#Paris"]))[0];
  const opening = { weights: new Float32Array(head.weights.length), bias: Float32Array.of(0, 9, 0, 0, 0) };
  expect(await tag({ head: opening })).toMatchObject([{ text: "#Paris", label: "PERSON" }]);
  expect(await tag({ head: opening, tokenStyle: ["hashtags"] })).toMatchObject([{ text: "#" }, { text: "Paris" }]);
  expect(await tag({ head: opening, outsideBias: -20 })).toEqual([]);
  expect(await tag({ head: opening, calibration: [0, 1] })).toMatchObject([{ score: 0.7311 }]);
});

test("in a cascade the bundled model answers the posts that it is sure of, and the transformer the rest", async () => {
  const fast = (await load()).model as FastModel;
  const posts = ["see you tomorrow", "Xqz Vrbl at Plonk", "", "Barack Obama is in Paris", "Zubb on Kwix"].map(post);
  const confidences = posts.map((one) => confidenceOf(fast.marginals(one), one.tokens.length));
  const cascadeThreshold = confidences.toSorted((a, b) => a - b)[2];
  const opening = { head: { ...head, bias: Float32Array.of(0, 0, 0, 30, 0) } };
  const [alone, both] = [await open(opening), await open({ ...opening, cascadeThreshold })];
  const slow = await alone.findAll?.(posts);
  const expected = posts.map((one, at) => (confidences[at] < cascadeThreshold ? slow?.[at] : fast.find(one)));
  const spans = (found) => found.map((entities) => entities.map(({ text, label }) => [text, label]));
  expect(spans(await both.findAll?.(posts))).toEqual(spans(expected));
  expect(expected.filter((entities) => entities?.[0]?.label === "PLACE")).toHaveLength(2);
  expect(await both.marginalsAll?.(posts)).toEqual(await alone.marginalsAll?.(posts));
});

test("a post's confidence is that of its least certain token", () => {
  expect(confidenceOf(Float32Array.of(1, 0, 0, 0.25, 0.25, 0.5, 0.25, 0.75, 0), 3)).toBe(0.5);
});

test("in the ensemble the fast model settles the transformer's doubts, and cannot overrule its certainty", () => {
  const transformer = Float32Array.of(0.2, 0, -9, 0, 9, 0, -9, 0);
  const scores = ensembleScores(transformer, 4, Float32Array.of(0.1, 0.9, 0, 0, 1, 0));
  expect([scores[1] > scores[0], scores[4] > scores[5]]).toEqual([true, true]);
});

test("accurate-full is accurate without its cascade", async () => {
  const [{ cascadeThreshold, ...rest }, full] = (await Promise.all(
    ["accurate", "accurate-full"].map((name) => readModelData(name)),
  )) as TransformerData[];
  expect(cascadeThreshold).toBeGreaterThan(0.5);
  expect(Object.keys(full)).toEqual(Object.keys(rest));
});

test("stops within a batch when it is cancelled", async () => {
  const tagger = await load(await encodeModel(data));
  await expect(tagger.tagAll(["in Paris", "love"], {}, AbortSignal.abort())).rejects.toThrow(/aborted/);
});

test("compiles once for each content, with progress", async () => {
  const tuning = { ...data, head: { ...head, bias: random(tags.size, 1) } };
  const graphs = () => readdirSync(scratch("cache/graphs")).length;
  await open();
  const before = graphs();
  const onProgress = vi.fn();
  await nodeHost.classifier?.(data.base, tuning, { onProgress });
  expect(onProgress).toHaveBeenCalledWith({ task: "compiling layers", done: KEPT, total: KEPT });
  await nodeHost.classifier?.({ ...data.base, name: writeFolder(scratch("copy"), files) }, tuning);
  expect(graphs()).toBe(before + 1);
});

test("refuses other weights of the same name, size and date", async () => {
  const name = writeFolder(scratch("swapped"), files);
  const file = join(name, "model.safetensors");
  utimesSync(file, 1000, 1000);
  await open({ base: { ...data.base, name } });
  writeFolder(name, checkpointFiles("xlm-roberta", randomWeights(2)));
  utimesSync(file, 1000, 1000);
  expect(statSync(file).size).toBe(files["model.safetensors"].length);
  await expect(open({ base: { ...data.base, name } })).rejects.toThrow(/not those that this model was made with/);
});

const QUERY = data.adapters["encoder.layer.0.attention.self.query"];
test.each<[Partial<TransformerData>, RegExp]>([
  [{ depth: 4 }, /keeps 4 layers.*has 3/],
  [{ depth: 1 }, /"encoder.layer.1.attention.self.query" belongs to no matrix/],
  [{ adapters: { "encoder.layer.0.query": QUERY } }, /belongs to no matrix/],
  [{ adapters: { "encoder.layer.0.output.dense": QUERY } }, /32 × 32, and its matrix 32 × 64/],
  [{ labels: ["PERSON"] }, /scores 5 tags, and the labels need 3/],
  [{ head: { ...head, weights: new Float32Array(10) } }, /head reads 2 values/],
])("refuses a tuning that does not fit (%#)", async (changes, message) => {
  await expect(open(changes)).rejects.toThrow(message);
});

test("refuses factors whose ranks differ", () => {
  const { down } = adapters["encoder.layer.0.output.dense"];
  expect(() => quantiseAdapters({ odd: { down, up: down } })).toThrow(/"odd" has a 4 × 64 down/);
});

test("says in a browser that it needs Node", async () => {
  for (const source of [await encodeModel(data), "accurate", "accurate-full", "hf:team/ner"]) {
    await expect(loadInBrowser(source)).rejects.toThrow(/only in Node/);
  }
});

test("a typing model tells senses apart by a transformer's vectors, alone, saved and after a tagger", async () => {
  const file = scratch("for-typing.mixtag");
  writeFileSync(file, await encodeModel({ ...data, fingerprints: Float64Array.of(7) }));
  const posts = [
    { text: "love Paris", entities: [{ text: "Paris", label: "WHO", start: 5, end: 10 }] },
    { text: "in in Paris", entities: [{ text: "Paris", label: "WHERE", start: 6, end: 11 }] },
  ];
  const typer = await train(posts, { recipe: "typing", groups: ["encoder"], encoder: file });
  const labelsOf = (found) => found.flat().map(({ label }) => label);
  expect(labelsOf(await typer.tagAll(posts))).toEqual(["WHO", "WHERE"]);
  expect(typer.data.fingerprints).toContain(7);

  const retyped = await load(await (await load("small")).withTyper(typer).toBytes());
  expect(labelsOf(await retyped.tagAll(["in in Paris", "so tired"]))).toEqual(["WHERE"]);
  expect(() => retyped.tag("in in Paris")).toThrow(/asynchronously/);
  await expect(train(posts, { recipe: "typing", encoder: file })).rejects.toThrow(/--encoder/);
});

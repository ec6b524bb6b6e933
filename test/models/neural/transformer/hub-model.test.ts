import { copyFileSync, readdirSync } from "node:fs";
import { describe, expect, test, vi } from "vitest";
import { TagSet } from "../../../../src/core/sequence/tag-set.ts";
import { entitiesOfWords, marginalsOfWords } from "../../../../src/models/neural/transformer/aggregate.ts";
import { hubData } from "../../../../src/models/neural/transformer/hub-model.ts";
import { multipliesBytes } from "../../../../src/node/onnx/processor.ts";
import { load } from "../../../../src/node.ts";
import { post } from "../../../support/posts.ts";
import {
  BYTE_PIECES,
  checkpointFiles,
  classifierFiles,
  type Family,
  isolatedFolder,
  naiveLogits,
  randomWeights,
  softmax,
  TAGS,
  UNIGRAMS,
  WORD_PIECES,
  writeFolder,
} from "../../../support/tiny-transformer.ts";

// Floats alone, unless a test says otherwise.
vi.mock("../../../../src/node/onnx/processor.ts");

const scratch = isolatedFolder();
const folderOf = (files) => writeFolder(scratch(crypto.randomUUID()), files);

const TEXT = "😍 Paris,  in\n(Bé)";
const WORDS = ["😍", "Paris", ",", "in", "(", "Bé", ")"];
// A star marks each word's first piece.
const WORD_PIECE = [WORD_PIECES, "*[UNK] *Paris *, *in *( *B ##é *)"] as const;
const SPELLINGS: Record<Family, readonly [string[], string]> = {
  bert: WORD_PIECE,
  distilbert: WORD_PIECE,
  roberta: [BYTE_PIECES, "*ð Ł ĺ į *ĠP a r i s *, Ġ *Ġin Ċ *( *B Ã © *)"],
  "xlm-roberta": [UNIGRAMS, "*▁ <unk> *▁Paris *, *▁in *▁ ( *B é *)"],
};

describe.each(Object.keys(SPELLINGS) as Family[])("a %s classifier", (family) => {
  const [vocabulary, spelt] = SPELLINGS[family];
  const pieces = [vocabulary[0], ...spelt.split(" "), vocabulary[2]];
  const ids = pieces.map((piece) => vocabulary.indexOf(piece.replace("*", "")));

  test.each([1, 2, 3])("agrees with a naive forward pass and grouping (seed %i)", async (seed) => {
    const logits = naiveLogits(family, randomWeights(seed, { tags: TAGS.length }), ids);
    const rows = logits.filter((_, at) => pieces[at][0] === "*").map(softmax);
    const groups: { label: string; start: number; end: number; scores: number[] }[] = [];
    for (const [at, row] of rows.entries()) {
      const score = Math.max(...row);
      const [prefix, label = "O"] = TAGS[row.indexOf(score)].split("-");
      const start = TEXT.indexOf(WORDS[at], groups.at(-1)?.end);
      if (prefix === "B" || groups.at(-1)?.label !== label) groups.push({ label, start, end: 0, scores: [] });
      groups[groups.length - 1].end = start + WORDS[at].length;
      groups[groups.length - 1].scores.push(score);
    }
    const expected = groups
      .filter(({ label }) => label !== "O")
      .map(({ scores, ...span }) => ({
        ...span,
        text: TEXT.slice(span.start, span.end),
        score: expect.closeTo(scores.reduce((sum, score) => sum + score) / scores.length, 2),
      }));
    expect(expected.length).toBeGreaterThan(0);
    const tagger = await load(folderOf(classifierFiles(family, seed)));
    expect(await tagger.tagAll([TEXT, "", " \n"])).toEqual([expected, [], []]);
  });

  test("gives the same entities when it drafts in 8 bits, and reads close calls again", async () => {
    const folder = folderOf(classifierFiles(family, 1));
    const words = ["Paris", "in", "love", "user", "(Bé)", "a,", "ok!", "Zed"];
    const texts = words.flatMap((first) => words.map((second) => `${first} ${second} ${first}`));
    const exact = await (await load(folder)).tagAll(texts);
    vi.mocked(multipliesBytes).mockResolvedValueOnce(true);
    const drafted = await (await load(folder)).tagAll(texts);
    const near = (entity) => ({ ...entity, score: expect.closeTo(entity.score, 1) });
    expect(drafted).toEqual(exact.map((entities) => entities.map(near)));
    const same = exact.filter((one, at) => one.length > 0 && JSON.stringify(one) === JSON.stringify(drafted[at]));
    expect(same.length).toBeGreaterThan(5);
    expect(drafted).not.toEqual(exact);
  });

  test("reads a long text in windows that fit max_position_embeddings", async () => {
    const weights = randomWeights(1, { positions: 20, tags: 2 });
    weights["classifier.bias"].values.set([0, 50]);
    const tagger = await load(folderOf(checkpointFiles(family, weights, { id2label: { 0: "O", 1: "B-ANY" } })));
    const words = [...Array(100).fill("Paris"), "a".repeat(90), "in"];
    const [found] = await tagger.tagAll([words.join(" ")]);
    expect(found.map(({ text }) => text)).toEqual(words);
  });
});

test("runs an ONNX graph of an architecture that it cannot compile", async () => {
  vi.stubEnv("MIXTAG_CACHE", scratch("own-cache"));
  const [expected] = await (await load(folderOf(classifierFiles("bert")))).tagAll([TEXT]);
  const folder = folderOf(classifierFiles("bert", 2, { model_type: "deberta-v2" }));
  const [graph] = readdirSync(scratch("own-cache/graphs"));
  copyFileSync(scratch(`own-cache/graphs/${graph}/graph.onnx`), `${folder}/model.onnx`);
  expect(await (await load(folder)).tagAll([TEXT])).toEqual([expected]);
});

test("follows a folder's new weights, while a saved model refuses them", async () => {
  const folder = folderOf(classifierFiles("bert", 1));
  const first = await load(folder);
  const saved = await first.toBytes();
  expect(await (await load(saved)).tagAll([TEXT])).toEqual(await first.tagAll([TEXT]));
  writeFolder(folder, classifierFiles("bert", 2));
  expect(await (await load(folder)).tagAll([TEXT])).not.toEqual(await first.tagAll([TEXT]));
  await expect(load(saved)).rejects.toThrow(/not those that this model was made with/);
});

test.each([
  [
    ["O", "S-PER", "B-PER", "I-PER", "E-PER", "U-LOC", "L-LOC"],
    ["LOC", "PER"],
    [0, 3, 3, 4, 4, 1, 2],
  ],
  [
    ["person-artist", "O", "building"],
    ["building", "person-artist"],
    [4, 0, 2],
  ],
  [
    ["VERB", "NOUN"],
    ["NOUN", "VERB"],
    [1, 0],
  ],
])("reads the outputs %j", (names, labels, outputs) => {
  expect(hubData({ name: "", sha256: "" }, names)).toMatchObject({ labels, outputs });
});

test("a classifier without O labels each of our tokens", async () => {
  const tagger = await load(folderOf(classifierFiles("bert", 1, { id2label: { ...[..."abcde"] } })));
  const [found] = await tagger.tagAll(["#Paris in love"]);
  expect(found.map(({ text }) => text)).toEqual(["#Paris", "in", "love"]);
});

describe("words", () => {
  const tags = new TagSet(["PER"]);
  const scored = (...words: number[][]) =>
    words.map(([start, end, ...row]) => ({ start, end, probabilities: Float32Array.from(row) }));

  test("an I after O opens an entity, and a B closes one", () => {
    const words = scored([0, 1, 0, 0, 1], [2, 3, 0.25, 0.25, 0.5], [4, 5, 0, 1, 0], [6, 7, 1, 0, 0]);
    expect(entitiesOfWords("a b c d", words, tags)).toMatchObject([
      { text: "a b", score: 0.75 },
      { text: "c", score: 1 },
    ]);
  });

  test("give our tokens the probabilities of legal tags", () => {
    const text = "#Ana Gil😍 \ufe0f";
    const words = scored([0, 1, 1, 0, 0], [1, 4, 0.5, 0, 0.5], [5, 10, 0.25, 0, 0.75]);
    expect([...marginalsOfWords(post(text), words, tags)]).toEqual(
      [
        [0.5, 0.5, 0],
        [0.25, 0.25, 0.5],
        [0.25, 0, 0.75],
        [1, 0, 0],
      ].flat(),
    );
  });
});

test.each([
  [{ architectures: ["BertForMaskedLM"] }, {}, /saved as BertForMaskedLM, not as a token classifier/],
  [{ id2label: { 0: "LABEL_0", 1: "LABEL_1" } }, {}, /does not say what each of its outputs means/],
  [{ id2label: { 0: "O", 1: "B-PER" } }, {}, /scores 5 tags, and its id2label names 2/],
  [{ model_type: "deberta-v2" }, {}, /model_type is "deberta-v2".*export it to ONNX/],
  [{ hidden_act: "relu" }, {}, /hidden_act is "relu"/],
  [{ position_embedding_type: "relative_key" }, {}, /position_embedding_type is "relative_key"/],
  [{ max_position_embeddings: 8 }, {}, /max_position_embeddings is only 8/],
  [{}, { "model.safetensors": undefined, "pytorch_model.bin": "x" }, /weights are in pytorch_model\.bin/],
  [{}, { "model.safetensors": undefined, "model.onnx": "x" }, /model\.onnx: ONNX Runtime cannot load/],
  [{}, { "model.safetensors": "version https://git-lfs" }, /model\.safetensors: .*truncated/],
  [{}, { "vocab.txt": undefined, "spiece.model": "x" }, /has no tokenizer\.json/],
  [{}, { "tokenizer.json": "{}" }, /tokenizer\.json: .*not a tokenizer/],
  [{}, { "config.json": "{" }, /config\.json: This is not JSON/],
])("names the cause for the config %j with the files %j", async (config, files, message) => {
  await expect(load(folderOf({ ...classifierFiles("bert", 1, config), ...files }))).rejects.toThrow(message);
});

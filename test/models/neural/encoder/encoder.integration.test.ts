// Runs real transformers. The first run downloads about 110 MB into the cache folder.
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from "vitest";
import type { Encoder } from "../../../../src/core/model/encoder.ts";
import { HashtagSplitter } from "../../../../src/core/text/hashtags.ts";
import { tokenize } from "../../../../src/core/text/tokenize.ts";
import { encodeDocuments, wordsOfToken } from "../../../../src/models/neural/encoder/encoder.ts";
import { openEncoder } from "../../../../src/node/onnx/encoder.ts";
import { encoderFile } from "../../../../src/node/onnx/repository.ts";
import { load, train } from "../../../../src/node.ts";
import { expectStoredAnswers } from "../../../support/stored-models.ts";
import { namedPosts } from "../distill/posts.ts";

const WEIGHTS = "sentence-transformers/all-MiniLM-L6-v2";
/** The same model, exported by others: the oracle for our own graph. */
const EXPORT = "Xenova/all-MiniLM-L6-v2";
const DOWNLOAD = 600_000;
const POST = "omg Shakira está en Miami tonight".split(" ");

const scratch = mkdtempSync(join(tmpdir(), "mixtag-encoder-"));
afterAll(() => rmSync(scratch, { recursive: true }));
afterEach(() => vi.unstubAllEnvs());

function cosine(a: Int8Array, b: Int8Array): number {
  const dot = (x: Int8Array, y: Int8Array): number => x.reduce((sum, value, at) => sum + value * y[at], 0);
  return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
}

/** A folder with the real model's files, except those `replaced`. */
async function folderWith(replaced: Record<string, string>): Promise<string> {
  const folder = join(scratch, crypto.randomUUID());
  mkdirSync(folder);
  for (const file of ["config.json", "tokenizer.json", "model.safetensors"]) {
    if (file in replaced) writeFileSync(join(folder, file), replaced[file]);
    else symlinkSync(await encoderFile(WEIGHTS, [file], {}), join(folder, file));
  }
  return folder;
}

describe("a compiled encoder", () => {
  let encoder: Encoder;
  let exported: Encoder;
  beforeAll(async () => {
    encoder = await openEncoder({ name: WEIGHTS, layers: [6] }, { threads: 1 });
    exported = await openEncoder({ name: EXPORT }, { threads: 1 });
  }, DOWNLOAD);

  test("agrees word by word with an ONNX export of the same weights", async () => {
    const [[ours], [theirs]] = [await encoder.encode([POST]), await exported.encode([POST])];
    const row = (vectors: Int8Array, word: number): Int8Array => vectors.subarray(word * 384, (word + 1) * 384);
    expect(ours.length).toBe(POST.length * 384);
    for (const word of POST.keys()) expect(cosine(row(ours, word), row(theirs, word))).toBeGreaterThan(0.96);
    expect(cosine(row(ours, 0), row(theirs, 3))).toBeLessThan(0.8);
  });

  test("gives a post the same vectors whatever shares its batch", async () => {
    const [[alone], [, among]] = [await encoder.encode([POST]), await encoder.encode([POST.toReversed(), POST])];
    expect(among).toEqual(alone);
  });

  test("reads all of a text longer than the model's positions, and survives empty and invisible words", async () => {
    const long = Array.from({ length: 100 }, () => POST).flat();
    const vectors = await encoder.encode([long, [], ["\u200b", "", "\ud83d"]]);
    expect(vectors.map(({ length }) => length / 384)).toEqual([600, 0, 3]);
    expect(vectors[0].subarray(-384).some(Boolean)).toBe(true);
  });

  test("gives a hashtag one vector, from its words", async () => {
    expect(wordsOfToken("#PrayForParis", new HashtagSplitter())).toEqual(["#", "Pray", "For", "Paris"]);
    const text = "now #PrayForParis";
    const [pooled] = await encodeDocuments(encoder, [{ text, tokens: tokenize(text) }], new HashtagSplitter());
    const [words] = await encoder.encode([["now", "#", "Pray", "For", "Paris"]]);
    expect(pooled.length).toBe(2 * 384);
    expect(pooled[384]).toBeCloseTo((words[384] + words[768] + words[1152] + words[1536]) / 4, -0.1);
  });

  test("caches only what it is told to keep, and then does no work", async () => {
    const name = await folderWith({});
    vi.stubEnv("MIXTAG_CACHE", join(scratch, "cache"));
    const small = await openEncoder({ name, layers: [1] }, { threads: 1 });
    const onProgress = vi.fn();
    await small.encode([POST], { onProgress });
    const fresh = await small.encode([POST], { onProgress, keep: true });
    expect(await small.encode([POST], { onProgress })).toEqual(fresh);
    expect(onProgress).toHaveBeenCalledTimes(2);
  });

  test("trains a model that finds unseen names and survives saving", async () => {
    const model = await train(namedPosts(120), { recipe: "encoder", encoder: WEIGHTS, layers: [2], threads: 1 });
    const [found] = await (await load(await model.toBytes())).tagAll(["yesterday Gabriela flew to Nairobi"]);
    expect(found.map(({ text, label }) => `${text} ${label}`)).toEqual(["Gabriela WHO", "Nairobi WHERE"]);
  }, 60_000);

  // ONNX Runtime's sums vary a little by processor.
  test("a model of format version 1 gives the answers that it gave", () => expectStoredAnswers("encoder", 1));

  test.each([
    [{ "config.json": "{" }, /config\.json: This is not JSON/],
    [{ "tokenizer.json": "{}" }, /tokenizer\.json: .*not a tokenizer/],
    [{ "model.safetensors": "version https://git-lfs" }, /model\.safetensors: .*truncated/],
    [{ "config.json": '{"model_type":"t5"}' }, /model_type is "t5"/],
  ])("refuses a folder with %j", async (files, message) => {
    await expect(openEncoder({ name: await folderWith(files) })).rejects.toThrow(message);
  });

  test("refuses layers that are not there", async () => {
    await expect(openEncoder({ name: WEIGHTS, layers: [7] })).rejects.toThrow(/layers.*6/);
    await expect(openEncoder({ name: EXPORT, layers: [2] })).rejects.toThrow(/only its last layer/);
  });
});

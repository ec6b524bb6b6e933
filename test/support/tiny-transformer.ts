// Tiny transformers with random weights, as the transformers library saves them, and a naive forward pass.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeEach, vi } from "vitest";

export const WIDTH = 32;
export const DEPTH = 3;
const HEADS = 2;
const INNER = 64;
const EPSILON = 1e-5;

export type Family = "bert" | "distilbert" | "roberta" | "xlm-roberta";
export type Weights = Record<string, { shape: number[]; values: Float32Array }>;

/** The matrices of one layer, with their [out, in] shapes. */
export const MATRICES = {
  "attention.self.query": [WIDTH, WIDTH],
  "attention.self.key": [WIDTH, WIDTH],
  "attention.self.value": [WIDTH, WIDTH],
  "attention.output.dense": [WIDTH, WIDTH],
  "intermediate.dense": [INNER, WIDTH],
  "output.dense": [WIDTH, INNER],
};

const LETTERS = [..."abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZé"];
const MARKS = [...",.!#@()'"];
const WORDS = ["Paris", "in", "http", "user", "love"];
const SPECIALS = ["<s>", "<pad>", "</s>", "<unk>"];
export const UNIGRAMS = [...SPECIALS, "▁", ...LETTERS, ...MARKS, ...WORDS.map((word) => `▁${word}`)];
export const WORD_PIECES = [
  ...["[CLS]", "[PAD]", "[SEP]", "[UNK]"],
  ...[...LETTERS, ...MARKS, ...WORDS, ...LETTERS.map((letter) => `##${letter}`)],
];
// Byte-level BPE spells each byte as one printable character.
const BYTES = Array.from({ length: 0x144 }, (_, code) => String.fromCharCode(code)).filter((one) =>
  /[!-~¡-¬®-Ń]/.test(one),
);
export const BYTE_PIECES = [...SPECIALS, ...BYTES, "Ġi", "Ġin", "ĠP"];

/** Uniform in ±`size`. */
export function randomValues(seed: number): (length: number, size: number) => Float32Array {
  let state = seed;
  return (length, size) =>
    Float32Array.from({ length }, () => {
      state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
      return (state / 2 ** 31 - 1) * size;
    });
}

export function randomWeights(seed: number, { positions = 300, tags = 0 } = {}): Weights {
  const random = randomValues(seed);
  const weights: Weights = {};
  const add = (name: string, shape: number[], size: number, mean = 0): void => {
    weights[name] = { shape, values: random(shape[0] * (shape[1] ?? 1), size).map((value) => value + mean) };
  };
  const addNorm = (name: string): void => {
    add(`${name}.LayerNorm.weight`, [WIDTH], 0.2, 1);
    add(`${name}.LayerNorm.bias`, [WIDTH], 0.2);
  };
  const addDense = (name: string, shape: number[], size: number): void => {
    add(`${name}.weight`, shape, size);
    add(`${name}.bias`, [shape[0]], 0.1);
  };
  add("embeddings.word_embeddings.weight", [BYTE_PIECES.length, WIDTH], 1);
  add("embeddings.position_embeddings.weight", [positions, WIDTH], 0.5);
  add("embeddings.token_type_embeddings.weight", [1, WIDTH], 0.5);
  addNorm("embeddings");
  for (let layer = 0; layer < DEPTH; layer++) {
    for (const [name, shape] of Object.entries(MATRICES)) addDense(`encoder.layer.${layer}.${name}`, shape, 0.15);
    addNorm(`encoder.layer.${layer}.attention.output`);
    addNorm(`encoder.layer.${layer}.output`);
  }
  if (tags > 0) addDense("classifier", [tags, WIDTH], 0.6);
  return weights;
}

export function safetensors(tensors: Record<string, { shape: number[]; values: ArrayBufferView }>, dtype = "F32") {
  let end = 0;
  const entries = Object.entries(tensors).map(([name, { shape, values }]) => {
    end += values.byteLength;
    return [name, { dtype, shape, data_offsets: [end - values.byteLength, end] }];
  });
  const header = Buffer.from(JSON.stringify(Object.fromEntries(entries)));
  const arrays = [BigUint64Array.of(BigInt(header.length)), header, ...Object.values(tensors).map((one) => one.values)];
  return Buffer.concat(arrays.map((array) => new Uint8Array(array.buffer, array.byteOffset, array.byteLength)));
}

const distilledName = (name: string): string =>
  name
    .replace("encoder.", "transformer.")
    .replace(/self\.(.)\w+/, "$1_lin")
    .replace("attention.output.dense", "attention.out_lin")
    .replace("attention.output.LayerNorm", "sa_layer_norm")
    .replace("intermediate.dense", "ffn.lin1")
    .replace("output.dense", "ffn.lin2")
    .replace("output.LayerNorm", "output_layer_norm");

function tokenizerFiles(family: Family): Record<string, string> {
  if (family === "roberta") {
    const vocabulary = Object.fromEntries(BYTE_PIECES.map((piece, id) => [piece, id]));
    return { "vocab.json": JSON.stringify(vocabulary), "merges.txt": "#version: 0.2\nĠ i\nĠi n\nĠ P\n" };
  }
  if (family !== "xlm-roberta") {
    return { "vocab.txt": `${WORD_PIECES.join("\n")}\n`, "tokenizer_config.json": '{"do_lower_case":false}' };
  }
  const definition = {
    added_tokens: SPECIALS.map((content, id) => ({ id, content, special: true })),
    normalizer: { type: "NFKC" },
    pre_tokenizer: { type: "Sequence", pretokenizers: [{ type: "WhitespaceSplit" }, { type: "Metaspace" }] },
    model: { type: "Unigram", unk_id: 3, vocab: UNIGRAMS.map((piece) => [piece, -1]) },
    post_processor: { type: "RobertaProcessing", cls: ["<s>", 0], sep: ["</s>", 2] },
    decoder: null,
  };
  return { "tokenizer.json": JSON.stringify(definition) };
}

/** A repository's files, by path. */
export function checkpointFiles(family: Family, weights: Weights, config = {}): Record<string, string | Buffer> {
  const distilled = family === "distilbert";
  const named = Object.entries(weights).map(([name, tensor]) => [
    name.startsWith("classifier") ? name : `${family.replace("xlm-", "")}.${distilled ? distilledName(name) : name}`,
    tensor,
  ]);
  const sizes = distilled
    ? { n_layers: DEPTH, n_heads: HEADS, activation: "gelu" }
    : { num_hidden_layers: DEPTH, num_attention_heads: HEADS, hidden_act: "gelu", layer_norm_eps: EPSILON };
  const positions = weights["embeddings.position_embeddings.weight"].shape[0];
  const common = { model_type: family, pad_token_id: 1, max_position_embeddings: positions };
  return {
    "config.json": JSON.stringify({ ...common, ...sizes, ...config }),
    "model.safetensors": safetensors(Object.fromEntries(named)),
    ...tokenizerFiles(family),
  };
}

export function writeFolder(folder: string, files: Record<string, string | Uint8Array | undefined>): string {
  mkdirSync(folder, { recursive: true });
  for (const [path, contents] of Object.entries(files)) if (contents) writeFileSync(join(folder, path), contents);
  return folder;
}

const dot = (a: ArrayLike<number>, b: number[]): number => b.reduce((sum, value, at) => sum + value * a[at], 0);
const plus = (a: number[], b: ArrayLike<number>): number[] => a.map((value, at) => value + b[at]);
const gelu = (x: number): number => 0.5 * x * (1 + Math.tanh(Math.sqrt(2 / Math.PI) * (x + 0.044715 * x ** 3)));

export function softmax(scores: number[]): number[] {
  const total = scores.reduce((sum, score) => sum + Math.exp(score), 0);
  return scores.map((score) => Math.exp(score) / total);
}

/** The classifier's logits for each of `ids`, from the first `depth` layers. */
export function naiveLogits(family: Family, weights: Weights, ids: number[], depth = DEPTH): number[][] {
  const row = (name: string, index: number): number[] => {
    const { shape, values } = weights[`${name}.weight`];
    return [...values.subarray(index * shape[1], (index + 1) * shape[1])];
  };
  const dense = (name: string, x: number[]): number[] =>
    Array.from(weights[`${name}.bias`].values, (bias, index) => bias + dot(row(name, index), x));
  const normalise = (name: string, x: number[]): number[] => {
    const mean = x.reduce((sum, value) => sum + value) / WIDTH;
    const centred = x.map((value) => value - mean);
    const deviation = Math.sqrt(dot(centred, centred) / WIDTH + EPSILON);
    const [gains, biases] = ["weight", "bias"].map((part) => weights[`${name}.LayerNorm.${part}`].values);
    return centred.map((value, at) => (value / deviation) * gains[at] + biases[at]);
  };
  let states = ids.map((id, at) => {
    const position = row("embeddings.position_embeddings", at + (family.endsWith("roberta") ? 2 : 0));
    const sum = plus(row("embeddings.word_embeddings", id), position);
    return normalise(
      "embeddings",
      family === "distilbert" ? sum : plus(sum, row("embeddings.token_type_embeddings", 0)),
    );
  });
  for (let layer = 0; layer < depth; layer++) {
    const name = `encoder.layer.${layer}`;
    const [queries, keys, values] = ["query", "key", "value"].map((part) =>
      states.map((x) => dense(`${name}.attention.self.${part}`, x)),
    );
    states = states.map((x, at) => {
      const size = WIDTH / HEADS;
      const attended = Array.from({ length: HEADS }, (_, head) => {
        const part = (vector: number[]): number[] => vector.slice(head * size, (head + 1) * size);
        const shares = softmax(keys.map((key) => dot(part(key), part(queries[at])) / Math.sqrt(size)));
        return values.map((value, other) => part(value).map((one) => one * shares[other])).reduce(plus);
      }).flat();
      const middle = normalise(`${name}.attention.output`, plus(x, dense(`${name}.attention.output.dense`, attended)));
      const expanded = dense(`${name}.intermediate.dense`, middle).map(gelu);
      return normalise(`${name}.output`, plus(middle, dense(`${name}.output.dense`, expanded)));
    });
  }
  return states.map((x) => dense("classifier", x));
}

/** Runs a test file's transformers in a folder of their own, with empty caches. The result maps a name to its path there. */
export function isolatedFolder(): (name: string) => string {
  const folder = mkdtempSync(join(tmpdir(), "mixtag-transformer-"));
  beforeEach(() => {
    vi.stubEnv("MIXTAG_CACHE", join(folder, "cache"));
    return () => vi.unstubAllEnvs();
  });
  afterAll(() => rmSync(folder, { recursive: true }));
  return (name) => join(folder, name);
}

export const TAGS = ["B-PER", "O", "I-PER", "B-LOC", "I-LOC"];

/** A token classifier's files. */
export function classifierFiles(family: Family, seed = 1, config = {}) {
  return checkpointFiles(family, randomWeights(seed, { tags: TAGS.length }), { id2label: { ...TAGS }, ...config });
}

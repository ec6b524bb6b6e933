// Packs what fine-tune.py trained into models/accurate.mixtag, with a bias and scores fitted on the development posts.
// So is the threshold of its cascade, which depends on the default model: run this again once that is rebuilt.
import { open } from "node:fs/promises";
import { join } from "node:path";
import type { Matrix } from "../../src/core/matrix/matrix.ts";
import { encodeModel } from "../../src/core/model/file.ts";
import { TagSet } from "../../src/core/sequence/tag-set.ts";
import { fingerprintsOf } from "../../src/core/text/fingerprint.ts";
import { Heap, padded } from "../../src/core/wasm/heap.ts";
import { Decoder } from "../../src/models/neural/network/decoder.ts";
import { tune } from "../../src/models/neural/network/tune.ts";
import { quantiseAdapters } from "../../src/models/neural/transformer/adapters.ts";
import type { TransformerData } from "../../src/models/neural/transformer/model.ts";
import { readBytes } from "../../src/node/io/files.ts";
import { writeAtomically } from "../../src/node/io/streams.ts";
import { readSafetensors } from "../../src/node/onnx/safetensors.ts";
import { LABELS } from "../model-written.ts";
import { cascadeThreshold } from "./cascade.ts";
import { corpora, dev, reading, tokenized, train } from "./sources.ts";
import { TEACHER } from "./work.ts";

const BASE = {
  name: "FacebookAI/xlm-roberta-large",
  revision: "c23d21b0620b635a76227c604d44e43a9f0ee389",
  sha256: "2dfa19f172412917cab174da04b46e2134811b723666965fd0aabd97caa6e23b",
};
const DEPTH = 20;
const MATRICES = [
  "attention.self.query",
  "attention.self.key",
  "attention.self.value",
  "attention.output.dense",
  "intermediate.dense",
  "output.dense",
];

const file = join(TEACHER, "adapters.safetensors");
const handle = await open(file);
const tensors = await readSafetensors(handle, file);
async function matrix(name: string): Promise<Matrix> {
  const { shape, values } = await tensors(name);
  return { rows: shape[0], columns: shape[1] ?? 1, values };
}
const adapters: Parameters<typeof quantiseAdapters>[0] = {};
for (let layer = 0; layer < DEPTH; layer++) {
  for (const name of MATRICES.map((part) => `encoder.layer.${layer}.${part}`)) {
    adapters[name] = { down: await matrix(`${name}.down`), up: await matrix(`${name}.up`) };
  }
}
const head = { weights: (await matrix("head.weights")).values, bias: (await matrix("head.bias")).values };
await handle.close();

const { size } = new TagSet(LABELS);
const logits = new Float32Array(new Uint8Array(await readBytes(join(TEACHER, "dev.f32"))).buffer);
const posts = dev.map(tokenized);
let row = 0;
const scores = posts.map(({ tokens }) => {
  const rows = new Float32Array(tokens.length * padded(size));
  for (const token of tokens.keys()) rows.set(logits.subarray(row * size, ++row * size), token * padded(size));
  return rows;
});

const decoding = { ...tune({ labels: LABELS }, posts, scores), scripts: ["Latin", "Devanagari", "Bengali"] };

const model: TransformerData = {
  kind: "transformer",
  recipe: { name: "accurate" },
  ...reading,
  ...decoding,
  cascadeThreshold: await cascadeThreshold(posts, scores, new Decoder(new Heap(), decoding)),
  fingerprints: fingerprintsOf([...train, ...Object.values(corpora).flat()]),
  base: BASE,
  depth: DEPTH,
  adapters: quantiseAdapters(adapters),
  head,
};
await writeAtomically("models/accurate.mixtag", await encodeModel(model));

// A tiny transformer with random adapters and a head, and the same with its adapters merged by hand.
import { TagSet } from "../../src/core/sequence/tag-set.ts";
import { type FloatAdapter, quantiseAdapters } from "../../src/models/neural/transformer/adapters.ts";
import type { TransformerData } from "../../src/models/neural/transformer/model.ts";
import { contentHash } from "../../src/node/io/content-hash.ts";
import { checkpointFiles, MATRICES, randomValues, randomWeights, WIDTH, writeFolder } from "./tiny-transformer.ts";

export const [RANK, KEPT] = [4, 2];
export const tags = new TagSet(["PERSON", "PLACE"]);
export const random = randomValues(7);
const base = randomWeights(1);
export const files = checkpointFiles("xlm-roberta", base);
export const head = { weights: random(tags.size * WIDTH, 0.5), bias: random(tags.size, 0.5) };

export const adapters: Record<string, FloatAdapter> = {};
export const merged = structuredClone(base);
merged["classifier.weight"] = { shape: [tags.size, WIDTH], values: head.weights };
merged["classifier.bias"] = { shape: [tags.size], values: head.bias };
for (let layer = 0; layer < KEPT; layer++) {
  for (const [matrix, [rows, columns]] of Object.entries(MATRICES)) {
    const name = `encoder.layer.${layer}.${matrix}`;
    // Components of very different sizes, which one scale for a whole factor would lose.
    const down = random(RANK * columns, 0.3).map((value, at) => value * 10 ** Math.floor(at / columns));
    const up = random(rows * RANK, 0.3).map((value, at) => value / 10 ** (at % RANK));
    adapters[name] = { down: { rows: RANK, columns, values: down }, up: { rows, columns: RANK, values: up } };
    const { values } = merged[`${name}.weight`];
    for (const at of values.keys()) {
      for (let k = 0; k < RANK; k++) {
        values[at] += up[Math.floor(at / columns) * RANK + k] * down[k * columns + (at % columns)];
      }
    }
  }
}

/** The model, with its base written to `folder`. */
export const tunedModel = (folder: string): TransformerData => ({
  kind: "transformer",
  labels: [...tags.labels],
  recipe: { name: "tiny" },
  fingerprints: new Float64Array(),
  base: { name: writeFolder(folder, files), sha256: contentHash(files["model.safetensors"]) },
  depth: KEPT,
  adapters: quantiseAdapters(adapters),
  head,
});

import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { open, stat } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { MixtagError } from "../../core/errors.ts";
import type { Encoder, EncoderSpec } from "../../core/model/encoder.ts";
import { type Control, parseWith } from "../../core/options.ts";
import { readBytes, writeAtomically } from "../io/files.ts";
import { bertGraph } from "./bert-graph.ts";
import { PieceCutter } from "./pieces.ts";
import { cacheFolder, encoderFile } from "./repository.ts";
import { readSafetensors } from "./safetensors.ts";
import { Transformer } from "./transformer.ts";
import { VectorCache } from "./vector-cache.ts";

/** Raise it when a change to the graph, the pieces or the pooling makes cached files stale. */
const CACHE_VERSION = 1;
/** Posts between two writes to the cache. */
const CHUNK = 1024;
const ONNX_FILES = ["onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx"];

const compilable = z.object({
  model_type: z.enum(["bert", "roberta", "xlm-roberta", "camembert"]),
  hidden_act: z.literal("gelu"),
  position_embedding_type: z.literal("absolute").optional(),
  num_hidden_layers: z.int().positive(),
  num_attention_heads: z.int().positive(),
  layer_norm_eps: z.number().gt(0).lt(1),
  pad_token_id: z.int().default(0),
});
type CompilableConfig = z.output<typeof compilable>;

async function readJson(file: string): Promise<object> {
  const text = new TextDecoder().decode(await readBytes(file));
  try {
    return JSON.parse(text);
  } catch {
    throw new MixtagError("resource", "This is not JSON.", "Delete it and fetch it again.", { file });
  }
}

async function readCutter(file: string): Promise<PieceCutter> {
  const definition = await readJson(file);
  try {
    return new PieceCutter(definition);
  } catch (error) {
    const cause = `This is not a tokenizer that mixtag can run (${(error as Error).message}).`;
    throw new MixtagError("resource", cause, "Fetch it again, or choose another encoder.", { file });
  }
}

/** The default reads 2, 5 and 8 of twelve: spelling, syntax and meaning, for two thirds of the work. */
function chooseLayers({ num_hidden_layers: depth }: CompilableConfig, asked?: number[]): number[] {
  const layers = asked ?? [...new Set([2, 5, 8].map((twelfths) => Math.ceil((depth * twelfths) / 12)))];
  const bound = z.array(z.int().min(1).max(depth)).min(1);
  return parseWith(z.object({ layers: bound }), { layers }).layers;
}

async function compile(weights: string, config: CompilableConfig, layers: number[], target: string): Promise<void> {
  const handle = await open(weights);
  try {
    await writeAtomically(target, await bertGraph(await readSafetensors(handle, weights), config, layers));
  } finally {
    await handle.close();
  }
}

/** Opens a transformer by hub id or folder. BERT and RoBERTa weights are compiled once; an ONNX export is run as it is. */
export async function openEncoder(spec: EncoderSpec, control: Control & { threads?: number } = {}): Promise<Encoder> {
  await Transformer.runtime();
  const find = (...files: string[]): Promise<string> => encoderFile(spec.name, files, control);
  const config = compilable.safeParse(await readJson(await find("config.json"))).data;
  const cutter = await readCutter(await find("tokenizer.json"));
  const weights = await find(...(config ? ["model.safetensors"] : []), ...ONNX_FILES);
  const layers = config && weights.endsWith(".safetensors") ? chooseLayers(config, spec.layers) : undefined;
  if (spec.layers && !layers) {
    throw new MixtagError(
      "usage",
      `"${spec.name}" is an ONNX export, which shows only its last layer.`,
      "Leave out `layers`.",
    );
  }

  const { size, mtimeMs } = await stat(weights);
  const identity = createHash("sha256").update(JSON.stringify([CACHE_VERSION, size, mtimeMs, layers]));
  const folder = join(cacheFolder(), "encoders", identity.digest("hex").slice(0, 16));
  const graph = layers ? join(folder, "graph.onnx") : weights;
  if (config && layers && !existsSync(graph)) await compile(weights, config, layers, graph);
  const transformer = await Transformer.open(graph, cutter, layers !== undefined, control.threads);
  const cache = new VectorCache(join(folder, "vectors.db"));

  return {
    width: (await transformer.encode([["a"]]))[0].length,
    async encode(posts, { keep, signal, onProgress } = {}) {
      const vectors = cache.get(posts);
      const missing = [...posts.keys()].filter((post) => !vectors[post]);
      for (let done = 0; done < missing.length; done += CHUNK) {
        onProgress?.({ task: "encoding posts", done, total: missing.length });
        const chunk = missing.slice(done, done + CHUNK);
        const words = chunk.map((post) => posts[post]);
        const fresh = await transformer.encode(words, signal);
        if (keep) cache.put(words, fresh);
        for (const [index, post] of chunk.entries()) vectors[post] = fresh[index];
      }
      return vectors as Int8Array[];
    },
  };
}

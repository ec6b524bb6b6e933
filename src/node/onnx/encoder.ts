import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { MixtagError } from "../../core/errors.ts";
import type { Encoder, EncoderSpec } from "../../core/model/encoder.ts";
import { type Control, parseWith } from "../../core/options.ts";
import { cacheFolder } from "../io/cache-folder.ts";
import { contentHash } from "../io/content-hash.ts";
import type { Architecture } from "./architecture.ts";
import { cachePath } from "./cache.ts";
import { openCheckpoint } from "./checkpoint.ts";
import { compiledGraph, tuningHash } from "./compile.ts";
import { PieceCutter, ShortPieceCutter } from "./pieces.ts";
import { openRepository } from "./repository.ts";
import { onnxRuntime, Session } from "./session.ts";
import { readTokenizer } from "./tokenizer-files.ts";
import { VectorCache } from "./vector-cache.ts";
import { wordVectors } from "./word-vectors.ts";

/** Raise it when a change to the graph, the pieces or the pooling makes cached vectors stale. */
const VECTORS_VERSION = 2;
/** Posts between two writes to the cache. */
const CHUNK = 1024;
/** Pieces in a window, between the two that frame it. */
const WINDOW = 254;
const EXPORTS = ["onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx"];

/**
 * The default reads 2, 5 and 8 of twelve: spelling, syntax and meaning, for two thirds of the work. A fine-tuned
 * transformer knows most of names in its last layer, and of other things below it.
 */
function chooseLayers(architecture: Architecture, { layers: asked, tuning }: EncoderSpec): number[] {
  const { depth } = tuning ?? architecture;
  const usual = tuning ? [4, 8, 12] : [2, 5, 8];
  const layers = asked ?? [...new Set(usual.map((twelfths) => Math.ceil((depth * twelfths) / 12)))];
  const bound = z.array(z.int().min(1).max(depth)).min(1);
  return parseWith(z.object({ layers: bound }), { layers }).layers;
}

/** A model of version 0.1 knows its weights only by name, so the copy that that version downloaded is the safest. */
function locationOf(spec: EncoderSpec): EncoderSpec {
  const copy = join(cacheFolder(), "hub", spec.name);
  const whole = ["model.safetensors", ...EXPORTS].some((path) => existsSync(join(copy, path)));
  return spec.shortPieces && whole && !existsSync(spec.name) ? { name: copy } : spec;
}

/** Opens a frozen transformer by hub id or folder. BERT-like weights are compiled once; an ONNX export runs as it is. */
export async function openEncoder(spec: EncoderSpec, control: Control & { threads?: number } = {}): Promise<Encoder> {
  await onnxRuntime();
  const repository = await openRepository(locationOf(spec), control);
  const { cutter, vocabulary } = await readTokenizer(repository, (definition) => ({
    cutter: spec.shortPieces ? new ShortPieceCutter(definition) : new PieceCutter(definition),
    vocabulary: contentHash(JSON.stringify(definition)),
  }));
  const { sha256, tuning } = spec;
  const weights = await openCheckpoint(repository, { sha256, exports: tuning ? [] : EXPORTS }, control);
  const { architecture, checkpoint } = weights;
  if (spec.layers && !architecture) {
    const cause = `"${spec.name}" is an ONNX export, which shows only its last layer.`;
    throw new MixtagError("usage", cause, "Leave out `layers`.");
  }
  const output = "last_hidden_state";
  const layers = architecture ? chooseLayers(architecture, spec) : [];
  const precision = tuning ? "rotatedUint8" : "int8";
  const graph = architecture
    ? await compiledGraph(weights, architecture, { layers, name: output, precision, tuning }, control)
    : weights.file;
  const session = await Session.open(graph, { output, batched: !!architecture, threads: control.threads });
  const head =
    tuning && layers.includes(tuning.depth) ? { ...tuning.head, layer: layers.indexOf(tuning.depth) } : undefined;
  const reader = { session, cutter, capacity: Math.min(WINDOW, weights.capacity), head };
  // False and absent mean the same pieces, and so must give the same key.
  const shortPieces = spec.shortPieces || undefined;
  const key = [VECTORS_VERSION, checkpoint.sha256, architecture, layers, vocabulary, shortPieces, reader.capacity];
  if (tuning) key.push(tuningHash(tuning), precision);
  const cache = await VectorCache.at(join(cachePath("vectors", key), "vectors.db"));

  return {
    checkpoint,
    width: (await wordVectors(reader, [["a"]]))[0].length,
    tags: head?.bias.length ?? 0,
    async encode(posts, { keep, signal, onProgress } = {}) {
      const vectors = await cache.get(posts);
      const missing = [...posts.keys()].filter((post) => !vectors[post]);
      for (let done = 0; done < missing.length; done += CHUNK) {
        onProgress?.({ task: "encoding posts", done, total: missing.length });
        const chunk = missing.slice(done, done + CHUNK);
        const words = chunk.map((post) => posts[post]);
        const fresh = await wordVectors(reader, words, signal);
        if (keep) await cache.put(words, fresh);
        for (const [index, post] of chunk.entries()) vectors[post] = fresh[index];
      }
      return vectors as Int8Array[];
    },
  };
}

import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { open } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { FineTuning } from "../../core/model/classifier.ts";
import type { Control } from "../../core/options.ts";
import type { Architecture } from "./architecture.ts";
import type { GraphOutput } from "./bert-graph.ts";
import { cachePath, store } from "./cache.ts";
import type { OpenCheckpoint } from "./checkpoint.ts";
import { readSafetensors } from "./safetensors.ts";

/** Raise it when a change to the graph makes cached ones stale. */
const GRAPH_VERSION = 4;

export function tuningHash({ adapters, head }: FineTuning): string {
  const hash = createHash("sha256").update(head.weights).update(head.bias);
  for (const [name, { down, up }] of Object.entries(adapters)) {
    hash.update(name).update(down.codes).update(down.scales).update(up.codes).update(up.scales);
  }
  return hash.digest("hex");
}

/** The path of a checkpoint's graph, which is compiled once for each content. */
export async function compiledGraph(
  { file, checkpoint }: OpenCheckpoint,
  architecture: Architecture,
  { tuning, ...output }: GraphOutput & { tuning?: FineTuning },
  control: Control,
): Promise<string> {
  const key = [GRAPH_VERSION, checkpoint.sha256, architecture, output, tuning && tuningHash(tuning)];
  const target = join(cachePath("graphs", key), "graph.onnx");
  if (existsSync(target)) return target;
  const [{ bertGraph }, { TENSORS_FILE }] = await Promise.all([import("./bert-graph.ts"), import("./onnx-graph.ts")]);
  const handle = await open(file);
  try {
    const base = await readSafetensors(handle, file);
    const read = tuning ? await (await import("./merge.ts")).fineTuned(base, tuning) : base;
    const { model, tensors } = await bertGraph(read, architecture, output, control);
    // The graph is written last, so that it is never there without its tensors.
    await store(join(dirname(target), TENSORS_FILE), tensors);
    await store(target, [model]);
  } finally {
    await handle.close();
  }
  return target;
}

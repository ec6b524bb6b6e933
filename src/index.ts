// The package as a browser or web worker sees it.

import type { Host } from "./core/model/model.ts";
import { singleThreadPool } from "./core/wasm/thread-pool.ts";
import { fetchModel, loadOn, type ModelSource } from "./tagger/load.ts";
import type { Tagger } from "./tagger/tagger.ts";

export * from "./api.ts";
export { type EvaluateOptions, evaluate } from "./evaluate/evaluate.ts";

const host: Host = {
  bundledModel: () => fetchModel(new URL("../models/bundled.mixtag", import.meta.url)),
  pool: async () => singleThreadPool(),
};

/** Opens the bundled model, or one from an address or bytes. */
export function load(source?: ModelSource): Promise<Tagger> {
  return loadOn(host, fetchModel, source);
}

// The package as a browser or web worker sees it.
import { fetchModel, loadOn, type ModelSource } from "./model/load.ts";
import type { Host } from "./model/model.ts";
import type { Tagger } from "./tagger/tagger.ts";
import { soloTeam } from "./wasm/team.ts";

export * from "./api.ts";
export { type EvaluateOptions, evaluate } from "./evaluate/evaluate.ts";

const host: Host = {
  bundledModel: () => fetchModel(new URL("../models/bundled.mixtag", import.meta.url)),
  team: async () => soloTeam(),
};

/** Opens the bundled model, or one from an address or bytes. */
export function load(source?: ModelSource): Promise<Tagger> {
  return loadOn(host, fetchModel, source);
}

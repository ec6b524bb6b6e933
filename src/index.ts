// The package as a browser or web worker sees it.

import { MixtagError } from "./core/errors.ts";
import { isModelFile, viewModel } from "./core/model/file.ts";
import type { Host } from "./core/model/model.ts";
import { tokenize } from "./core/text/tokenize.ts";
import { singleThreadPool } from "./core/wasm/thread-pool.ts";
import { FULL_MODEL, fetchModel, HUB_PREFIX, loadOn, type ModelSource } from "./tagger/load.ts";
import { Tagger } from "./tagger/tagger.ts";

export * from "./api.ts";
export { type EvaluateOptions, evaluate } from "./evaluate/evaluate.ts";

/** A file that ships in the package. Vite and Next.js serve the file that `address` names; other bundlers do not. */
async function fetchShipped(what: string, file: string, use: string, address: () => URL): Promise<Uint8Array> {
  // The request leaves at once, ahead of any for code.
  const bytes = await (async () => fetchModel(address()))().catch(() => undefined);
  // Some servers answer an unknown path with their home page.
  if (bytes && isModelFile(bytes)) return bytes;
  throw new MixtagError(
    "model",
    `The ${what} could not be fetched: the network is down, or the bundler left it behind.`,
    `Serve a copy of node_modules/mixtag/models/${file}, and give ${use}.`,
  );
}

/** While one of the ready models downloads, its code is fetched and the kernels are compiled. */
function fetchCompact(name: string, address: () => URL): Promise<Uint8Array> {
  const bytes = fetchShipped(`${name} model`, `${name}.mixtag`, "`load` its address or bytes", address);
  // A failure is met again when the model is opened.
  import("./models/neural/compact/model.ts").then(() => tokenize("it's #1 😍")).catch(() => {});
  return bytes;
}

const host: Host = {
  bundledModel: () => fetchCompact("bundled", () => new URL("../models/bundled.mixtag", import.meta.url)),
  linkTable: {
    fetch: () =>
      fetchShipped(
        "link table",
        "links.bin",
        "`tagger.linker` its bytes",
        () => new URL("../models/links.bin", import.meta.url),
      ),
  },
  pool: async () => singleThreadPool(),
};

/** Only the models that run here have an address, so that bundlers copy no other. */
function readModel(source: string | URL): Promise<Uint8Array> {
  if (source === "bundled") return host.bundledModel();
  if (source === "small") return fetchCompact("small", () => new URL("../models/small.mixtag", import.meta.url));
  if (source === "accurate" || source === FULL_MODEL || `${source}`.startsWith(HUB_PREFIX)) {
    throw new MixtagError(
      "model",
      `"${source}" is a transformer, which runs only in Node.`,
      'Load "small" or the bundled model, or make a compact one from it with `mixtag distill`.',
    );
  }
  return fetchModel(source);
}

/** Opens the bundled model, `small`, or one from an address or bytes. */
export async function load(source?: ModelSource): Promise<Tagger> {
  // It came with the code, as the bundled model did, so neither waits for a checksum.
  if (source === "small") return Tagger.open(viewModel(await readModel(source)), host);
  return loadOn(host, readModel, source);
}

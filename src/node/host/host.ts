// What Node lends the core: the package's models, threads for kernels (thread-pool.ts) and ONNX Runtime (../onnx).
// models.ts and train.ts are `load`, `save` and `train` on this host.

import { readFileSync } from "node:fs";
import type { Host } from "../../core/model/model.ts";
import type { Control } from "../../core/options.ts";
import { readBundledModel } from "../io/bundled-model.ts";
import { packageFile } from "../io/package-files.ts";

const linkTable = { read: () => readFileSync(packageFile("models/links.bin")) };

/** A host that opens transformers under the `usual` control, unless it is given another. */
export function hostWith(usual: Control & { threads?: number }): Host {
  return {
    bundledModel: readBundledModel,
    linkTable,
    background: async () => (await import("../io/background.ts")).readBackground(),
    pool: async (threads) => (await import("./thread-pool.ts")).openThreadPool(threads),
    encoder: async (spec, control = usual) => (await import("../onnx/encoder.ts")).openEncoder(spec, control),
    classifier: async (base, tuning, control = usual) =>
      (await import("../onnx/classifier.ts")).openClassifier(base, tuning, control),
  };
}

export const nodeHost: Host = hostWith({});

// The one registry of model kinds. A kind opens its stored data as a `Model` (core/model), and trains that data from a
// `TrainingJob` (training/). Its code is loaded only when a model or a recipe needs it.

import { MixtagError } from "../core/errors.ts";
import type { Host, Model, ModelData } from "../core/model/model.ts";
import type { Trainer } from "./training/job.ts";

interface Kind {
  open(data: never, host: Host): Promise<Model>;
  /** Absent for a kind that is trained outside mixtag. */
  trainer?(): Promise<Trainer>;
}

export const KINDS: Record<string, Kind> = {
  typing: {
    open: async (data, host) => (await import("./typing/typer.ts")).openTyper(data, host),
    trainer: async () => (await import("./typing/train.ts")).trainer,
  },
  compact: {
    open: async (data) => new (await import("./neural/compact/model.ts")).CompactModel(data),
    trainer: async () => (await import("./neural/compact/recipe.ts")).trainer,
  },
  linear: {
    open: async (data) => (await import("./linear/pipeline.ts")).Pipeline.open(data),
    trainer: async () => (await import("./linear/train.ts")).trainer,
  },
  encoder: {
    open: async (data, host) => (await import("./neural/encoder/model.ts")).openEncoderModel(data, host),
    trainer: async () => (await import("./neural/encoder/train.ts")).trainer,
  },
  transformer: {
    open: async (data, host) => (await import("./neural/transformer/model.ts")).openTransformerModel(data, host),
  },
  hub: {
    open: async (data, host) => (await import("./neural/transformer/hub-model.ts")).openHubModel(data, host),
  },
};

export function openModel(data: ModelData, host: Host): Promise<Model> {
  if (!Object.hasOwn(KINDS, data.kind)) {
    throw new MixtagError("model", `This version of mixtag cannot run a "${data.kind}" model.`, "Upgrade mixtag.");
  }
  return KINDS[data.kind].open(data as never, host);
}

import { MixtagError } from "../errors.ts";
import type { Host, Model, ModelData } from "./model.ts";

/** Each kind's code is loaded only when a model needs it. */
const KINDS: Record<string, (data: never, host: Host) => Promise<Model>> = {
  compact: async (data) => new (await import("../compact/model.ts")).CompactModel(data),
  typing: async (data) => (await import("../typing/typer.ts")).Typer.open(data),
  linear: async (data) => (await import("../pipeline/pipeline.ts")).Pipeline.open(data),
  encoder: async (data, host) => (await import("../encoder/model.ts")).openEncoderModel(data, host),
};

export function openModel(data: ModelData, host: Host): Promise<Model> {
  if (!Object.hasOwn(KINDS, data.kind)) {
    throw new MixtagError("model", `This version of mixtag cannot run a "${data.kind}" model.`, "Upgrade mixtag.");
  }
  return KINDS[data.kind](data as never, host);
}

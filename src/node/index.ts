// The package as Node sees it.
export * from "../api.ts";
export type { ServeOptions } from "../server/options.ts";
export type { Service } from "../server/serve.ts";
export type { StudioOptions } from "../server/studio/options.ts";
export { readCorpus, streamCorpus, writeCorpus } from "./corpus.ts";
export type { ConvertOptions } from "./corpus-tools.ts";
export { DATA_SETS } from "./data/catalogue.ts";
export type { DataOptions } from "./data/get.ts";
export type { DistillOptions } from "./distill.ts";
export type { EvaluateOptions } from "./evaluate.ts";
export type { SweepOptions } from "./experiment/sweep.ts";
export { type QueueWorker, worker } from "./jobs/open.ts";
export type { WorkerOptions } from "./jobs/options.ts";
export { load, save } from "./models.ts";
export { type TagStreamOptions, tagBatches, tagStream } from "./tag-stream.ts";
export type { TrainOptions } from "./train.ts";

type Job = (...parameters: never[]) => Promise<unknown>;

/** A module's async function, loaded at its first call, so that a program that only tags starts quickly. */
function lazy<Name extends string, Module extends Record<Name, Job>>(
  name: Name,
  module: () => Promise<Module>,
): Module[Name] {
  return (async (...parameters) => (await module())[name](...parameters)) as Module[Name];
}

export const check = lazy("check", () => import("./corpus-tools.ts"));
export const convert = lazy("convert", () => import("./corpus-tools.ts"));
export const distill = lazy("distill", () => import("./distill.ts"));
export const evaluate = lazy("evaluate", () => import("./evaluate.ts"));
export const getData = lazy("getData", () => import("./data/get.ts"));
export const nearestWords = lazy("nearestWords", () => import("./vectors.ts"));
export const pruneVectors = lazy("pruneVectors", () => import("./vectors.ts"));
export const readVectors = lazy("readVectors", () => import("./vectors.ts"));
export const serve = lazy("serve", () => import("../server/serve.ts"));
export const split = lazy("split", () => import("./corpus-tools.ts"));
export const studio = lazy("studio", () => import("../server/studio/studio.ts"));
export const sweep = lazy("sweep", () => import("./experiment/sweep.ts"));
export const train = lazy("train", () => import("./train.ts"));

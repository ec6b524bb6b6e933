// The package as Node, Bun and Deno see it. docs/library.md lists its exports.
import { JOB_THREAD, packageFile } from "./node/io/package-files.ts";

export * from "./api.ts";
export { readCorpus, streamCorpus, writeCorpus } from "./node/api/corpus-files.ts";
export type { ConvertOptions } from "./node/api/corpus-tools.ts";
export type { DataOptions } from "./node/api/data.ts";
export type { DistillOptions } from "./node/api/distill.ts";
export type { EvaluateOptions } from "./node/api/evaluate.ts";
export type { ReportOptions } from "./node/api/report.ts";
export type { SweepOptions } from "./node/api/sweep/sweep.ts";
export { type TagStreamOptions, tagBatches, tagStream } from "./node/api/tag-stream.ts";
export { type LoadOptions, load, save } from "./node/host/models.ts";
export type { TrainOptions } from "./node/host/train.ts";
export { DATA_SETS } from "./node/io/catalogue.ts";
export type { WorkerOptions } from "./node/parallel/options.ts";
export type { QueueWorker } from "./node/parallel/queue/worker.ts";
export type { ServeOptions } from "./server/options.ts";
export type { Service } from "./server/serve.ts";
export type { StudioOptions } from "./server/studio/options.ts";

type Job = (...parameters: never[]) => Promise<unknown>;

/**
 * A module's async function, loaded at its first call, so that a program that only tags starts quickly. A bundler drops
 * the module if the function is not used. `needs` is a file of the package without which the job cannot run.
 * @__NO_SIDE_EFFECTS__
 */
function lazy<Name extends string, Module extends Record<Name, Job>>(
  name: Name,
  module: () => Promise<Module>,
  needs?: string,
): Module[Name] {
  return (async (...parameters) => {
    if (needs) packageFile(needs);
    return (await module())[name](...parameters);
  }) as Module[Name];
}

export const check = lazy("check", () => import("./node/api/corpus-tools.ts"));
export const convert = lazy("convert", () => import("./node/api/corpus-tools.ts"));
export const distill = lazy("distill", () => import("./node/api/distill.ts"));
export const evaluate = lazy("evaluate", () => import("./node/api/evaluate.ts"));
export const getData = lazy("getData", () => import("./node/api/data.ts"));
export const nearestWords = lazy("nearestWords", () => import("./node/io/vectors.ts"));
export const pruneVectors = lazy("pruneVectors", () => import("./node/io/vectors.ts"));
export const readVectors = lazy("readVectors", () => import("./node/io/vectors.ts"));
export const report = lazy("report", () => import("./node/api/report.ts"));
export const serve = lazy("serve", () => import("./server/serve.ts"), JOB_THREAD);
export const split = lazy("split", () => import("./node/api/corpus-tools.ts"));
export const studio = lazy("studio", () => import("./server/studio/studio.ts"), JOB_THREAD);
export const sweep = lazy("sweep", () => import("./node/api/sweep/sweep.ts"), JOB_THREAD);
export const train = lazy("train", () => import("./node/host/train.ts"));
export const worker = lazy("worker", () => import("./node/parallel/open.ts"), JOB_THREAD);
export const writeReport = lazy("writeReport", () => import("./node/api/report.ts"));

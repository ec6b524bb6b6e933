// The package as Node sees it.
export * from "../api.ts";
export type { ServeOptions } from "../server/options.ts";
export { type Service, serve } from "../server/serve.ts";
export type { StudioOptions } from "../server/studio/options.ts";
export { readCorpus, streamCorpus, writeCorpus } from "./corpus.ts";
export { type ConvertOptions, check, convert, split } from "./corpus-tools.ts";
export { DATA_SETS } from "./data/catalogue.ts";
export { type DataOptions, getData } from "./data/get.ts";
export { type DistillOptions, distill } from "./distill.ts";
export { type EvaluateOptions, evaluate } from "./evaluate.ts";
export { type SweepOptions, sweep } from "./experiment/sweep.ts";
export { type QueueWorker, worker } from "./jobs/open.ts";
export type { WorkerOptions } from "./jobs/options.ts";
export { load, save } from "./models.ts";
export { type TagStreamOptions, tagBatches, tagStream } from "./tag-stream.ts";
export { type TrainOptions, train } from "./train.ts";
export { nearestWords, pruneVectors, readVectors } from "./vectors.ts";

/** Serves the labelling page for the project in the file `path`. SQLite is loaded only now. */
export const studio: typeof import("../server/studio/studio.ts").studio = async (path, options) =>
  (await import("../server/studio/studio.ts")).studio(path, options);

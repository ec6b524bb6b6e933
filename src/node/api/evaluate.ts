import * as z from "zod";
import type { Document } from "../../core/document.ts";
import { otherOptions, parseWith, refuseUnused } from "../../core/options.ts";
import { type ReadOptions, readOptions } from "../../corpus/options.ts";
import { type Evaluation, evaluate as evaluatePosts } from "../../evaluate/evaluate.ts";
import type { ScoringOptions } from "../../evaluate/options.ts";
import type { Predictor, System } from "../../evaluate/predict.ts";
import { type ListOptions, listOptions } from "../../rules/options.ts";
import type { ModelSource } from "../../tagger/load.ts";
import { Tagger } from "../../tagger/tagger.ts";
import { type LoadOptions, load, namesModel, withListFiles } from "../host/models.ts";
import { type Corpus, documentsOf } from "../host/train.ts";
import { checkRunnerOptions, type RunnerOptions, runnerOptions } from "../parallel/options.ts";
import { tagBatches } from "./tag-stream.ts";

/** The other options for reading describe the gold file. */
export const predictionOptions = z.object({
  predictionsFrom: readOptions.shape.from.describe("the predictions' format (default: detected)"),
  predictionsColumn: readOptions.shape.tagColumn.describe("the column of predicted tags, by name or position from 1"),
  predictionsOffsets: readOptions.shape.inputOffsets.describe("what the predictions' offsets count"),
});

export type EvaluateOptions = ScoringOptions &
  ReadOptions &
  ListOptions &
  RunnerOptions &
  z.input<typeof predictionOptions> & {
    /** Without this or `predictions`, the bundled model. */
    model?: Tagger | ModelSource;
    predictions?: Corpus;
    /** A second system to compare with: a model by any name that `load` takes, or a file of predictions. */
    baseline?: System | string;
  };

export async function taggerOf(
  source?: Tagger | ModelSource,
  { threads, signal, onProgress }: LoadOptions = {},
): Promise<Tagger> {
  return source instanceof Tagger ? source : load(source, { threads, signal, onProgress });
}

/** Scores a model, or a system's predictions, against a labelled corpus. */
export async function evaluate(gold: Corpus, options: EvaluateOptions = {}): Promise<Evaluation> {
  const { model, predictions, baseline, onProblem, ...scoring } = otherOptions(
    options,
    readOptions,
    predictionOptions,
    listOptions,
    runnerOptions,
  );
  const control = { signal: options.signal, onWarning: options.onWarning, onProblem };
  const reading = parseWith(readOptions, options);
  const own = parseWith(predictionOptions, options);
  const { gazetteer, ignore, fuzzy, retype } = options;
  const lists = { gazetteer, ignore, fuzzy, retype };
  const where = parseWith(runnerOptions.strip(), options);
  checkRunnerOptions(where);
  const runsModel = model !== undefined || predictions === undefined;
  const rivalIsModel = typeof baseline === "string" ? namesModel(baseline) : baseline instanceof Tagger;
  if (!runsModel) refuseUnused(lists, "on predictions that are made already", "Give it to `mixtag tag`.");
  if (!runsModel && !rivalIsModel) refuseUnused(where, "when no model is run");
  if (predictions === undefined && (baseline === undefined || rivalIsModel)) refuseUnused(own, "without --predictions");

  const inParallel = (tagger: Tagger): Predictor => ({
    data: tagger.data,
    tagAll: (posts, finding) => tagger.tagAll(posts, finding),
    tagBatches: (posts, finding) => tagBatches(posts, { ...finding, ...where, model: tagger, signal: options.signal }),
  });
  const predicted = (source: Corpus): Promise<readonly Document[]> =>
    documentsOf(source, {
      from: own.predictionsFrom,
      tagColumn: own.predictionsColumn,
      inputOffsets: own.predictionsOffsets,
      tagNames: reading.tagNames,
      readPredictions: true,
      ...control,
    });
  const systemOf = async (source: System | string): Promise<System> => {
    if (rivalIsModel) return inParallel(await taggerOf(source as Tagger | string, options));
    return typeof source === "string" ? predicted(source) : source;
  };
  return evaluatePosts(await documentsOf(gold, { ...reading, ...control }), {
    ...scoring,
    inputScheme: reading.inputScheme,
    model: runsModel ? inParallel(await withListFiles(await taggerOf(model, options), lists)) : undefined,
    predictions: predictions === undefined ? undefined : await predicted(predictions),
    baseline: baseline === undefined ? undefined : await systemOf(baseline),
  });
}

import * as z from "zod";
import type { Document } from "../../core/document.ts";
import { type Control, otherOptions, parseWith } from "../../core/options.ts";
import { type ReadOptions, readOptions } from "../../corpus/options.ts";
import { type Evaluation, evaluate as evaluatePosts, type System } from "../../evaluate/evaluate.ts";
import type { ScoringOptions } from "../../evaluate/options.ts";
import type { ModelSource } from "../../tagger/load.ts";
import { Tagger } from "../../tagger/tagger.ts";
import { load, namesModel } from "../host/models.ts";
import { type Corpus, documentsOf } from "../host/train.ts";

/** The other options for reading describe the gold file. */
export const predictionOptions = z.object({
  predictionsFrom: readOptions.shape.from.describe("the predictions' format (default: detected)"),
  predictionsColumn: readOptions.shape.tagColumn.describe("the column of predicted tags, by name or position from 1"),
  predictionsOffsets: readOptions.shape.inputOffsets.describe("what the predictions' offsets count"),
});

export type EvaluateOptions = ScoringOptions &
  ReadOptions &
  z.input<typeof predictionOptions> & {
    /** Without this or `predictions`, the bundled model. */
    model?: Tagger | ModelSource;
    predictions?: Corpus;
    /** A second system to compare with: a model by any name that `load` takes, or a file of predictions. */
    baseline?: System | string;
  };

export async function taggerOf(source?: Tagger | ModelSource, { signal, onProgress }: Control = {}): Promise<Tagger> {
  return source instanceof Tagger ? source : load(source, { signal, onProgress });
}

/** Scores a model, or a system's predictions, against a labelled corpus. */
export async function evaluate(gold: Corpus, options: EvaluateOptions = {}): Promise<Evaluation> {
  const { model, predictions, baseline, onProblem, ...scoring } = otherOptions(options, readOptions, predictionOptions);
  const control = { signal: options.signal, onWarning: options.onWarning, onProblem };
  const reading = parseWith(readOptions, options);
  const own = parseWith(predictionOptions, options);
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
    if (typeof source !== "string") return source;
    return namesModel(source) ? taggerOf(source, options) : predicted(source);
  };
  return evaluatePosts(await documentsOf(gold, { ...reading, ...control }), {
    ...scoring,
    inputScheme: reading.inputScheme,
    model: model !== undefined || predictions === undefined ? await taggerOf(model, options) : undefined,
    predictions: predictions === undefined ? undefined : await predicted(predictions),
    baseline: baseline === undefined ? undefined : await systemOf(baseline),
  });
}

// The part of the public interface that is the same on every platform.

export type { Document, Entity, ScoredEntity, Span } from "./core/document.ts";
export { MixtagError } from "./core/errors.ts";
export type { Matrix, Rows } from "./core/matrix/matrix.ts";
export { applyScaling, type Scaling, standardScaling } from "./core/matrix/scaling.ts";
export type { Control, Progress } from "./core/options.ts";
export { tokenize } from "./core/text/tokenize.ts";
export { type CheckReport, checkDocuments } from "./corpus/check.ts";
export { highlightHtml } from "./corpus/formats/highlighted.ts";
export type { ReadOptions, WriteOptions } from "./corpus/options.ts";
export type { Problem } from "./corpus/problems.ts";
export { parseCorpus } from "./corpus/read.ts";
export { crossFolds, type SplitOptions, splitCorpus } from "./corpus/split.ts";
export { EntityCounter } from "./corpus/summary.ts";
export { formatCorpus } from "./corpus/write.ts";
export type { Evaluation } from "./evaluate/evaluate.ts";
export { addScores, type Scores, scoreEntities } from "./evaluate/score.ts";
export type { Result as SweepResult, Sweep } from "./experiment/results.ts";
export { CLASSIFIERS, type ClassifierName } from "./models/training/options.ts";
export { Classifier, fitClassifier } from "./models/typing/classifiers/classifier.ts";
export type { ClassifierOptions } from "./models/typing/classifiers/options.ts";
export type { ListOptions, Lists } from "./rules/options.ts";
export { findValues } from "./rules/values.ts";
export { type Inspection, inspect } from "./tagger/inspect.ts";
export type { TagOptions } from "./tagger/options.ts";
export type { Post, TaggedDocument, Tagger } from "./tagger/tagger.ts";
export { WordVectors } from "./vectors/vectors.ts";

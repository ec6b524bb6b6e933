// The part of the public interface that is the same on every platform.

export { Classifier, fitClassifier } from "./classify/classifier.ts";
export type { Matrix, Rows } from "./classify/matrix.ts";
export { CLASSIFIERS, type ClassifierName, type ClassifierOptions } from "./classify/options.ts";
export { applyScaling, type Scaling, standardScaling } from "./classify/scaling.ts";
export { type CheckReport, checkDocuments } from "./corpus/check.ts";
export type { Document, Entity, Span } from "./corpus/document.ts";
export { highlightHtml } from "./corpus/formats/highlighted.ts";
export type { ReadOptions, WriteOptions } from "./corpus/options.ts";
export type { Problem } from "./corpus/problems.ts";
export { parseCorpus } from "./corpus/read.ts";
export { crossFolds, type SplitOptions, splitCorpus } from "./corpus/split.ts";
export { EntityCounter } from "./corpus/summary.ts";
export { formatCorpus } from "./corpus/write.ts";
export { MixtagError } from "./errors.ts";
export type { Evaluation } from "./evaluate/evaluate.ts";
export { addScores, type Scores, scoreEntities } from "./evaluate/score.ts";
export type { Result as SweepResult, Sweep } from "./experiment/results.ts";
export type { Control, Progress } from "./options.ts";
export type { ListOptions, Lists } from "./rules/options.ts";
export { findValues } from "./rules/values.ts";
export { type Inspection, inspect } from "./tagger/inspect.ts";
export type { TagOptions } from "./tagger/options.ts";
export type { Post, TaggedDocument, Tagger } from "./tagger/tagger.ts";
export { tokenize } from "./text/tokenize.ts";
export { WordVectors } from "./vectors/vectors.ts";

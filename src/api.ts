// The part of the public interface that is the same on every platform.
export type { Document, Entity, Span } from "./corpus/document.ts";
export { MixtagError } from "./errors.ts";
export type { Control, Progress } from "./options.ts";
export type { TagOptions } from "./tagger/options.ts";
export type { Post, TaggedDocument, Tagger } from "./tagger/tagger.ts";
export { tokenize } from "./text/tokenize.ts";
export { WordVectors } from "./vectors/vectors.ts";

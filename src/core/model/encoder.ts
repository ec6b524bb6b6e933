import type { Control } from "../options.ts";
import type { Checkpoint, FineTuning } from "./classifier.ts";

/** Which transformer to read, and where. */
export interface EncoderSpec extends Partial<Checkpoint> {
  /** A Hugging Face id or a folder. */
  name: string;
  /** The layers whose outputs are joined, counted from 1. Those above the highest are never run. */
  layers?: number[];
  /** Adapters to merge into the weights. Their head is run too, if its layer is among those read. */
  tuning?: FineTuning;
  /** Cuts words as version 0.1 did, for the models that it trained. */
  shortPieces?: boolean;
}

export interface EncodeControl extends Control {
  /** Adds the vectors to the cache on disk, for posts that will be asked for again. */
  keep?: boolean;
}

/** A frozen transformer. A post's vectors do not depend on the posts beside it. */
export interface Encoder {
  readonly checkpoint: Checkpoint;
  /** Values for each word. */
  readonly width: number;
  /** How many of them, at the end, are the log-probabilities that its own head gives its tags, times `SCORE_UNIT`. */
  readonly tags: number;
  /** For each post, [words × width] values, each an activation squeezed by asinh to fit a byte, times `VECTOR_UNIT`. */
  encode(posts: readonly (readonly string[])[], control?: EncodeControl): Promise<Int8Array[]>;
}

export type EncoderOpener = (spec: EncoderSpec, control?: Control & { threads?: number }) => Promise<Encoder>;

export const VECTOR_UNIT = 24;
export const SCORE_UNIT = 12;

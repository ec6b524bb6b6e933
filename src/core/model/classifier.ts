// What a fine-tuned transformer asks of the platform: a tokenizer, and scores for each subword piece.
import type { Span } from "../document.ts";
import type { Control } from "../options.ts";

/** A transformer's weights. */
export interface Checkpoint {
  /** A Hugging Face id or a folder. */
  name: string;
  /** A branch, tag or commit of the hub's repository. */
  revision?: string;
  /** Of the weights' file, in hex. Any other weights are refused. */
  sha256: string;
}

/** A low-rank change to a matrix W [out × in], which becomes W + up·down. Values are `codes` × their component's scale. */
export interface Adapter {
  /** [rank × in] */
  down: { codes: Int8Array; scales: Float32Array };
  /** [out × rank] */
  up: { codes: Int8Array; scales: Float32Array };
}

/** What turns a pretrained base into a token classifier. */
export interface FineTuning {
  /** The layers kept, from the bottom. */
  depth: number;
  /** By the name of the matrix that each changes, such as `encoder.layer.0.attention.self.query`. */
  adapters: Record<string, Adapter>;
  /** On the last kept layer's output: `weights` is [tags × width]. */
  head: { weights: Float32Array; bias: Float32Array };
}

export interface Piece {
  id: number;
  /** As the vocabulary spells it. */
  text: string;
}

export type PlacedPiece = Piece & Span;

export interface PieceTokenizer {
  /** The ids that go before and after every text. */
  readonly frame: readonly [open: number, close: number];
  readonly unknown: number;
  /** What starts a piece that carries on a word, such as `##`; empty in a vocabulary that marks spaces instead. */
  readonly continuation: string;
  /** The pieces of a word, without the frame. */
  pieces(text: string): readonly Piece[];
  /** The pieces of a whole text, each with its place there. A piece of white space has an empty span. */
  place(text: string): PlacedPiece[];
}

/** For each sequence of ids, given without the frame, [pieces × tags] logits. */
export type Scorer = (sequences: readonly (readonly number[])[], signal?: AbortSignal) => Promise<Float32Array[]>;

/** A transformer with a linear head. A sequence's scores do not depend on the sequences beside it. */
export interface Classifier {
  readonly tokenizer: PieceTokenizer;
  /** The most pieces in a sequence, without its frame. */
  readonly capacity: number;
  readonly score: Scorer;
  /** Nearly the same logits, where they can be had much sooner. */
  readonly draft?: Scorer;
}

/** Without a `tuning`, the checkpoint has a head of its own. */
export type ClassifierOpener = (
  base: Checkpoint,
  tuning?: FineTuning,
  control?: Control & { threads?: number },
) => Promise<Classifier>;

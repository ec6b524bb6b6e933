import type { ModelData } from "../../../core/model/model.ts";
import type { PhraseData } from "../../../core/phrases/phrase-index.ts";
import type { TokenStyle } from "../../../core/text/token-style.ts";
import type { Decoding } from "../network/decoder.ts";
import type { NetworkData } from "../network/shape.ts";

/** Rows of small integers, each with its own scale. With four bits, a byte holds two columns, the first in its low half. */
export interface CodedRows {
  width: number;
  bits: 4 | 8;
  codes: Int8Array;
  scales: Float32Array;
}

/** A row for each word, known by the hash of its key. No word is stored. */
export interface WordRows extends CodedRows {
  /** Ascending. */
  hashes: Int32Array;
  /** See `Keys` in keys.ts. */
  stems?: boolean;
}

/** A network for some labels, with the inputs that are its own. */
export interface HeadData extends Decoding {
  network: NetworkData;
  /** A row for each bucket of spelling features. */
  spellings: CodedRows;
  /** A row for each feature of context.ts. Models of format 1 read none. */
  contexts?: CodedRows;
  /** Weights for a token's LSTM state, then a bias. Where their sum is not negative, the token is O. See early-exit.ts. */
  exit?: Float32Array;
  /** What further training added to the shared rows of the words that it saw. */
  learnt: WordRows[];
  /** Reads every handle alike, as a `social` model does. */
  masksHandles?: boolean;
  /** The score at which an added type takes a span from any older one. Without it, that is 0.9. */
  sureScore?: number;
}

/** How a corpus cuts its tokens more finely than the tokenizer. */
export interface Cuts {
  tokenStyle?: TokenStyle;
  /** Reads a hashtag as its sign and its words. */
  splitsHashtags?: boolean;
}

export interface CompactData extends ModelData, Cuts {
  kind: "compact";
  /** All that is known of each word, folded into one row. */
  words: WordRows;
  /** Listed names of several words. */
  phrases?: PhraseData;
  /** The first finds the original labels; each extension adds another. */
  readers: HeadData[];
}

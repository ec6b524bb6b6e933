// Cuts words into an encoder's subword pieces, one word at a time so that the pieces map back to words.
import { Tokenizer } from "@huggingface/tokenizers";
import { HubTokenizer } from "./tokenizer.ts";

export interface Cutter {
  /** The ids that go before and after every text. */
  readonly frame: readonly [open: number, close: number];
  /** Never empty. */
  cut(word: string): number[];
}

const LONGEST_WORD = 48;

/** Gives a word the pieces that the encoder's own tokenizer gives it after a space. */
export class PieceCutter implements Cutter {
  readonly frame: Cutter["frame"];
  private readonly tokenizer: HubTokenizer;

  constructor(definition: object) {
    this.tokenizer = new HubTokenizer(definition);
    this.frame = this.tokenizer.frame;
  }

  cut(word: string): number[] {
    const pieces = this.tokenizer.pieces(` ${word.slice(0, LONGEST_WORD)}`);
    return pieces.length > 0 ? pieces.map(({ id }) => id) : [this.tokenizer.unknown];
  }
}

const MOST_PIECES = 6;
const REMEMBERED_WORDS = 200_000;
/** Marks and clitics that follow a word without a space in the text that transformers learn from. */
const ATTACHED = /^(?:[.,!?:;)%]+|'(?:s|m|d|re|ve|ll)|n't)$/i;
const SPACE_PIECES = ["▁", "Ġ"];

/** The pieces on which models of version 0.1 were trained: at most six, and no lone space before a mark. */
export class ShortPieceCutter implements Cutter {
  readonly frame: Cutter["frame"];
  private readonly tokenizer: Tokenizer;
  private readonly known = new Map<string, number[]>();

  constructor(definition: object) {
    this.tokenizer = new Tokenizer(definition, {});
    const { ids } = this.tokenizer.encode("a");
    this.frame = [ids[0], ids[ids.length - 1]];
  }

  /** A word that the tokenizer erases is read as a dash. */
  cut(word: string): number[] {
    let ids = this.known.get(word);
    if (!ids) {
      const text = `${ATTACHED.test(word) ? "" : " "}${word.slice(0, LONGEST_WORD)}`;
      const pieces = this.tokenizer.encode(text, { add_special_tokens: false });
      const skip = SPACE_PIECES.includes(pieces.tokens[0]) && !/^\p{L}/u.test(word) ? 1 : 0;
      ids = pieces.ids.slice(skip, skip + MOST_PIECES) as number[];
      if (ids.length === 0) ids = word === "-" ? [this.frame[1]] : this.cut("-");
      if (this.known.size >= REMEMBERED_WORDS) this.known.clear();
      this.known.set(word, ids);
    }
    return ids;
  }
}

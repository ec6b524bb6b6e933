import { Tokenizer } from "@huggingface/tokenizers";

/** A word's later pieces add little and cost as much as words. */
const MOST_PIECES = 6;
const LONGEST_WORD = 48;
const REMEMBERED_WORDS = 200_000;
/** Marks and clitics that follow a word without a space in the text that transformers learn from. */
const ATTACHED = /^(?:[.,!?:;)%]+|'(?:s|m|d|re|ve|ll)|n't)$/i;
const SPACE_PIECES = ["▁", "Ġ"];

/** Cuts words into a transformer's subword pieces, one word at a time so that the pieces map back to words. */
export class PieceCutter {
  /** The ids that go before and after every text. */
  readonly frame: [open: number, close: number];
  private readonly tokenizer: Tokenizer;
  private readonly known = new Map<string, number[]>();

  constructor(definition: object) {
    this.tokenizer = new Tokenizer(definition, {});
    const { ids } = this.tokenizer.encode("a");
    this.frame = [ids[0], ids[ids.length - 1]];
  }

  /** Never empty: a word that the tokenizer erases is read as a dash. */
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

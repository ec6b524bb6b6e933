// What a fine-tuned transformer reads of a post. Fine-tuning must follow the same rules, so they never change.
import type { TokenizedDocument } from "../../../core/document.ts";
import type { PieceTokenizer } from "../../../core/model/classifier.ts";
import { holdsLineBreak } from "../../../core/text/lines.ts";
import { fold, kindOf } from "../../../core/text/words.ts";

/** A post's first word neither touches another nor follows a line break. */
export type Word = [word: string, touchesPrevious: boolean, afterLineBreak: boolean];

const LONGEST_WORD = 48;
const MOST_PIECES = 8;
const STAND_INS: Record<string, string | undefined> = { url: "http", handle: "@user" };

/** A word for each token. */
export function wordsOf({ text, tokens }: TokenizedDocument): Word[] {
  return tokens.map(({ start, end }, index) => {
    const folded = fold(text.slice(start, end));
    // Half of a surrogate pair is not text to any tokenizer.
    const word = STAND_INS[kindOf(folded)] ?? folded.slice(0, LONGEST_WORD).replace(/\p{Surrogate}/gu, "");
    if (index === 0) return [word, false, false];
    const previous = tokens[index - 1].end;
    return [word, previous === start, holdsLineBreak(text, previous, start)];
  });
}

/** A word's ids, which are never none, and the index among them of the piece that scores it. */
export function piecesOfWord(
  tokenizer: PieceTokenizer,
  [word, touchesPrevious, afterLineBreak]: Word,
): { ids: number[]; first: number } {
  const pieces = tokenizer.pieces(word);
  const skip = touchesPrevious && pieces.length > 1 && pieces[0].text === "▁" ? 1 : 0;
  const ids = pieces.length > 0 ? pieces.slice(skip, skip + MOST_PIECES).map(({ id }) => id) : [tokenizer.unknown];
  return afterLineBreak ? { ids: [tokenizer.frame[1], ...ids], first: 1 } : { ids, first: 0 };
}

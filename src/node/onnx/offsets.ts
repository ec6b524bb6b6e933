// The JavaScript tokenizer gives no offsets. They are found by counting: a text and its pieces spell the same bytes,
// once the text is normalised and white space is left out of both.
import type { Span } from "../../core/document.ts";
import type { Piece } from "../../core/model/classifier.ts";

/** The steps of a tokenizer that come before its vocabulary. */
export interface Spelling {
  normalise(text: string): string;
  /** Cuts normalised text into the parts that no piece crosses. */
  split(text: string): string[];
  /** Whether a piece spells each byte as a character. */
  byteLevel: boolean;
  /** What starts a piece that carries on a word, such as `##`; may be empty. */
  continuation: string;
  /** The piece that stands for a whole part that cannot be spelt. */
  unknown?: string;
}

const CLUSTER = /\P{M}\p{M}*|\p{M}+/gu;

/** Where each of the `pieces` of `text` lies in it. A piece of white space is an empty span before the next piece. */
export function spansOfPieces(text: string, pieces: readonly Piece[], spelling: Spelling): Span[] {
  const { normalise, split, byteLevel, continuation, unknown } = spelling;
  const sizeOfText = (part: string): number => Buffer.byteLength(part.replace(byteLevel ? /[ \t\n\r]/g : /[\s▁]/g, ""));
  const sizeOfPiece = (piece: string): number => (byteLevel ? piece.replace(/[ĠĉĊč]/g, "").length : sizeOfText(piece));

  /** For each byte, the letter with its marks that it came from. */
  const origins: Span[] = [];
  for (const { index, 0: cluster } of text.matchAll(CLUSTER)) {
    const origin = { start: index, end: index + cluster.length };
    for (let bytes = sizeOfText(normalise(cluster)); bytes > 0; bytes--) origins.push(origin);
  }
  let total = 0;
  const partEnds = split(normalise(text)).map((part) => {
    total += sizeOfPiece(part);
    return total;
  });

  let read = 0;
  return pieces.map(({ text: piece }) => {
    const first = read;
    const literal = text.startsWith(piece, origins[first]?.start);
    if (piece === unknown && !literal) read = partEnds.find((end) => end > first) ?? origins.length;
    else if (/^<0x[\dA-F]{2}>$/.test(piece)) read++;
    else read += sizeOfPiece(piece.startsWith(continuation) ? piece.slice(continuation.length) : piece);
    read = Math.min(read, origins.length);
    const start = origins[first]?.start ?? text.length;
    return { start, end: read > first ? origins[read - 1].end : start };
  });
}

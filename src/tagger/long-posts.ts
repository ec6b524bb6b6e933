// A model's working memory grows with the longest post that it has read, and WebAssembly never gives memory back.
// So a long post is read in overlapping pieces.
import type { Entity, TokenizedDocument } from "../core/document.ts";
import { applyTokenStyle, type TokenStyle } from "../core/text/token-style.ts";
import { pickTokens, withFinerTokens } from "../models/linear/sentences.ts";
import { windowsOf } from "../models/neural/encoder/windows.ts";

/** In characters, which bound the tokens however a model cuts them. */
export const LONG_POST = 16_384;
const PIECE_TOKENS = 2048;

export interface Piece {
  document: TokenizedDocument;
  /** Adds what was found in the piece, away from its margins, to the entities of the earlier pieces. */
  addTo(entities: Entity[], found: readonly Entity[]): void;
}

/** The post is first cut in the model's `style`, so that the model cannot make a piece any longer. */
export function* piecesOf(post: TokenizedDocument, style: TokenStyle = []): Generator<Piece> {
  const whole = withFinerTokens(post, applyTokenStyle(style, post.text, post.tokens));
  const { text, tokens } = whole;
  for (const { start, end, keepStart, keepEnd } of windowsOf(new Array(tokens.length).fill(1), PIECE_TOKENS)) {
    const offset = tokens[start].start;
    const part = pickTokens(
      whole,
      Array.from({ length: end - start }, (_, index) => start + index),
    );
    yield {
      document: {
        ...part,
        text: text.slice(offset, tokens[end - 1].end),
        tokens: part.tokens.map((token) => ({ start: token.start - offset, end: token.end - offset })),
        entities: undefined,
      },
      addTo(entities, found) {
        for (const entity of found) {
          const from = entity.start + offset;
          const isFree = from >= Math.max(tokens[keepStart].start, entities.at(-1)?.end ?? 0);
          if (isFree && from < tokens[keepEnd - 1].end)
            entities.push({ ...entity, start: from, end: entity.end + offset });
        }
      },
    };
  }
}

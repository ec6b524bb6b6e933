// Scripts that put no spaces between words.

import { type Document, entityAt, type Span } from "../document.ts";
import { lazy } from "../util/lazy.ts";
import { firstWhere } from "../util/search.ts";

/** For a character class. */
export const UNSPACED = ["Han", "Hiragana", "Katakana", "Thai", "Lao", "Khmer", "Myanmar"]
  .map((script) => String.raw`\p{Script_Extensions=${script}}`)
  .join("");
/** Hangul has spaces, but not before its particles. */
export const HANGUL = String.raw`\p{Script_Extensions=Hangul}`;

const UNSPACED_LETTER = String.raw`(?=[\p{L}\p{M}])[${UNSPACED}]`;
// Each script in a pattern takes a scan of Unicode to make.
const HAS_UNSPACED = lazy(() => new RegExp(UNSPACED_LETTER, "u"));
const FALSE_SPACE = lazy(() => new RegExp(`(?<=${UNSPACED_LETTER}) | (?=${UNSPACED_LETTER})`, "gu"));

export const hasUnspaced = (text: string): boolean => HAS_UNSPACED().test(text);

/** Whether the text was made by putting a space between each two tokens, as for a file that holds only tokens. */
export function isJoinedTokens({ text, tokens }: Document): boolean {
  if (!tokens || tokens.at(-1)?.end !== text.length) return false;
  return tokens.every(({ start }, index) => start === (index > 0 ? tokens[index - 1].end + 1 : 0));
}

/** A post of joined tokens without the spaces that its writer would not have typed: `我 在 Paris` is `我在Paris`. */
export function withoutFalseSpaces(post: Document): Document {
  if (!hasUnspaced(post.text) || !isJoinedTokens(post)) return post;
  const spaces = Array.from(post.text.matchAll(FALSE_SPACE()), ({ index }) => index);
  const moved = (at: number): number => at - firstWhere(spaces.length, (space) => spaces[space] >= at);
  const move = ({ start, end }: Span): Span => ({ start: moved(start), end: moved(end) });
  const text = post.text.replace(FALSE_SPACE(), "");
  const entities = post.entities?.map((entity) => entityAt(text, move(entity), entity.label));
  return { ...post, text, tokens: post.tokens?.map(move), entities };
}

import type { Document } from "../core/document.ts";
import { HashtagSplitter } from "../core/text/hashtags.ts";
import { tokenize } from "../core/text/tokenize.ts";
import { spellingsOf } from "./vectors.ts";

/** A hashtag or handle without its sign. */
export function withoutSign(word: string): string {
  return word.replace(/^[#@＃＠](?=.)/, "");
}

/** Every spelling under which the posts' words, those inside hashtags, handles and entities included, are looked up. */
export function vocabularyOf(documents: readonly Document[]): Set<string> {
  const words = new Set<string>();
  for (const { text, tokens = tokenize(text), entities = [] } of documents) {
    for (const { start, end } of tokens) words.add(text.slice(start, end));
    for (const entity of entities)
      for (const { start, end } of tokenize(entity.text)) words.add(entity.text.slice(start, end));
  }
  const splitter = new HashtagSplitter();
  return new Set(
    [...words].flatMap((word) => [word, withoutSign(word), ...piecesOf(word, splitter)]).flatMap(spellingsOf),
  );
}

/** The words that were run together in a hashtag, a handle or a name such as `StarWars`. */
export function piecesOf(word: string, splitter: HashtagSplitter): string[] {
  const tag = `#${withoutSign(word)}`;
  return splitter.wordsAfterSign(tag, { start: 0, end: tag.length }).map(({ start, end }) => tag.slice(start, end));
}

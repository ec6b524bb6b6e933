// A user's names, compiled so that a model file can carry them, and found in posts and inside hashtags.

import { byPosition, type Entity, entityAt, type Span, type TokenizedDocument } from "../core/document.ts";
import { type NameListData, PhraseBuilder } from "../core/phrases/phrase-index.ts";
import { PhraseMatcher } from "../core/phrases/phrase-matcher.ts";
import { listsOfWord } from "../core/phrases/phrase-trie.ts";
import { Vocabulary } from "../core/phrases/vocabulary.ts";
import { type HashtagSplitter, isHashtag } from "../core/text/hashtags.ts";
import { postTokens } from "../core/text/post-tokens.ts";
import { isCommon, type SegmenterData } from "../core/text/segmenter.ts";
import { applyTokenStyle } from "../core/text/token-style.ts";
import { tokenize } from "../core/text/tokenize.ts";
import { fold, withoutAccents } from "../core/text/words.ts";

/** In a list of names to ignore, the label of those that are ignored under every label. */
export const ANY_LABEL = "*";

export interface Mention extends Span {
  /** In the order in which the list gave them. */
  labels: string[];
}

/** The most words of a hashtag that one name can take up. */
const LONGEST_IN_HASHTAG = 8;

/** Most names are so plain, and need none of the slower patterns. */
const PLAIN = /^[A-Za-z ]*$/;
/** No script without spaces has a letter below this range. */
const BEYOND_LATIN = /[\u02b0-\uffff]/;

function solidForm(name: string): string {
  if (PLAIN.test(name)) return name.replaceAll(" ", "");
  return withoutAccents(fold(name)).replace(/[^\p{L}\p{N}\p{M}+]/gu, "");
}

/** A name may be part of a token: `Modi` in `pro-Modi`, or `北京` in a run of Chinese. */
function partsOf(text: string, tokens: Span[]): Span[] {
  return BEYOND_LATIN.test(text) ? applyTokenStyle(["posts", "characters"], text, tokens) : postTokens(text, tokens);
}

export function compileNames(namesByLabel: Record<string, string[]>, fuzzy = false): NameListData {
  const phrases = new PhraseBuilder(fuzzy);
  const solid = new PhraseBuilder();
  for (const [list, names] of Object.values(namesByLabel).entries()) {
    for (const name of names) {
      const bare = withoutAccents(name);
      for (const spelling of bare === name ? [name] : [name, bare]) {
        const tokens = tokenize(spelling);
        const parts = partsOf(spelling, tokens);
        phrases.add(spelling, list, tokens);
        if (parts.length > tokens.length) phrases.add(spelling, list, parts);
      }
      const joined = solidForm(name);
      if (joined) solid.add(joined, list, [{ start: 0, end: joined.length }]);
    }
  }
  return { labels: Object.keys(namesByLabel), phrases: phrases.build(), solid: solid.build() };
}

export class NameList {
  private readonly matcher: PhraseMatcher;

  constructor(
    private readonly data: NameListData,
    private readonly splitter: HashtagSplitter,
    segmenter?: SegmenterData,
  ) {
    this.matcher = new PhraseMatcher(
      data.phrases,
      new Vocabulary(),
      segmenter && ((word) => isCommon(segmenter, word)),
    );
  }

  /** Every mention of a listed name, by position and then longest first. */
  mentions({ text, tokens }: TokenizedDocument): Mention[] {
    const mentions: Mention[] = [];
    const add = (start: number, end: number, lists: number[]): void => {
      if (lists.length > 0) mentions.push({ start, end, labels: lists.map((list) => this.data.labels[list]) });
    };
    const parts = partsOf(text, tokens);
    for (const cut of parts.length > tokens.length ? [tokens, parts] : [tokens]) {
      for (const { first, last, lists } of this.matcher.matches({ document: { text, tokens: cut } })) {
        add(cut[first].start + (isHashtag(text, cut[first]) ? 1 : 0), cut[last].end, lists);
      }
    }
    for (const token of tokens) {
      if (!isHashtag(text, token)) continue;
      const words = this.splitter.wordsAfterSign(text, token);
      for (const [first, { start }] of words.entries()) {
        for (const { end } of words.slice(first, first + LONGEST_IN_HASHTAG)) {
          add(start, end, listsOfWord(this.data.solid, solidForm(text.slice(start, end))));
        }
      }
    }
    return mentions.sort(byPosition);
  }

  /** The leftmost-longest mentions that do not overlap. */
  find(document: TokenizedDocument): Entity[] {
    const entities: Entity[] = [];
    for (const mention of this.mentions(document)) {
      if (mention.start < (entities.at(-1)?.end ?? 0)) continue;
      entities.push({ ...entityAt(document.text, mention, mention.labels[0]), score: 1 });
    }
    return entities;
  }

  /** `entities` without those that are, as a whole, a listed name with the same label or with ANY_LABEL. */
  remove(document: TokenizedDocument, entities: Entity[]): Entity[] {
    if (entities.length === 0) return entities;
    const listed = new Set(
      this.mentions(document).flatMap(({ start, end, labels }) => labels.map((label) => `${start} ${end} ${label}`)),
    );
    return entities.filter(({ start, end, label }) => {
      // A user's model may take a hashtag's sign into the entity, and --handles leaves a handle's out.
      const starts = [start, start + (isHashtag(document.text, { start, end }) ? 1 : 0)];
      if (document.text[start - 1] === "@") starts.push(start - 1);
      return !starts.some((from) => listed.has(`${from} ${end} ${ANY_LABEL}`) || listed.has(`${from} ${end} ${label}`));
    });
  }
}

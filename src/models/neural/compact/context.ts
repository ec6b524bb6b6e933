// What a token's own spelling cannot show: the gap before it, and its place in a listed name of several words.
// Both go into one integer, the token's context, whose features are rows added to the word's row.
//   bits 0-1  the gap     2-3  its place in the name     4  the name has three tokens or more     5-  the name's lists
// Stored models depend on this layout.
import type { TokenizedDocument } from "../../../core/document.ts";
import type { PhraseData } from "../../../core/phrases/phrase-index.ts";
import { longestMatches, type PhraseMatch, PhraseMatcher } from "../../../core/phrases/phrase-matcher.ts";
import type { WordSlots } from "../../../core/phrases/vocabulary.ts";
import { holdsLineBreak } from "../../../core/text/lines.ts";
import type { Terms } from "./spelling.ts";

const GAP = { space: 0, none: 1, lineBreak: 2 } as const;
const PLACE = { first: 1, inner: 2, last: 3 } as const;
export const MOST_LISTS = 24;
/** For each place: a short name, a long name, and each list. */
const ROWS_PER_PLACE = 2 + MOST_LISTS;
export const CONTEXT_ROWS = 2 + 3 * ROWS_PER_PLACE;
const HYPHEN = 45;

/** Adds the rows of a context to `terms`, in a table where they start at row `first`. */
export function addContextTerms(terms: Pick<Terms, "add">, context: number, first = 0): void {
  const [gap, place] = [context & 3, (context >> 2) & 3];
  if (gap !== GAP.space) terms.add(first + gap - 1, 1);
  if (place === 0) return;
  const rows = first + 2 + (place - 1) * ROWS_PER_PLACE;
  terms.add(rows + ((context >> 4) & 1), 1);
  for (let list = 0; list < MOST_LISTS; list++) if ((context >> 5) & (1 << list)) terms.add(rows + 2 + list, 1);
}

export class ContextReader {
  readonly matcher?: PhraseMatcher;
  private contexts = new Int32Array(64);

  constructor(phrases: PhraseData | undefined, words: WordSlots) {
    this.matcher = phrases && new PhraseMatcher(phrases, words);
  }

  /** Each token's context, in an array that the next call reuses. Training `hides` some names, as if unlisted. */
  read(document: TokenizedDocument, hides?: () => boolean): Int32Array {
    const { text, tokens } = document;
    if (tokens.length > this.contexts.length) this.contexts = new Int32Array(2 * tokens.length);
    const { contexts } = this;
    contexts[0] = GAP.space;
    for (let token = 1; token < tokens.length; token++) {
      const from = tokens[token - 1].end;
      const to = tokens[token].start;
      if (from < to) contexts[token] = holdsLineBreak(text, from, to) ? GAP.lineBreak : GAP.space;
      // Tokenized corpora set punctuation apart and raw text does not, so only words and hyphens show that they touch.
      else contexts[token] = text.charCodeAt(to) > 64 || text.charCodeAt(to) === HYPHEN ? GAP.none : GAP.space;
    }
    const matches = this.matcher?.matches({ document });
    if (matches?.length) this.addNames(document, matches, hides);
    return contexts;
  }

  private addNames({ text, tokens }: TokenizedDocument, matches: PhraseMatch[], hides?: () => boolean): void {
    for (const { first, last, lists } of longestMatches(matches)) {
      if (hides?.() || holdsLineBreak(text, tokens[first].end, tokens[last].start)) continue;
      let name = last - first > 1 ? 16 : 0;
      for (const list of lists) name |= 32 << list;
      for (let token = first; token <= last; token++) {
        this.contexts[token] |=
          name | ((token === first ? PLACE.first : token === last ? PLACE.last : PLACE.inner) << 2);
      }
    }
  }
}

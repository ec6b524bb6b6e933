import { tokenize } from "./tokenize.ts";
import { WordCache } from "./word-cache.ts";

/** How posts write one word. */
export interface Capitalisation {
  uses: number;
  /** Uses after a lower-case word, where a capital is neither the start of a sentence nor part of a headline. */
  inSentence: number;
  /** Of those, the ones that start with a capital, and the ones that are all capitals. */
  capitalised: number;
  upper: number;
}

/** Counts how unlabelled posts capitalise each word. */
export class CapitalisationCounter<Key> {
  readonly counts = new Map<Key, Capitalisation>();
  /** For each cached spelling. */
  private readonly spellings: {
    counts?: Capitalisation;
    isLower: boolean;
    isCapitalised: boolean;
    isUpper: boolean;
  }[] = [];
  private readonly cache: WordCache;

  /** `keyOf` gives the key that the spellings of a word share, or nothing for a token that is not to be counted. */
  constructor(keyOf: (word: string) => Key | undefined) {
    this.cache = new WordCache(2 ** 20, (word, slot) => {
      const key = keyOf(word);
      if (key !== undefined && !this.counts.has(key))
        this.counts.set(key, { uses: 0, inSentence: 0, capitalised: 0, upper: 0 });
      const isCapitalised = /^\p{Lu}/u.test(word);
      this.spellings[slot] = {
        counts: key === undefined ? undefined : this.counts.get(key),
        isLower: /^\p{Ll}/u.test(word),
        isCapitalised,
        isUpper: isCapitalised && word === word.toUpperCase(),
      };
    });
  }

  add(post: string): void {
    const tokens = tokenize(post);
    const slots = this.cache.slotsOf(post, tokens);
    for (let token = 0; token < tokens.length; token++) {
      const { counts, isCapitalised, isUpper } = this.spellings[slots[token]];
      if (!counts) continue;
      counts.uses++;
      if (token === 0 || !this.spellings[slots[token - 1]].isLower) continue;
      counts.inSentence++;
      if (isCapitalised) counts.capitalised++;
      if (isUpper) counts.upper++;
    }
  }
}

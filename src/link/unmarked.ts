// Names of places that the model passed over. They become entities only if the linker is then sure of them.

import type { Span, TokenizedDocument } from "../core/document.ts";
import { WordCache } from "../core/text/word-cache.ts";
import { hashString } from "../core/util/hash.ts";
import { directoryOf } from "../core/util/hash-directory.ts";
import { nameKey } from "./key.ts";
import { sensesAsWritten } from "./senses.ts";
import { FLAGS, isPlace, type LinkTable, type Sense } from "./table.ts";

/** In log-odds: the model saw no name here. */
const UNMARKED_COST = 4.5;
const LOWER_CASE_COST = 2;
/** No context can make up for less. */
const HOPELESS = -7;
const LONGEST_NAME = 4;
const CACHED_WORDS = 2 ** 17;

/** A hashtag that gives a place and what is happening there: `#abflood`, `#okwx`, `#HoustonStrong2017`. */
const TOPICAL_HASHTAG =
  /[#＃](?!on_?fire)(\p{L}{2,20}?)_?(?:flood(?:s|ing|ed)?|(?:wild|bush)?fires?|(?:earth)?quake|storms?|tornado|wx|weather|traffic|roads|poli?|politics|leg|votes|strong)(?:relief|help)?\d*(?![\p{L}\p{N}])/giu;

export interface Unmarked<Read> extends Span {
  reading: Read;
}

/** `Read` is what the caller makes of a name's senses; it is cached with the word. */
export class UnmarkedPlaces<Read> {
  private readonly words: { reading?: Read; startsName: boolean }[] = [];
  private readonly cache = new WordCache(CACHED_WORDS, (word, slot) => {
    const isWord = /^\p{L}/u.test(word);
    const startsName = isWord && directoryOf(this.table.data.firstWords).indexOf(hashString(nameKey(word))) >= 0;
    this.words[slot] = { reading: isWord ? this.readingOf(word) : undefined, startsName };
  });

  constructor(
    private readonly table: LinkTable,
    private readonly read: (senses: Sense[]) => Read,
  ) {}

  /** The places of topical hashtags, which models tend to miss or to cut wrongly. */
  inHashtags(text: string): Unmarked<Read>[] {
    const found: Unmarked<Read>[] = [];
    if (!text.includes("#") && !text.includes("＃")) return found;
    for (const { 1: name, index } of text.matchAll(TOPICAL_HASHTAG)) {
      const senses = this.table
        .senses(nameKey(name), name.length > 3 ? 2 : HOPELESS)
        .filter(({ entry, flags }) => isPlace(entry) && (flags & FLAGS.code || (flags === 0 && name.length > 3)))
        .map((sense) => ({ ...sense, logOdds: Math.max(sense.logOdds, 2) }));
      if (senses.length > 0) found.push({ start: index + 1, end: index + 1 + name.length, reading: this.read(senses) });
    }
    return found;
  }

  /** The longest names among the tokens, left to right, that overlap none of `taken`. Both are in order. */
  among({ text, tokens }: TokenizedDocument, taken: readonly Span[]): Unmarked<Read>[] {
    const found: Unmarked<Read>[] = [];
    const slots = this.cache.slotsOf(text, tokens);
    for (let first = 0, next = 0; first < tokens.length; first++) {
      let { reading, startsName } = this.words[slots[first]];
      if (!reading && !startsName) continue;
      const { start } = tokens[first];
      while (taken[next]?.end <= start) next++;
      const limit = taken[next]?.start ?? text.length;
      if (tokens[first].end > limit) continue;
      for (let last = startsName ? Math.min(first + LONGEST_NAME, tokens.length) - 1 : first; last > first; last--) {
        if (tokens[last].end > limit) continue;
        const name = text.slice(start, tokens[last].end);
        const longer = /^[\p{L}\p{M} .'’-]+[\p{L}\p{M}]$/u.test(name) && this.readingOf(name);
        if (!longer) continue;
        [reading, first] = [longer, last];
      }
      if (reading) found.push({ start, end: tokens[first].end, reading });
    }
    return found;
  }

  private readingOf(name: string): Read | undefined {
    const cost = UNMARKED_COST + (/^\p{Ll}/u.test(name) ? LOWER_CASE_COST : 0);
    const senses = sensesAsWritten(this.table, name).flatMap(({ entry, logOdds, flags }) => {
      const isWord = flags & FLAGS.commonWord && !(flags & FLAGS.code && name === name.toUpperCase());
      if (isWord || flags & FLAGS.demonym || logOdds - cost < HOPELESS) return [];
      return { entry, logOdds: logOdds - cost, flags };
    });
    return senses.some(({ entry }) => entry.link.lat !== undefined) ? this.read(senses) : undefined;
  }
}

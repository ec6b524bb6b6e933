// Names of places that the model passed over. They become entities only if the linker is then sure of them.

import type { Span, TokenizedDocument } from "../core/document.ts";
import { WordCache } from "../core/text/word-cache.ts";
import { HashDirectory } from "../core/util/hash-directory.ts";
import { nameKey } from "./key.ts";
import { FLAGS, isPlace, type LinkTable, openingOf, type Sense } from "./table.ts";

/** In log-odds: the model saw no name here. */
const UNMARKED_COST = 4.5;
const LOWER_CASE_COST = 3.5;
/** A name that may well be something else has at most these log-odds, which only `Moore, OK` or the like makes up for. */
const DOUBTFUL = -5;
/** A code such as `NSW` needs a nearby place. */
const CODE = -2;
/** No context can make up for less. */
const HOPELESS = -7;
const LONGEST_NAME = 4;
const NAME = /^\p{L}[\p{L}\p{M} .'’-]*$/u;
const HASH_SIGN = 35;
const CACHED_WORDS = 2 ** 17;

/** A hashtag that gives a place and what is happening there: `#abflood`, `#okwx`, `#HoustonStrong2017`. */
const TOPICAL_HASHTAG =
  /[#＃](?!on_?fire)(\p{L}{2,20}?)_?(?:flood(?:s|ing|ed)?|(?:wild|bush)?fires?|(?:earth)?quake|storms?|tornado|wx|weather|traffic|roads|poli?|politics|leg|votes|strong)(?:relief|help)?\d*(?![\p{L}\p{N}])/giu;

export interface Unmarked<Read> extends Span {
  reading: Read;
}

/** `Read` is what the caller makes of a name's senses; it is cached with the word. */
export class UnmarkedPlaces<Read> {
  private readonly openings: HashDirectory;
  private readonly words: { key: string; reading?: Read; opensName: boolean }[] = [];
  private readonly cache = new WordCache(CACHED_WORDS, (word, slot) => {
    const key = NAME.test(word) ? nameKey(word) : "";
    const opensName = key !== "" && this.openings.indexOf(openingOf(key)) >= 0;
    this.words[slot] = { key, reading: key ? this.readingOf(word) : undefined, opensName };
  });

  constructor(
    private readonly table: LinkTable,
    private readonly read: (senses: Sense[]) => Read,
  ) {
    this.openings = new HashDirectory(table.data.openings);
  }

  /** The places of topical hashtags, which models tend to miss or to cut wrongly. */
  inHashtags(text: string): Unmarked<Read>[] {
    const found: Unmarked<Read>[] = [];
    if (!text.includes("#") && !text.includes("＃")) return found;
    for (const { 1: name, index } of text.matchAll(TOPICAL_HASHTAG)) {
      const senses = this.table
        .senses(nameKey(name), name.length > 3 ? 2 : HOPELESS)
        .filter(({ entry, flags }) => isPlace(entry) && flags & (FLAGS.code | FLAGS.distinctive))
        .map((sense) => ({ ...sense, logOdds: Math.max(sense.logOdds, 2) }));
      if (senses.length > 0) found.push({ start: index + 1, end: index + 1 + name.length, reading: this.read(senses) });
    }
    return found;
  }

  /** The longest names among the tokens, left to right, that overlap none of `taken`. Both are in order. */
  among({ text, tokens: all }: TokenizedDocument, taken: readonly Span[]): Unmarked<Read>[] {
    // Lower-case words are most of a post and seldom a missed place, so only those of hashtags are read.
    let tagEnd = -1;
    const tokens = all.filter(({ start, end }) => {
      const unit = text.charCodeAt(start);
      const isInTag = start === tagEnd;
      if (isInTag || unit === HASH_SIGN) tagEnd = end;
      return isInTag || (unit >= 65 && unit <= 90) || (unit >= 0xc0 && unit < 0xd800);
    });
    const found: Unmarked<Read>[] = [];
    const slots = this.cache.slotsOf(text, tokens);
    for (let first = 0, next = 0; first < tokens.length; first++) {
      let { key, reading, opensName } = this.words[slots[first]];
      opensName &&=
        first + 1 < tokens.length &&
        this.openings.indexOf(openingOf(this.words[slots[first + 1]].key, openingOf(key))) >= 0;
      if (!reading && !opensName) continue;
      const { start } = tokens[first];
      while (taken[next]?.end <= start) next++;
      const limit = taken[next]?.start ?? text.length;
      if (tokens[first].end > limit) continue;
      for (let last = opensName ? Math.min(first + LONGEST_NAME, tokens.length) - 1 : first; last > first; last--) {
        if (tokens[last].end > limit) continue;
        const name = text.slice(start, tokens[last].end);
        const longer = this.words[slots[last]].key !== "" && NAME.test(name) && this.readingOf(name);
        if (longer) [reading, first] = [longer, last];
      }
      if (reading) found.push({ start, end: tokens[first].end, reading });
    }
    return found;
  }

  private readingOf(name: string): Read | undefined {
    const senses: Sense[] = [];
    for (const sense of this.table.senses(nameKey(name))) {
      const logOdds = unmarkedLogOdds(name, sense);
      if (logOdds > HOPELESS) senses.push({ ...sense, logOdds });
    }
    return senses.some(({ entry }) => entry.link.lat !== undefined) ? this.read(senses) : undefined;
  }
}

function unmarkedLogOdds(name: string, { logOdds, flags }: Sense): number {
  const isLower = /(?:^|\s)\p{Ll}\S*$/u.test(name) || /^\p{Ll}/u.test(name);
  if (flags & FLAGS.distinctive) return logOdds - UNMARKED_COST - (isLower ? LOWER_CASE_COST : 0);
  if (flags & FLAGS.code) return name !== name.toUpperCase() ? HOPELESS : name.length > 2 ? CODE : DOUBTFUL;
  if (isLower || flags & (FLAGS.commonWord | FLAGS.demonym | FLAGS.capitals)) return HOPELESS;
  return Math.min(logOdds - UNMARKED_COST, DOUBTFUL);
}

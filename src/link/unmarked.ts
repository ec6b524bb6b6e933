// Names of places that the model passed over. They become entities only if the linker is then sure of them.

import type { Span, TokenizedDocument } from "../core/document.ts";
import { remember } from "../core/text/detached.ts";
import { WordCache } from "../core/text/word-cache.ts";
import { HashDirectory } from "../core/util/hash-directory.ts";
import { type Mention, type Reading, readingOf } from "./context.ts";
import { nameKey } from "./key.ts";
import { type Entry, FLAGS, isPlace, type LinkTable, openingOf, type Sense } from "./table.ts";

/** In log-odds: the model saw no name here. */
const UNMARKED_COST = 4.5;
const LOWER_CASE_COST = 3.5;
/** A name that may well be something else has at most these log-odds, which only `Moore, OK` or the like makes up for. */
const DOUBTFUL = -5;
/** A code such as `NSW` needs a nearby place. */
const CODE = -2;
/** A name needs these log-odds to be read in a hashtag, and a code gets them there. */
const IN_HASHTAG = 2;
/** No context can make up for less. */
const HOPELESS = -7;
const LONGEST_NAME = 4;
const NAME = /^\p{L}[\p{L}\p{M} .'’-]*$/u;
const HASH_SIGN = 35;
const CACHED_WORDS = 2 ** 17;

const HASHTAG = /[#＃]([\p{L}\p{N}_]{4,40})/gu;
const TOPIC =
  "(?:flood(?:s|ing|ed)?|(?:wild|bush)?fires?|(?:earth)?quake|storms?|tornado|wx|weather|traffic|roads|poli?|politics|leg|votes|strong|helps)(?:relief|help)?";
/** A hashtag that gives a place and what is happening there: `#abflood`, `#okwx`, `#HoustonStrong2017`. */
const TOPICAL = new RegExp(`^(?!on_?fire)(\\p{L}{2,20}?)_?${TOPIC}\\d*$`, "iu");
/** The readings of one that gives a match between countries: `#INDvPAK`, `#IndvsSL`. */
const FIXTURES = [/^([a-z]{2,12}?)(_?vs_?)([a-z]{2,12})\d*$/i, /^([a-z]{2,12}?)(_?v_?)([a-z]{2,12})\d*$/i];
/** Passes over most other hashtags, which then need no place in the cache. */
const MAY_HAVE_PLACE = new RegExp(`..(?:v..|${TOPIC}\\d*$)`, "i");

const isNation = ({ kind, link }: Entry): boolean => kind === "country" || (kind === "region" && link.country === "GB");

interface Word {
  reading: Reading | undefined;
  /** Its `openingOf`, if a name of several words begins with it. */
  opening: number | undefined;
}

const NO_PLACES: readonly Mention[] = [];

export class UnmarkedPlaces {
  private readonly openings: HashDirectory;
  /** By slot. Most words neither name a place nor begin its name, and have nothing here. */
  private readonly words: (Word | undefined)[] = [];
  private readonly cache = new WordCache(CACHED_WORDS, (word, slot) => {
    this.words[slot] = this.readWord(word);
  });
  /** The places of each hashtag, with offsets from its first letter. */
  private readonly tags = new Map<string, readonly Mention[]>();

  constructor(private readonly table: LinkTable) {
    this.openings = new HashDirectory(table.data.openings);
  }

  /** The places of topical hashtags and fixtures, which models tend to miss or to cut wrongly. */
  inHashtags(text: string): Mention[] {
    const found: Mention[] = [];
    if (!text.includes("#") && !text.includes("＃")) return found;
    for (let match = HASHTAG.exec(text); match; match = HASHTAG.exec(text)) {
      if (!MAY_HAVE_PLACE.test(match[1])) continue;
      const from = match.index + 1;
      const places = this.tags.get(match[1]) ?? this.readTag(match[1]);
      for (let at = 0; at < places.length; at++) {
        const { start, end, reading } = places[at];
        found.push({ start: from + start, end: from + end, reading, entity: undefined });
      }
    }
    return found;
  }

  /** The longest names among the tokens, left to right, that overlap none of `taken`. Both are in order. */
  among({ text, tokens: all }: TokenizedDocument, taken: readonly Span[]): Mention[] {
    const tokens = freeTokens(text, all, taken);
    const found: Mention[] = [];
    const slots = this.cache.slotsOf(text, tokens);
    for (let first = 0, next = 0; first < tokens.length; first++) {
      const word = this.words[slots[first]];
      if (!word) continue;
      const { start } = tokens[first];
      while (next < taken.length && taken[next].end <= start) next++;
      const limit = next < taken.length ? taken[next].start : text.length;
      let last = word.opening === undefined ? first : this.reach(text, tokens, first, word.opening, limit);
      let reading = word.reading;
      for (; last > first; last--) {
        const name = text.slice(start, tokens[last].end);
        const longer = NAME.test(name) && NAME.test(wordAt(text, tokens[last])) && this.readingOf(name, nameKey(name));
        if (!longer) continue;
        reading = longer;
        first = last;
      }
      if (reading) found.push({ start, end: tokens[first].end, reading, entity: undefined });
    }
    return found;
  }

  /** The last token that a name may end with, if it opens with `tokens[first]` and ends by `limit`. */
  private reach(text: string, tokens: readonly Span[], first: number, opening: number, limit: number): number {
    let last = first;
    while (last + 1 < Math.min(first + LONGEST_NAME, tokens.length) && tokens[last + 1].end <= limit) last++;
    const goesOn =
      last > first && this.openings.indexOf(openingOf(nameKey(wordAt(text, tokens[first + 1])), opening)) >= 0;
    return goesOn ? last : first;
  }

  private readWord(word: string): Word | undefined {
    if (!NAME.test(word)) return undefined;
    const key = nameKey(word);
    const hash = openingOf(key);
    const reading = this.readingOf(word, key);
    const opening = this.openings.indexOf(hash) >= 0 ? hash : undefined;
    return reading || opening !== undefined ? { reading, opening } : undefined;
  }

  private readTag(tag: string): readonly Mention[] {
    const name = TOPICAL.exec(tag)?.[1];
    const places = name ? this.placeIn(tag, 0, name.length, isPlace) : this.sidesOf(tag);
    return remember(this.tags, tag, places.length > 0 ? places : NO_PLACES);
  }

  /** One side may be a team that is no country, if capitals leave no doubt of the `v`. */
  private sidesOf(tag: string): Mention[] {
    for (const fixture of FIXTURES) {
      const match = fixture.exec(tag);
      if (!match) continue;
      const second = match[1].length + match[2].length;
      const countries = this.placeIn(tag, 0, match[1].length, isNation).concat(
        this.placeIn(tag, second, second + match[3].length, isNation),
      );
      if (countries.length === 2 || (countries.length === 1 && /^[A-Za-z]{2,3}vs?[A-Z]/.test(tag))) return countries;
    }
    return [];
  }

  private placeIn(tag: string, start: number, end: number, fits: (entry: Entry) => boolean): Mention[] {
    const senses = this.table
      .senses(nameKey(tag.slice(start, end)), end - start > 3 ? IN_HASHTAG : HOPELESS)
      .filter(({ entry, flags }) => fits(entry) && flags & (FLAGS.code | FLAGS.distinctive))
      .map((sense) => ({ ...sense, logOdds: Math.max(sense.logOdds, IN_HASHTAG) }));
    return senses.length > 0 ? [{ start, end, reading: readingOf(senses), entity: undefined }] : [];
  }

  private readingOf(name: string, key: string): Reading | undefined {
    if (!this.table.namesPlace(key)) return undefined;
    const senses = this.table.senses(key);
    const isLower = /^\p{Ll}|\s\p{Ll}\S*$/u.test(name);
    for (const sense of senses) sense.logOdds = unmarkedLogOdds(name, isLower, sense);
    const possible = senses.filter(({ logOdds }) => logOdds > HOPELESS);
    return possible.some(({ entry }) => entry.position) ? readingOf(possible) : undefined;
  }
}

const wordAt = (text: string, { start, end }: Span): string => text.slice(start, end);

/** The tokens outside `taken`. Lower-case words are most of a post and seldom a missed place, so only a hashtag's count. */
function freeTokens(text: string, tokens: readonly Span[], taken: readonly Span[]): Span[] {
  const free: Span[] = [];
  let tagEnd = -1;
  let next = 0;
  for (let index = 0; index < tokens.length; index++) {
    const token = tokens[index];
    const unit = text.charCodeAt(token.start);
    const isInTag = token.start === tagEnd;
    if (isInTag || unit === HASH_SIGN) tagEnd = token.end;
    if (!isInTag && !(unit >= 65 && unit <= 90) && !(unit >= 0xc0 && unit < 0xd800)) continue;
    while (next < taken.length && taken[next].end <= token.start) next++;
    if (next === taken.length || token.end <= taken[next].start) free.push(token);
  }
  return free;
}

function unmarkedLogOdds(name: string, isLower: boolean, { logOdds, flags }: Sense): number {
  if (flags & FLAGS.distinctive) return logOdds - UNMARKED_COST - (isLower ? LOWER_CASE_COST : 0);
  if (flags & FLAGS.code) return name !== name.toUpperCase() ? HOPELESS : name.length > 2 ? CODE : DOUBTFUL;
  if (isLower || flags & (FLAGS.commonWord | FLAGS.demonym | FLAGS.capitals)) return HOPELESS;
  return Math.min(logOdds - UNMARKED_COST, DOUBTFUL);
}

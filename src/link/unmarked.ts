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
/** A hashtag that gives a place and what is happening there: `#abflood`, `#okwx`, `#HoustonStrong2017`. */
const TOPICAL =
  /^(?!on_?fire)(\p{L}{2,20}?)_?(?:flood(?:s|ing|ed)?|(?:wild|bush)?fires?|(?:earth)?quake|storms?|tornado|wx|weather|traffic|roads|poli?|politics|leg|votes|strong|helps)(?:relief|help)?\d*$/iu;
/** The readings of one that gives a match between countries: `#INDvPAK`, `#IndvsSL`. */
const FIXTURES = [/^([a-z]{2,12}?)_?vs_?([a-z]{2,12})\d*$/di, /^([a-z]{2,12}?)_?v_?([a-z]{2,12})\d*$/di];

const isNation = ({ kind, link }: Entry): boolean => kind === "country" || (kind === "region" && link.country === "GB");

export class UnmarkedPlaces {
  private readonly openings: HashDirectory;
  private readonly words: { key: string; reading?: Reading; opensName: boolean }[] = [];
  private readonly cache = new WordCache(CACHED_WORDS, (word, slot) => {
    const key = NAME.test(word) ? nameKey(word) : "";
    const opensName = key !== "" && this.openings.indexOf(openingOf(key)) >= 0;
    this.words[slot] = { key, reading: key ? this.readingOf(word, key) : undefined, opensName };
  });
  /** The places of each hashtag, with offsets from its first letter. */
  private readonly tags = new Map<string, Mention[]>();

  constructor(private readonly table: LinkTable) {
    this.openings = new HashDirectory(table.data.openings);
  }

  /** The places of topical hashtags and fixtures, which models tend to miss or to cut wrongly. */
  inHashtags(text: string): Mention[] {
    const found: Mention[] = [];
    for (let match = HASHTAG.exec(text); match; match = HASHTAG.exec(text)) {
      const from = match.index + 1;
      for (const { start, end, reading } of this.tags.get(match[1]) ?? this.readTag(match[1])) {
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
      let { key, reading, opensName } = this.words[slots[first]];
      const { start } = tokens[first];
      opensName &&=
        first + 1 < tokens.length &&
        this.openings.indexOf(openingOf(this.words[slots[first + 1]].key, openingOf(key))) >= 0;
      for (let last = opensName ? Math.min(first + LONGEST_NAME, tokens.length) - 1 : first; last > first; last--) {
        while (taken[next]?.end <= start) next++;
        if (tokens[last].end > taken[next]?.start) continue;
        const name = text.slice(start, tokens[last].end);
        const longer = this.words[slots[last]].key !== "" && NAME.test(name) && this.readingOf(name, nameKey(name));
        if (longer) [reading, first] = [longer, last];
      }
      if (reading) found.push({ start, end: tokens[first].end, reading, entity: undefined });
    }
    return found;
  }

  private readTag(tag: string): Mention[] {
    const name = TOPICAL.exec(tag)?.[1];
    const places = name ? this.placeIn(tag, 0, name.length, isPlace) : this.sidesOf(tag);
    return remember(this.tags, tag, places);
  }

  /** One side may be a team that is no country, if capitals leave no doubt of the `v`. */
  private sidesOf(tag: string): Mention[] {
    for (const fixture of FIXTURES) {
      const sides = (fixture.exec(tag)?.indices?.slice(1) ?? []) as [number, number][];
      const countries = sides.flatMap(([start, end]) => this.placeIn(tag, start, end, isNation));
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
    const senses = this.table.senses(key);
    if (senses.length === 0) return undefined;
    for (const sense of senses) sense.logOdds = unmarkedLogOdds(name, sense);
    const possible = senses.filter(({ logOdds }) => logOdds > HOPELESS);
    return possible.some(({ entry }) => entry.position) ? readingOf(possible) : undefined;
  }
}

/** The tokens outside `taken`. Lower-case words are most of a post and seldom a missed place, so only a hashtag's count. */
function freeTokens(text: string, tokens: readonly Span[], taken: readonly Span[]): Span[] {
  const free: Span[] = [];
  let tagEnd = -1;
  let next = 0;
  for (const token of tokens) {
    const unit = text.charCodeAt(token.start);
    const isInTag = token.start === tagEnd;
    if (isInTag || unit === HASH_SIGN) tagEnd = token.end;
    if (!isInTag && !(unit >= 65 && unit <= 90) && !(unit >= 0xc0 && unit < 0xd800)) continue;
    while (next < taken.length && taken[next].end <= token.start) next++;
    if (next === taken.length || token.end <= taken[next].start) free.push(token);
  }
  return free;
}

function unmarkedLogOdds(name: string, { logOdds, flags }: Sense): number {
  const isLower = /(?:^|\s)\p{Ll}\S*$/u.test(name) || /^\p{Ll}/u.test(name);
  if (flags & FLAGS.distinctive) return logOdds - UNMARKED_COST - (isLower ? LOWER_CASE_COST : 0);
  if (flags & FLAGS.code) return name !== name.toUpperCase() ? HOPELESS : name.length > 2 ? CODE : DOUBTFUL;
  if (isLower || flags & (FLAGS.commonWord | FLAGS.demonym | FLAGS.capitals)) return HOPELESS;
  return Math.min(logOdds - UNMARKED_COST, DOUBTFUL);
}

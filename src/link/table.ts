// The link table: an entry for each place, person, organisation, product and work, and an index from names to entries.
// It is flat arrays in a model's container, so opening it costs no more than reading it.

import type { Link } from "../core/document.ts";
import { hashString, mix } from "../core/util/hash.ts";
import { kilometresBetween, type Point } from "./geography.ts";

export const PLACE_KINDS = ["country", "region", "district", "town", "area", "landmark"] as const;
export const KINDS = [...PLACE_KINDS, "person", "organization", "product", "work"] as const;
export type Kind = (typeof KINDS)[number];

/** What the index says of one name of one entry. */
export const FLAGS = {
  /** An abbreviation that counts only in capitals: `IN`, `WHO`. */
  capitals: 1,
  /** Posts mostly use it as a common word: `Hope`, `Mobile`. */
  commonWord: 2,
  /** It names a place's people, not the place. */
  demonym: 4,
  /** A code that hashtags put before a topic: the `ab` of `#abflood`. */
  code: 8,
  /** A usual name of its entry that posts seldom use for anything else, so it can be trusted without the model. */
  distinctive: 16,
} as const;

/** Entries are ordered countries, regions, other places with coordinates, and the rest. */
export interface TableData {
  /** GeoNames ids, Wikidata ids negated, or 0 for an entry that is known by its name. */
  ids: Int32Array;
  /** Indices into KINDS. */
  kinds: Uint8Array;
  /** The entries' names in UTF-8, one after another, and the bytes of each. */
  names: Uint8Array;
  nameLengths: Uint8Array;
  /** Latitude and longitude of each place, in units of 1 / DEGREE. */
  coordinates: Int32Array;
  /** For each place, the entry of its region or, failing that, its country; or NO_PARENT. */
  parents: Uint16Array;
  /** For each country and region, ln(population) in tenths. */
  sizes: Uint8Array;
  /** For each entry without coordinates, its `field`. */
  fields: Uint8Array;
  /** For each country, its ISO 3166 code. */
  countries: string[];
  /** Where the postings of each bucket start. One hash of a key picks the bucket, and `checks` holds another. */
  buckets: Int32Array;
  checks: Int32Array;
  /** An entry (high 19 bits), its log-odds (8 bits, signed, in eighths) and FLAGS (5 bits); likeliest first. */
  postings: Uint32Array;
  /** Sorted `openingOf` the first word, and of the first two, in well-known places' names of several words. */
  openings: Int32Array;
}

export const DEGREE = 1e5;
export const NO_PARENT = 0xffff;
export const BUCKETS = 2 ** 16;

export const bucketOf = (key: string): number => hashString(key) & (BUCKETS - 1);
export const checkOf = (key: string): number => hashString(key, 0x5bd1e995);

/** The hash of a word's key, following that of any word before it. */
export const openingOf = (key: string, before = 0): number => mix(before, hashString(key));

/** A place or thing. All are of this one class, so that the code that reads them stays fast. */
export class Entry {
  constructor(
    readonly kind: Kind,
    readonly position: Point | undefined,
    /** The region or country that a place lies in. */
    readonly parent: Entry | undefined,
    /** Its link, or the table that has it at `index`. Most entries lose to a namesake, and never need theirs. */
    private source: Link | LinkTable,
    readonly index = -1,
    /** Of a country or region, ln(population). */
    readonly size = 0,
    /** Things that posts name together share this number, such as those of cricket. Most have 0. */
    readonly field = 0,
  ) {}

  get link(): Readonly<Link> {
    if (this.source instanceof LinkTable) this.source = this.source.linkOf(this);
    return this.source;
  }
}

/** One thing that a name may mean. */
export interface Sense {
  entry: Entry;
  /** Against the name meaning something that the table lacks. */
  logOdds: number;
  flags: number;
}

export function packPosting(entry: number, logOdds: number, flags: number): number {
  const eighths = Math.max(-128, Math.min(127, Math.round(8 * logOdds)));
  return ((entry << 13) | ((eighths & 0xff) << 5) | flags) >>> 0;
}

const PLACES = new Set<Kind>(PLACE_KINDS);

export function isPlace({ kind }: { kind: Kind }): boolean {
  return PLACES.has(kind);
}

export const idOfName = (name: string): string => `name:${name.trim().replace(/\s+/g, "_")}`;

/** Of a place whose GeoNames id is not known, and whose name other regions have too. */
export const idWithin = (name: string, parent?: Entry): string =>
  idOfName(parent ? `${name}, ${parent.link.name}` : name);

export class LinkTable {
  private readonly nameStarts: Int32Array;
  /** Entries are decoded once, so that they can be compared by identity. */
  private readonly decoded: (Entry | undefined)[];
  private readonly decoder = new TextDecoder();

  constructor(readonly data: TableData) {
    const { nameLengths } = data;
    const starts = new Int32Array(nameLengths.length + 1);
    for (let at = 0; at < nameLengths.length; at++) starts[at + 1] = starts[at] + nameLengths[at];
    this.nameStarts = starts;
    this.decoded = new Array(nameLengths.length);
  }

  /** The senses of a key, likeliest first, down to `least` log-odds. */
  senses(key: string, least = Number.NEGATIVE_INFINITY): Sense[] {
    const { buckets, checks, postings } = this.data;
    const bucket = bucketOf(key);
    const check = checkOf(key);
    const senses: Sense[] = [];
    for (let at = buckets[bucket], end = buckets[bucket + 1]; at < end; at++) {
      if (checks[at] !== check) continue;
      const posting = postings[at];
      const logOdds = ((posting << 19) >> 24) / 8;
      if (logOdds >= least) senses.push({ entry: this.entry(posting >>> 13), logOdds, flags: posting & 31 });
    }
    return senses;
  }

  /** Whether some sense of a key has coordinates. It decodes no entry. */
  namesPlace(key: string): boolean {
    const { buckets, checks, postings, parents } = this.data;
    const bucket = bucketOf(key);
    const check = checkOf(key);
    for (let at = buckets[bucket], end = buckets[bucket + 1]; at < end; at++) {
      if (checks[at] === check && postings[at] >>> 13 < parents.length) return true;
    }
    return false;
  }

  /** By `geonames:N`, `wikidata:QN` or a country's code. */
  find(id: string): Entry | undefined {
    const [, geonames, wikidata] = /^(?:geonames:([1-9]\d*)|wikidata:Q([1-9]\d*))$/.exec(id) ?? [];
    const { ids, countries } = this.data;
    const index = geonames || wikidata ? ids.indexOf(geonames ? +geonames : -wikidata) : countries.indexOf(id);
    return index < 0 ? undefined : this.entry(index);
  }

  townNearest(point: Point): Entry {
    const { kinds, parents } = this.data;
    const town = KINDS.indexOf("town");
    let [nearest, least] = [0, Number.POSITIVE_INFINITY];
    for (let index = 0; index < parents.length; index++) {
      if (kinds[index] !== town) continue;
      const distance = kilometresBetween(point, this.positionOf(index));
      if (distance < least) [nearest, least] = [index, distance];
    }
    return this.entry(nearest);
  }

  linkOf({ index, kind, position, parent }: Entry): Link {
    const { ids, names, countries } = this.data;
    const name = this.decoder.decode(names.subarray(this.nameStarts[index], this.nameStarts[index + 1]));
    const number = ids[index];
    const within = kind === "district" ? parent : undefined;
    const id =
      within || number === 0 ? idWithin(name, within) : number > 0 ? `geonames:${number}` : `wikidata:Q${-number}`;
    if (!position) return { id, name };
    const link: Link = { id, name, lat: position.lat, lon: position.lon };
    const country = index < countries.length ? countries[index] : parent?.link.country;
    if (country) link.country = country;
    if (parent?.kind === "region") link.region = parent.link.name;
    return link;
  }

  private positionOf(index: number): Point {
    const { coordinates } = this.data;
    return { lat: coordinates[2 * index] / DEGREE, lon: coordinates[2 * index + 1] / DEGREE };
  }

  private entry(index: number): Entry {
    this.decoded[index] ??= this.decode(index);
    return this.decoded[index];
  }

  private decode(index: number): Entry {
    const { kinds, parents, sizes, fields } = this.data;
    const kind = KINDS[kinds[index]];
    const isLocated = index < parents.length;
    const parent = isLocated && parents[index] !== NO_PARENT ? this.entry(parents[index]) : undefined;
    const size = index < sizes.length ? sizes[index] / 10 : 0;
    const field = isLocated ? 0 : fields[index - parents.length];
    return new Entry(kind, isLocated ? this.positionOf(index) : undefined, parent, this, index, size, field);
  }
}

// The table while it is being built, and its encoding.
import type { Point } from "../../src/link/geography.ts";
import { nameKey } from "../../src/link/key.ts";
import {
  BUCKETS,
  bucketOf,
  checkOf,
  DEGREE,
  KINDS,
  type Kind,
  NO_PARENT,
  openingOf,
  packPosting,
  type TableData,
} from "../../src/link/table.ts";

export interface Item {
  kind: Kind;
  name: string;
  /** As in TableData. */
  id: number;
  /** The log of how often it is named, on a scale where 0 is as often as an unknown thing of a distinctive name. */
  fame: number;
  position?: Point;
  parent?: Item;
  population?: number;
  code?: string;
  /** As in Entry. */
  field?: number;
  /** Its name is romanised in many ways. */
  isSouthAsian?: boolean;
}

export interface Naming {
  item: Item;
  spelling: string;
  logOdds: number;
  flags: number;
  /** It was written for this item, and is not merely among its translations and transcriptions. */
  isWritten: boolean;
  /** It means this item only where the post suggests so, as a given name does. */
  needsContext: boolean;
}

const standingOf = ({ item, logOdds, isWritten }: Naming): number =>
  logOdds + (item.kind === "country" ? 9 : item.kind === "town" ? 2.5 : 0) + (isWritten ? 2 : 0);

/** Puts first what people mean by a name that nested places share: the country, or else a town of some size. */
export const byStanding = (a: Naming, b: Naming): number => standingOf(b) - standingOf(a);

/** Namesakes beyond this many are too small to be meant. */
const MOST_SENSES = 40;
/** Places' names of several words are looked for in unmarked text down to these log-odds. */
const LEAST_SOUGHT = 2.5;

export class Draft {
  readonly items: Item[] = [];
  readonly namings = new Map<string, Naming[]>();

  add(item: Item): Item {
    this.items.push(item);
    return item;
  }

  name(item: Item, spelling: string, cost = 0, { flags = 0, isWritten = false, needsContext = false } = {}): void {
    const key = nameKey(spelling);
    if (key.length < 2 && !isWritten) return;
    this.index(key, { item, spelling, logOdds: item.fame - cost, flags, isWritten, needsContext });
  }

  /** Of an item's two names with one key, the likelier stays. */
  index(key: string, naming: Naming): void {
    const namings = this.namings.get(key) ?? [];
    const earlier = namings.find((other) => other.item === naming.item);
    if (!earlier) {
      this.namings.set(key, [...namings, naming]);
    } else if (naming.logOdds >= earlier.logOdds) {
      const isWritten = earlier.isWritten || naming.isWritten;
      Object.assign(earlier, naming, { flags: earlier.flags | naming.flags, isWritten });
    } else if (naming.isWritten && naming.spelling === key) {
      // An abbreviation that is also written in lower case needs no capitals: `FB`, `fb`.
      earlier.spelling = key;
    }
  }

  /** Likeliest first. */
  named(spelling: string): Naming[] {
    return (this.namings.get(nameKey(spelling)) ?? []).toSorted((a, b) => b.logOdds - a.logOdds);
  }

  encode(): TableData {
    const rank = ({ kind, position }: Item): number => (position ? Math.min(KINDS.indexOf(kind), 2) : 3);
    const items = this.items.toSorted((a, b) => rank(a) - rank(b));
    const indices = new Map(items.map((item, index) => [item, index]));
    const places = items.filter(({ position }) => position);
    const names = items.map(({ name }) => Buffer.from(name));
    const tooLong = names.find(({ length }) => length > 255);
    if (tooLong) throw new Error(`The name "${tooLong}" is too long.`);

    const records = [...this.namings.keys()]
      .flatMap((key) =>
        (this.namings.get(key) as Naming[])
          .toSorted((a, b) => b.logOdds - a.logOdds)
          .slice(0, MOST_SENSES)
          .map((naming) => ({ ...naming, bucket: bucketOf(key), check: checkOf(key) })),
      )
      .sort((a, b) => a.bucket - b.bucket);
    const buckets = new Int32Array(BUCKETS + 1);
    for (const { bucket } of records) buckets[bucket + 1]++;
    for (let bucket = 0; bucket < BUCKETS; bucket++) buckets[bucket + 1] += buckets[bucket];
    const openings = records
      .filter(({ item, spelling, logOdds }) => item.position && spelling.includes(" ") && logOdds >= LEAST_SOUGHT)
      .flatMap(({ spelling }) => {
        const [first, second] = spelling.split(" ").map(nameKey);
        return [openingOf(first), openingOf(second, openingOf(first))];
      });

    return {
      ids: Int32Array.from(items, ({ id }) => id),
      kinds: Uint8Array.from(items, ({ kind }) => KINDS.indexOf(kind)),
      names: new Uint8Array(Buffer.concat(names)),
      nameLengths: Uint8Array.from(names, ({ length }) => length),
      coordinates: Int32Array.from(
        places.flatMap(({ position }) => [position?.lat ?? 0, position?.lon ?? 0]),
        (degrees) => Math.round(degrees * DEGREE),
      ),
      parents: Uint16Array.from(places, ({ parent }) => (parent && indices.get(parent)) ?? NO_PARENT),
      sizes: Uint8Array.from(
        places.filter((item) => rank(item) < 2),
        ({ population = 0 }) => Math.round(10 * Math.log1p(population)),
      ),
      fields: Uint8Array.from(items.slice(places.length), ({ field = 0 }) => field),
      countries: places.filter(({ kind }) => kind === "country").map(({ code }) => code as string),
      buckets,
      checks: Int32Array.from(records, ({ check }) => check),
      postings: Uint32Array.from(records, ({ item, logOdds, flags }) =>
        packPosting(indices.get(item) as number, logOdds, flags),
      ),
      openings: Int32Array.from(new Set(openings)).sort(),
    };
  }
}

// Finds the posts' dates, and learns from all the dates of a file whether its day or its month comes first.

import type { Document } from "../core/document.ts";
import { describeSource, MixtagError, type Source } from "../core/errors.ts";
import { plainName, valueAt } from "../corpus/fields.ts";
import { isObject, type JsonObject } from "../corpus/json-text.ts";
import { badInput, quote, type Reporter } from "../corpus/problems.ts";
import type { CountOptions } from "./options.ts";
import { HOUR, type ParsedDate, parseDate } from "./parse-date.ts";

/** Names that surely mean the post's own date, the best first. */
const USUAL = (
  "createdat createdutc tweetcreatedat createdtime created postedat publishedat datetime timestamp timestampms date " +
  "postdate tweetdate dateposted datecreated publishdate pubdate posted published tweettime fecha time day month timeus"
).split(" ");
/** Where services nest the post itself. */
const NESTS = ["record", "post.record", "value", "commit.record", "payload.record", "legacy", "core", "snippet"];
const OF_SOMETHING_ELSE = /user|account|author|birth|join|update|edit|scrape|collect|retriev|index/;
const MISSING = /^(?:|null|none|#?n\/?a|<na>|nan|nat|\\n|-|0|0000-00-00(?: 00:00:00)?)$/i;
/** Posts of a file in which its column of dates must show itself. */
const SEARCHED = 1000;

/** MongoDB exports a date as `{ "$date": … }`, and an early one as `{ "$date": { "$numberLong": … } }`. */
function textOf(value: unknown): string {
  if (value instanceof Date) return value.toJSON() ?? "";
  return isObject(value) ? textOf(value.$date ?? value.$numberLong) : `${value ?? ""}`.trim();
}

/** The first sight of a date that reads only one way, or of one that reads both. */
interface Sighting {
  written: string;
  source?: Source;
}

/** What is known of the dates of one file. */
export interface FileDates {
  field?: string;
  /** A column with the time of day, beside one with only the day. */
  clock?: string;
  searched: number;
  dmy?: Sighting;
  mdy?: Sighting;
  ambiguous?: Sighting;
}

function dateFieldOf(fields: JsonObject, source?: Source): string | undefined {
  const nested = NESTS.flatMap((nest) => {
    const inner = valueAt(fields, nest);
    return isObject(inner) ? Object.keys(inner).map((name) => `${nest}.${name}`) : [];
  });
  const rank = (path: string): number =>
    USUAL.indexOf(plainName(Object.hasOwn(fields, path) ? path : path.replace(/.*\./, "")));
  const paths = [...nested, ...Object.keys(fields)];
  const written = (path: string): string => textOf(valueAt(fields, path));
  const dated = paths.filter((path) => {
    // A bare number is a date only under a name that says so.
    const mayBeNumber = rank(path) >= 0 || /date|time|fecha/.test(plainName(path));
    return (mayBeNumber || !/^[\d.,]+$/.test(written(path))) && parseDate(written(path));
  });
  const bestOf = (some: string[]): string | undefined =>
    some.filter((path) => rank(path) >= 0).sort((a, b) => rank(a) - rank(b))[0];
  const best = bestOf(dated);
  const others = dated.filter((path) => !OF_SOMETHING_ELSE.test(plainName(path)));
  // A column that is plainly of dates is chosen even if they cannot be read, so that the user hears of it.
  const isMeant = (path: string): boolean => rank(path) <= USUAL.indexOf("fecha") && /\d\D+\d/.test(written(path));
  if (best !== undefined || others.length < 2) return best ?? others[0] ?? bestOf(paths.filter(isMeant));
  throw badInput(`The date could be in ${others.map(quote).join(" or ")}.`, "Choose with --date-field.", source);
}

/** Turns an instant into what a clock in the zone shows, as if that were UTC. */
function clockIn(timeZone: string): (instant: number) => number {
  const format = new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" });
  // Zones change their offsets only on a quarter of an hour.
  const offsets = new Map<number, number>();
  return (instant) => {
    if (Number.isNaN(instant)) return instant;
    const quarter = Math.floor(instant / (HOUR / 4));
    if (!offsets.has(quarter)) {
      if (offsets.size > 2 ** 19) offsets.clear();
      const [, sign, hours = 0, minutes = 0] = /GMT([+−-])(\d\d):(\d\d)/.exec(format.format(instant)) ?? [];
      offsets.set(quarter, (sign === "+" ? 1 : -1) * (+hours + +minutes / 60) * HOUR);
    }
    return instant + (offsets.get(quarter) as number);
  };
}

export class DateReader {
  readonly files: FileDates[] = [];
  /** The kinds of dates that were read. */
  readonly precisions = new Set<ParsedDate["precision"]>();
  hasZones = false;
  private readonly local?: (instant: number) => number;

  constructor(
    private readonly options: CountOptions,
    private readonly reporter: Reporter,
  ) {
    this.local = options.timeZone === undefined ? undefined : clockIn(options.timeZone);
  }

  /** The date of a post of the file with this number, on the report's clock. */
  read({ fields, source }: Document, fileNumber: number): ParsedDate | undefined {
    const { dateField, dateOrder } = this.options;
    if (!fields || dateField === "none") return undefined;
    this.files[fileNumber] ??= { searched: 0 };
    const file = this.files[fileNumber];
    if (file.field === undefined) {
      if (dateField === undefined) file.field = file.searched++ < SEARCHED ? dateFieldOf(fields, source) : undefined;
      else if (valueAt(fields, dateField) !== undefined) file.field = dateField;
      if (file.field === undefined) return undefined;
      file.clock = Object.keys(fields).find((name) => name !== file.field && /^(?:time|hora)$/i.test(name));
    }
    const written = textOf(valueAt(fields, file.field));
    if (MISSING.test(written)) return undefined;
    let date = parseDate(written, dateOrder === "ymd");
    if (date?.precision === "day" && file.clock) {
      date = parseDate(`${written} ${textOf(fields[file.clock])}`, dateOrder === "ymd") ?? date;
    }
    if (date && dateOrder) date.dayFirst = date.monthFirst = dateOrder === "mdy" ? date.monthFirst : date.dayFirst;
    if (!date || (dateOrder && Number.isNaN(date.dayFirst))) {
      const cause = `${quote(written)} in ${quote(file.field)} is not a date${date ? ` in the order ${dateOrder}` : ""}.`;
      const remedy = "Correct it, choose another --date-field (or none), or give --skip-invalid to leave it undated.";
      if (!this.options.skipInvalid) throw badInput(cause, remedy, source);
      this.reporter.tally("Posts left undated, since their dates cannot be read", source);
      return undefined;
    }
    if (date.dayFirst !== date.monthFirst) this.noteOrder(file, date, { written, source });
    this.precisions.add(date.precision);
    this.hasZones ||= date.zoned;
    if (date.zoned && this.local) [date.dayFirst, date.monthFirst] = [date.dayFirst, date.monthFirst].map(this.local);
    return date;
  }

  /** Once all is read: for each file, whether its months come first. */
  orders(): boolean[] {
    return Array.from(this.files, (file) => {
      if (!file?.ambiguous || file.dmy || file.mdy) return Boolean(file?.mdy);
      const { written, source } = file.ambiguous;
      const cause = `${quote(written)} may have its day or its month first, and no other date of the file tells.`;
      throw new MixtagError("input", cause, "Give --date-order dmy or --date-order mdy.", source);
    });
  }

  private noteOrder(file: FileDates, { dayFirst, monthFirst }: ParsedDate, sighting: Sighting): void {
    file[Number.isNaN(monthFirst) ? "dmy" : Number.isNaN(dayFirst) ? "mdy" : "ambiguous"] ??= sighting;
    if (!file.dmy || !file.mdy) return;
    const [day, month] = [file.dmy, file.mdy].map(
      ({ written, source }) => `${quote(written)}${source ? ` (${describeSource(source)})` : ""}`,
    );
    const remedy = "Write them one way, or give --date-order with --skip-invalid to leave the others undated.";
    throw badInput(`${day} has its day first, and ${month} its month.`, remedy, sighting.source);
  }
}

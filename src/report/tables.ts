// A report's tables, for CSV files and the sheets of a workbook. Each begins with its header.

import type { Cell } from "../corpus/workbook.ts";
import type { ReportTable } from "./options.ts";
import type { Report, Thing } from "./types.ts";

type Table = Generator<Cell[]>;

/** The merges list them all. */
const MOST_SPELLINGS = 30;
const THING = ["name", "type", "id"];

export function spellingsOf({ spellings }: Thing): string {
  const listed = spellings.slice(0, MOST_SPELLINGS).map(({ text }) => text.slice(0, 200));
  return listed.join(" | ") + (spellings.length > listed.length ? " | …" : "");
}

/** Spreadsheets take a date with a space before its time, and not with a `T`. */
const dateCell = (date?: string): Cell => date?.replace("T", " ");

function* things(report: Report): Table {
  const counts = ["mentions", "posts", "retweets"];
  yield [...THING, ...counts, "spellings", "first_seen", "last_seen", "lat", "lon", "country", "region"];
  for (const thing of report.things) {
    const { name, type, id, mentions, posts, retweets, firstSeen, lastSeen, lat, lon, country, region } = thing;
    const seen = [firstSeen, lastSeen].map(dateCell);
    yield [name, type, id, mentions, posts, retweets, spellingsOf(thing), ...seen, lat, lon, country, region];
  }
}

function* timeline({ things: all, timeline: whole }: Report): Table {
  yield [...THING, whole?.interval ?? "period", "posts", "all_posts"];
  for (const { name, type, id, timeline: own = {} } of all) {
    for (const [period, posts] of Object.entries(own)) {
      yield [name, type, id, dateCell(period), posts, whole?.posts[period]];
    }
  }
}

function* breakdown({ things: all, breakdown: whole }: Report): Table {
  yield [...THING, "column", "value", "posts", "all_posts"];
  for (const { name, type, id, breakdown: own = {} } of all) {
    for (const [column, counts] of Object.entries(own)) {
      for (const [value, posts] of Object.entries(counts)) {
        yield [name, type, id, column, value, posts, whole[column][value]];
      }
    }
  }
}

function* rising(report: Report): Table {
  yield [...THING, "recent_from", "recent_posts", "earlier_posts", "ratio"];
  for (const { name, type, id, recent, earlier, ratio } of report.rising) {
    yield [name, type, id, dateCell(report.timeline?.recentFrom), recent, earlier, ratio];
  }
}

/** With its last two columns filled in, this table is a file of corrections. */
function* merges(report: Report): Table {
  yield ["spelling", "found_as", "mentions", "into", "type", "id", "reason", "correct_name", "correct_type"];
  for (const { spelling, foundAs, mentions, into, type, id, reason } of report.merges) {
    yield [spelling, foundAs, mentions, into, type, id, reason, undefined, undefined];
  }
}

export const TABLES: Record<ReportTable, (report: Report) => Table> = { things, timeline, breakdown, rising, merges };

// Makes a `Report` (types.ts) from tagged posts. They are read once, into a log of numbers (log.ts, dates.ts).
// ../things then says which thing each name stands for, and the log is replayed to count the things' posts exactly.
// tables.ts, geojson.ts and html.ts write a report; page/ is the script and style of its page.

import type { Document } from "../core/document.ts";
import { MixtagError } from "../core/errors.ts";
import { parseWith } from "../core/options.ts";
import { describeProblem, quote, Reporter } from "../corpus/problems.ts";
import { Votes } from "../things/drafts.ts";
import { type Resolved, type ResolveOptions, resolve } from "../things/resolve.ts";
import { ExampleSample } from "./examples.ts";
import { type LoggedPost, type Page, type PageStore, PostLog } from "./log.ts";
import { type CountOptions, countOptions, type Interval } from "./options.ts";
import { HOUR } from "./parse-date.ts";
import { intervalFor, periodName, periodOf } from "./periods.ts";
import { firstRecentPeriod, risingAmong } from "./rising.ts";
import type { Counts, Report, Rising, Thing } from "./types.ts";

/** Up to this many periods, those with no posts are listed too. */
const MOST_LISTED = 10_000;

/** One thing's counts while the log is replayed. */
interface Row {
  resolved: Resolved;
  rank: number;
  posts: number;
  retweets: number;
  first: number;
  last: number;
  /** Its dated posts, and those of them in the latest periods. */
  dated: number;
  recent: number;
  /** The last post that it was counted in. */
  seenIn: number;
  details?: { periods: Votes<number>; values: Votes<number>[]; examples: ExampleSample };
}

/** Replays the log by thing: `visit` sees each post with the things that it names, each once. */
type Replay = (visit: (post: LoggedPost, rows: Row[], rowOf: Map<number, Row>) => void) => Promise<void>;

function replayer(log: PostLog, rows: readonly Row[]): Replay {
  const rowOf = new Map<number, Row>();
  for (const row of rows) for (const { id } of row.resolved.forms) rowOf.set(id, row);
  let count = 0;
  return (visit) =>
    log.replay((post) => {
      const named: Row[] = [];
      count++;
      for (const id of post.forms) {
        const row = rowOf.get(id);
        if (!row || row.seenIn === count) continue;
        row.seenIn = count;
        named.push(row);
      }
      visit(post, named, rowOf);
    });
}

/** The timeline's step, if the posts have dates. Refuses options about dates that cannot take effect. */
function intervalOf({ dates }: PostLog, span: number, options: CountOptions): Interval | undefined {
  const { interval, timeZone, dateOrder } = options;
  const [hasTimes, hasDays] = [dates.precisions.has("time"), dates.precisions.has("day")];
  const refuse = (cause: string, remedy: string): never => {
    throw new MixtagError("usage", cause, remedy);
  };
  if (dates.precisions.size === 0) {
    const flag = (interval && "--interval") ?? (timeZone && "--time-zone") ?? (dateOrder && "--date-order");
    return flag
      ? refuse(`${flag} needs dates, and none were found.`, "Name their column with --date-field.")
      : undefined;
  }
  if (timeZone && !dates.hasZones) {
    refuse("The dates name no zone, so --time-zone cannot convert them.", "Leave it out: they count as written.");
  }
  if (!hasTimes && (interval === "hour" || (interval && interval !== "month" && !hasDays))) {
    refuse(`The dates give only the ${hasDays ? "day" : "month"}.`, `Choose a longer --interval than ${interval}.`);
  }
  return interval ?? intervalFor(span, hasTimes, hasTimes || hasDays);
}

function periodCounts(counts: ReadonlyMap<number, number>, interval: Interval, withEmpty = false): Counts {
  let periods = [...counts.keys()].sort((a, b) => a - b);
  const length = (periods.at(-1) as number) - periods[0] + 1;
  if (withEmpty && length <= MOST_LISTED) periods = Array.from({ length }, (_, at) => periods[0] + at);
  return Object.fromEntries(periods.map((period) => [periodName(period, interval), counts.get(period) ?? 0]));
}

function valueCounts({ columns }: PostLog, counts: readonly Votes<number>[]): Record<string, Counts> {
  const ranked = (at: number): [string, number][] =>
    [...counts[at]].sort((a, b) => b[1] - a[1]).map(([value, count]) => [columns[at].values[value], count]);
  return Object.fromEntries(columns.map(({ name }, at) => [name, Object.fromEntries(ranked(at))]));
}

function* candidates(rows: readonly Row[]): Generator<Rising> {
  for (const { resolved, dated, recent } of rows) {
    yield { id: resolved.id, name: resolved.name, type: resolved.label, recent, earlier: dated - recent };
  }
}

function inMemory(): PageStore {
  const pages: Page[] = [];
  return { add: (page) => pages.push(page), all: () => pages };
}

export interface ReportTools extends Omit<ResolveOptions, "corrections"> {
  store?: PageStore;
  /** Hears of each post in turn, with the places in `things` of those that it names. */
  onPost?: (things: number[]) => void;
}

/** The report on a stream of arrays of posts that have their entities. */
export async function buildReport(
  batches: Iterable<readonly Document[]> | AsyncIterable<readonly Document[]>,
  options: CountOptions = {},
  { store = inMemory(), onPost, ...tools }: ReportTools = {},
): Promise<Report> {
  const { corrections, skipInvalid, signal, onProgress, onWarning, ...plain } = options;
  const { top, examples, title } = parseWith(countOptions, plain);
  const reporter = new Reporter({ onWarning });
  const log = new PostLog({ ...options, examples }, reporter, store);
  for await (const posts of batches) await log.add(posts);
  await log.close();
  const { things, merges, idle } = resolve(log.tally, { ...tools, corrections });
  const empty = { posts: 0, retweets: 0, first: Infinity, last: -Infinity, dated: 0, recent: 0, seenIn: 0 };
  const rows = things.map((resolved, rank): Row => ({ resolved, rank, ...empty }));
  const replay = replayer(log, rows);

  // The totals, and the span of the dates.
  const all = { ...empty };
  const byValue = log.columns.map(() => new Votes<number>());
  const byHour = new Votes<number>();
  const count = (row: typeof all, { isRetweet, time }: LoggedPost): void => {
    if (isRetweet) row.retweets++;
    else row.posts++;
    if (Number.isNaN(time)) return;
    row.dated++;
    row.first = Math.min(row.first, time);
    row.last = Math.max(row.last, time);
  };
  await replay((post, named) => {
    count(all, post);
    onPost?.(named.map(({ rank }) => rank));
    for (const row of named) count(row, post);
    for (const [at, counts] of byValue.entries()) counts.add(post.values[at], 1);
    if (!Number.isNaN(post.time)) byHour.add(periodOf(post.time, "hour"), 1);
  });
  const interval = intervalOf(log, all.last - all.first, options);
  const byPeriod = new Votes<number>();
  if (interval) for (const [hour, posts] of byHour) byPeriod.add(periodOf(hour * HOUR, interval), posts);

  // What is rising, which may be far from the top.
  const recentFrom = firstRecentPeriod(byPeriod);
  if (interval && recentFrom !== undefined) {
    await replay(({ time }, named) => {
      if (periodOf(time, interval) >= recentFrom) for (const row of [all, ...named]) row.recent++;
    });
  }
  const rising = risingAmong(candidates(rows), { recent: all.recent, earlier: all.dated - all.recent });

  // The details of the top things and the rising ones.
  const ranks = new Votes<string>();
  for (const row of rows) {
    const { label, id } = row.resolved;
    ranks.add(label, 1);
    if (ranks.of(label) > top && !rising.some((thing) => thing.id === id)) continue;
    const values = log.columns.map(() => new Votes<number>());
    row.details = { periods: new Votes(), values, examples: new ExampleSample(examples) };
  }
  const length = log.dates.precisions.has("time") ? 19 : 10;
  const dateOf = (time: number): string | undefined =>
    Number.isFinite(time) ? new Date(time).toISOString().slice(0, length) : undefined;
  await replay(({ time, values, forms, text, spans = [] }, named, rowOf) => {
    const period = interval && named.length > 0 ? periodOf(time, interval) : Number.NaN;
    let rank: number | undefined;
    for (const row of named) {
      if (!row.details) continue;
      if (!Number.isNaN(period)) row.details.periods.add(period, 1);
      for (const [at, counts] of row.details.values.entries()) counts.add(values[at], 1);
      if (text === undefined) continue;
      rank ??= ExampleSample.rankOf(text);
      row.details.examples.offer(rank, () => ({
        text,
        date: dateOf(time),
        spans: [...forms].flatMap((id, at) => (rowOf.get(id) === row ? [[spans[2 * at], spans[2 * at + 1]]] : [])),
      }));
    }
  });

  function thingOf({ resolved, posts, retweets, dated, first, last, details }: Row): Thing {
    const { id, name, label: type, mentions, spellings, forms: _, ...place } = resolved;
    const thing: Thing = { name, type, id, mentions, posts, retweets, spellings, ...place };
    if (dated > 0) Object.assign(thing, { firstSeen: dateOf(first), lastSeen: dateOf(last) });
    if (details && interval) thing.timeline = periodCounts(details.periods, interval);
    if (details && log.columns.length > 0) thing.breakdown = valueCounts(log, details.values);
    if (details) thing.examples = details.examples.list();
    return thing;
  }

  const undated = all.posts + all.retweets - all.dated;
  const { approximate } = log.tally;
  reporter.finish();
  if (interval && undated > 0) onWarning?.(`Posts with no date, which the timeline leaves out: ${undated}.`);
  if (approximate) onWarning?.("Rare names were forgotten on the way, so counts may be a little low.");
  for (const { spelling, source } of idle) {
    onWarning?.(describeProblem({ kind: "absent", message: `No name is spelt ${quote(spelling)}.`, ...source }));
  }
  const files = [...log.files.keys()].flatMap((file) => file?.replace(/.*[\\/]/, "") ?? []);
  return {
    title: title ?? (files.length > 3 ? `${files[0]} and ${files.length - 1} more` : files.join(", ") || "Posts"),
    posts: all.posts,
    retweets: all.retweets,
    approximate,
    things: rows.map(thingOf),
    ...(interval && {
      timeline: {
        interval,
        field: [...new Set(log.dates.files.flatMap(({ field }) => field ?? []))].join(", "),
        timeZone: log.dates.hasZones ? (options.timeZone ?? "UTC") : "as written",
        undated,
        posts: periodCounts(byPeriod, interval, true),
        ...(recentFrom !== undefined && { recentFrom: periodName(recentFrom, interval) }),
      },
    }),
    breakdown: valueCounts(log, byValue),
    rising,
    merges,
  };
}

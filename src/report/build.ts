// Makes a `Report` (types.ts) from tagged posts. They are read once, into a log of numbers (log.ts, dates.ts).
// ../things then says which thing each name stands for, and counts.ts replays the log to count their posts exactly.
// tables.ts, geojson.ts and html.ts write a report; page/ is the script and style of its page.

import type { Document } from "../core/document.ts";
import { MixtagError } from "../core/errors.ts";
import { parseWith } from "../core/options.ts";
import { describeProblem, quote, Reporter } from "../corpus/problems.ts";
import { Votes } from "../things/drafts.ts";
import { type Resolved, type ResolveOptions, resolve } from "../things/resolve.ts";
import { Counter, type Row } from "./counts.ts";
import { type Page, type PageStore, PostLog } from "./log.ts";
import { type CountOptions, countOptions, type Interval } from "./options.ts";
import { dateWriter, intervalFor, periodName } from "./periods.ts";
import { firstRecentPeriod, risingAmong } from "./rising.ts";
import type { Counts, Report, Rising, Thing, Timeline } from "./types.ts";

/** Up to this many periods, those with no posts are listed too. */
const MOST_LISTED = 10_000;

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

/** Writes counts by period, in order. Each period is named once. */
function timelineWriter(interval: Interval): (counts: Votes<number>, withEmpty?: boolean) => Counts {
  const names = new Map<number, string>();
  return (counts, withEmpty) => {
    let periods = [...counts.keys()].sort((a, b) => a - b);
    const length = (periods.at(-1) as number) - periods[0] + 1;
    if (withEmpty && length <= MOST_LISTED) periods = Array.from({ length }, (_, at) => periods[0] + at);
    for (const period of periods) if (!names.has(period)) names.set(period, periodName(period, interval));
    return Object.fromEntries(periods.map((period) => [names.get(period), counts.of(period)]));
  };
}

function valueCounts({ columns }: PostLog, counts: readonly Votes<number>[]): Record<string, Counts> {
  const ranked = (at: number): [string, number][] =>
    [...counts[at]].sort((a, b) => b[1] - a[1]).map(([value, count]) => [columns[at].values[value], count]);
  return Object.fromEntries(columns.map(({ name }, at) => [name, Object.fromEntries(ranked(at))]));
}

function* candidates(things: readonly Resolved[], rows: readonly Row[]): Generator<Rising> {
  for (const { rank, dated, recent } of rows) {
    const { id, name, label } = things[rank];
    if (recent > 0) yield { id, name, type: label, recent, earlier: dated - recent };
  }
}

/** The rows of the `top` things of each type, and of the rising ones, which may be far from the top. */
function detailedAmong(
  things: readonly Resolved[],
  rows: readonly Row[],
  top: number,
  rising: readonly Rising[],
): Row[] {
  const ranks = new Votes<string>();
  const ids = new Set(rising.map(({ id }) => id));
  return rows.filter(({ rank }) => {
    const { label, id } = things[rank];
    ranks.add(label, 1);
    return ranks.of(label) <= top || ids.has(id);
  });
}

function thingsOf(things: readonly Resolved[], rows: readonly Row[], log: PostLog, interval?: Interval): Thing[] {
  const dateOf = dateWriter(log.dates.precisions.has("time"));
  const timelineOf = interval && timelineWriter(interval);
  return rows.map(({ rank, posts, retweets, dated, first, last, details }) => {
    const { id, name, label: type, link, mentions, spellings } = things[rank];
    const thing: Thing = Object.assign({ name, type, id, mentions, posts, retweets, spellings }, link);
    if (dated > 0) {
      thing.firstSeen = dateOf(first);
      thing.lastSeen = last === first ? thing.firstSeen : dateOf(last);
    }
    if (details && timelineOf) thing.timeline = timelineOf(details.periods);
    if (details && log.columns.length > 0) thing.breakdown = valueCounts(log, details.values);
    if (details) thing.examples = details.examples?.list(dateOf);
    return thing;
  });
}

function titleOf(log: PostLog): string {
  const files = [...log.files.keys()].flatMap((file) => file?.replace(/.*[\\/]/, "") ?? []);
  return files.length > 3 ? `${files[0]} and ${files.length - 1} more` : files.join(", ") || "Posts";
}

function inMemory(): PageStore {
  const pages: Page[] = [];
  const add = ({ numbers, times, texts }: Page): unknown =>
    pages.push({ numbers: numbers.slice(), times: times.slice(), texts: texts.slice() });
  return { add, all: () => pages };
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

  const counter = new Counter(log, things);
  const { all, rows } = counter;
  await counter.countTotals(onPost);
  const interval = intervalOf(log, all.last - all.first, options);
  const overall = await counter.countOverall(interval);
  const recentFrom = firstRecentPeriod(overall.periods);
  if (interval && recentFrom !== undefined) await counter.countRecent(interval, recentFrom);
  const rising = risingAmong(candidates(things, rows), { recent: all.recent, earlier: all.dated - all.recent });
  await counter.countDetails(detailedAmong(things, rows, top, rising), examples, interval);

  const undated = all.posts + all.retweets - all.dated;
  const { approximate } = log.tally;
  reporter.finish();
  if (interval && undated > 0) onWarning?.(`Posts with no date, which the timeline leaves out: ${undated}.`);
  if (approximate) onWarning?.("Rare names were forgotten on the way, so counts may be a little low.");
  for (const { spelling, source } of idle) {
    onWarning?.(describeProblem({ kind: "absent", message: `No name is spelt ${quote(spelling)}.`, ...source }));
  }
  const timeline: Timeline | undefined = interval && {
    interval,
    field: [...new Set(log.dates.files.flatMap(({ field }) => field ?? []))].join(", "),
    timeZone: log.dates.hasZones ? (options.timeZone ?? "UTC") : "as written",
    undated,
    posts: timelineWriter(interval)(overall.periods, true),
    ...(recentFrom !== undefined && { recentFrom: periodName(recentFrom, interval) }),
  };
  return {
    title: title ?? titleOf(log),
    posts: all.posts,
    retweets: all.retweets,
    approximate,
    things: thingsOf(things, rows, log, interval),
    ...(timeline && { timeline }),
    breakdown: valueCounts(log, overall.values),
    rising,
    merges,
  };
}

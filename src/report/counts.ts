// Counts each thing's posts by replaying the log: first its totals, then its recent posts, then the details of some.

import { Votes } from "../things/drafts.ts";
import type { Resolved } from "../things/resolve.ts";
import { ExampleSample, type Offered } from "./examples.ts";
import type { LoggedPost, PostLog } from "./log.ts";
import type { Interval } from "./options.ts";
import { periodOf } from "./periods.ts";

/** The posts that name one thing, or all the posts. */
export class Row {
  posts = 0;
  retweets = 0;
  first = Number.POSITIVE_INFINITY;
  last = Number.NEGATIVE_INFINITY;
  /** Its dated posts, and those of them in the latest periods. */
  dated = 0;
  recent = 0;
  /** The last post that it was counted in. */
  seenIn = 0;
  details: Details | undefined = undefined;

  /** `rank` is the thing's place among all. */
  constructor(readonly rank = -1) {}

  count({ isRetweet, time }: LoggedPost): void {
    if (isRetweet) this.retweets++;
    else this.posts++;
    if (Number.isNaN(time)) return;
    this.dated++;
    if (time < this.first) this.first = time;
    if (time > this.last) this.last = time;
  }
}

/** Posts by period, and by their value in each column. */
export class Details {
  readonly periods = new Votes<number>();
  readonly values: Votes<number>[];

  constructor(
    columns: number,
    readonly examples?: ExampleSample,
  ) {
    this.values = Array.from({ length: columns }, () => new Votes<number>());
  }

  count(post: LoggedPost, period: number): void {
    if (!Number.isNaN(period)) this.periods.add(period, 1);
    for (let column = 0; column < this.values.length; column++) this.values[column].add(post.value(column), 1);
  }
}

export class Counter {
  readonly all = new Row();
  /** One for each thing. */
  readonly rows: Row[];
  /** By a form's id: its thing's rank + 1, or 0 if it has none. */
  private readonly ranks: Int32Array;
  private seen = 0;

  constructor(
    private readonly log: PostLog,
    things: readonly Resolved[],
  ) {
    this.rows = things.map((_, rank) => new Row(rank));
    this.ranks = new Int32Array(log.tally.formsSeen);
    for (const [rank, { forms }] of things.entries()) for (const id of forms) this.ranks[id] = rank + 1;
  }

  /** `onPost` hears of each post in turn, with the ranks of the things that it names. */
  countTotals(onPost?: (ranks: number[]) => void): Promise<void> {
    return this.replay((post, named) => {
      this.all.count(post);
      for (let at = 0; at < named.length; at++) named[at].count(post);
      onPost?.(named.map(({ rank }) => rank));
    });
  }

  /** Of all the posts. */
  async countOverall(interval?: Interval): Promise<Details> {
    const details = new Details(this.log.columns.length);
    await this.log.replay((post) => details.count(post, interval ? periodOf(post.time, interval) : Number.NaN));
    return details;
  }

  countRecent(interval: Interval, firstPeriod: number): Promise<void> {
    return this.replay(({ time }, named) => {
      if (!(periodOf(time, interval) >= firstPeriod)) return;
      this.all.recent++;
      for (const row of named) row.recent++;
    });
  }

  countDetails(rows: readonly Row[], examples: number, interval?: Interval): Promise<void> {
    for (const row of rows) row.details = new Details(this.log.columns.length, new ExampleSample(examples));
    return this.replay((post, named) => {
      const period = interval && named.length > 0 ? periodOf(post.time, interval) : Number.NaN;
      let text: string | undefined;
      let rank = 0;
      for (let at = 0; at < named.length; at++) {
        const { details } = named[at];
        details?.count(post, period);
        if (!details?.examples || !post.hasText) continue;
        if (text === undefined) {
          text = post.text();
          rank = ExampleSample.rankOf(text);
        }
        if (details.examples.wants(rank)) details.examples.add(rank, this.offered(post, text, named[at]));
      }
    });
  }

  private offered(post: LoggedPost, text: string, { rank }: Row): Offered {
    const spans: Offered["spans"] = [];
    for (let at = 0; at < post.mentions; at++) if (this.ranks[post.form(at)] === rank + 1) spans.push(post.span(at));
    return { text, time: post.time, spans };
  }

  /** `visit` sees each post with the things that it names, each once. */
  private replay(visit: (post: LoggedPost, named: Row[]) => void): Promise<void> {
    return this.log.replay((post) => {
      const named: Row[] = [];
      this.seen++;
      for (let at = 0; at < post.mentions; at++) {
        const rank = this.ranks[post.form(at)] - 1;
        if (rank < 0 || this.rows[rank].seenIn === this.seen) continue;
        this.rows[rank].seenIn = this.seen;
        named.push(this.rows[rank]);
      }
      visit(post, named);
    });
  }
}

// A report as data. Its JSON file is this, and every other format is made from it.

import type { Link } from "../core/document.ts";
import type { Merge } from "../things/resolve.ts";
import type { Interval } from "./options.ts";

/** Posts, retweets included, by period or by a column's value. What is absent is 0. */
export type Counts = Record<string, number>;

export interface Example {
  text: string;
  date?: string;
  /** Where the post names the thing. */
  spans: [start: number, end: number][];
}

/** A person, place, organisation or other thing, under all its spellings. */
export interface Thing extends Link {
  type: string;
  /** Times that it is named, in retweets too. */
  mentions: number;
  /** Posts that name it and are not retweets. */
  posts: number;
  retweets: number;
  /** Commonest first. */
  spellings: { text: string; mentions: number }[];
  firstSeen?: string;
  lastSeen?: string;
  /** Only the `top` things of each type, and those that are rising, have the next three. */
  timeline?: Counts;
  /** By column. */
  breakdown?: Record<string, Counts>;
  examples?: Example[];
}

export interface Timeline {
  interval: Interval;
  /** The column that the dates came from. */
  field: string;
  timeZone: string;
  /** Posts with no date. */
  undated: number;
  /** Every post, by the start of its period: `2013-05-20`, or `2013-05-20T14:00` for an hour. In order. */
  posts: Counts;
  /** The first of the latest periods, which `rising` compares with those before. */
  recentFrom?: string;
}

/** A thing that the latest posts name more often than the earlier ones did. */
export interface Rising {
  id: string;
  name: string;
  type: string;
  /** Posts that name it from `recentFrom` on, and before that. */
  recent: number;
  earlier: number;
  /** Its share of the recent posts over its share of the earlier ones. A new thing has none. */
  ratio?: number;
}

export interface Report {
  title: string;
  /** Posts that are not retweets. */
  posts: number;
  retweets: number;
  /** Rare names were forgotten on the way, so that counts may be a little low. */
  approximate: boolean;
  /** The most mentioned first. */
  things: Thing[];
  timeline?: Timeline;
  /** Every post, by column and value, commonest first. */
  breakdown: Record<string, Counts>;
  rising: Rising[];
  merges: Merge[];
}

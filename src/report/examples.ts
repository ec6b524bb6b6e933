// A sample of the posts that name one thing.

import { detached } from "../core/text/detached.ts";
import { hashString } from "../core/util/hash.ts";
import type { Example } from "./types.ts";

/** A longer post is cut down to the part around the name. */
const LONGEST = 600;

/** A post that may become an example. */
export interface Offered {
  text: string;
  time: number;
  spans: Example["spans"];
}

function cut({ text, time, spans }: Offered): Offered {
  if (text.length <= LONGEST) return { text, time, spans };
  const from = Math.max(0, spans[0][0] - LONGEST / 3);
  const lead = from > 0 ? "…" : "";
  const shift = lead.length - from;
  const part = lead + text.slice(from, from + LONGEST) + (from + LONGEST < text.length ? "…" : "");
  return {
    text: detached(part.toWellFormed()),
    time,
    spans: spans.filter(([, end]) => end <= from + LONGEST).map(([start, end]) => [start + shift, end + shift]),
  };
}

/** Keeps the posts whose wording has the lowest hashes, which samples evenly and takes copies of a post once. */
export class ExampleSample {
  private readonly ranks: number[] = [];
  private readonly kept: Offered[] = [];
  private highest = Number.POSITIVE_INFINITY;

  constructor(private readonly size: number) {}

  static rankOf(text: string): number {
    const own = text.replace(/^\s*(?:RT:? ?@\w+:?\s*)+/, "");
    return hashString(own.includes("http") ? own.replace(/https?:\S*/g, "").trim() : own.trim());
  }

  wants(rank: number): boolean {
    return rank < this.highest && !this.ranks.includes(rank);
  }

  /** Takes a post whose rank it `wants`. */
  add(rank: number, post: Offered): void {
    const at = this.ranks.length < this.size ? this.ranks.length : this.ranks.indexOf(this.highest);
    this.ranks[at] = rank;
    this.kept[at] = cut(post);
    if (this.ranks.length === this.size) this.highest = Math.max(...this.ranks);
  }

  /** In order of date, with undated ones first. */
  list(dateOf: (time: number) => string | undefined): Example[] {
    return this.kept
      .map(({ text, time, spans }) => ({ text, date: dateOf(time), spans }))
      .sort(({ date: a = "" }, { date: b = "" }) => Number(a > b) - Number(a < b))
      .map(({ text, date, spans }) => (date ? { text, date, spans } : { text, spans }));
  }
}

// A sample of the posts that name one thing.

import { detached } from "../core/text/detached.ts";
import { hashString } from "../core/util/hash.ts";
import type { Example } from "./types.ts";

/** A longer post is cut down to the part around the name. */
const LONGEST = 600;

function cut({ text, date, spans }: Example): Example {
  const from = text.length <= LONGEST ? 0 : Math.max(0, spans[0][0] - LONGEST / 3);
  const lead = from > 0 ? "…" : "";
  const shift = lead.length - from;
  const part = lead + text.slice(from, from + LONGEST) + (from + LONGEST < text.length ? "…" : "");
  return {
    text: detached(part.toWellFormed()),
    ...(date && { date }),
    spans: spans.filter(([, end]) => end <= from + LONGEST).map(([start, end]) => [start + shift, end + shift]),
  };
}

/** Keeps the posts whose wording has the lowest hashes, which samples evenly and takes copies of a post once. */
export class ExampleSample {
  private readonly kept = new Map<number, Example>();
  private highest = Number.POSITIVE_INFINITY;

  constructor(private readonly size: number) {}

  static rankOf(text: string): number {
    return hashString(text.replace(/^\s*(?:RT:? ?@\w+:?\s*)+|\s*https?:\S*/g, ""));
  }

  offer(rank: number, example: () => Example): void {
    if (rank >= this.highest || this.kept.has(rank)) return;
    this.kept.set(rank, cut(example()));
    if (this.kept.size > this.size) this.kept.delete(Math.max(...this.kept.keys()));
    if (this.kept.size === this.size) this.highest = Math.max(...this.kept.keys());
  }

  /** In order of date, or else as they were read. */
  list(): Example[] {
    return [...this.kept.values()].sort(({ date: a = "" }, { date: b = "" }) => Number(a > b) - Number(a < b));
  }
}

import type { Document, Entity } from "../core/document.ts";
import type { Source } from "../core/errors.ts";
import type { Pairing } from "./confusion.ts";

export interface Mistake {
  /** `type`: the right span with another type. `boundary`: spans that overlap but differ. */
  kind: "type" | "boundary" | "missed" | "spurious";
  /** The post's position in the gold corpus, from 0. */
  post: number;
  text: string;
  source?: Source;
  gold?: Entity;
  predicted?: Entity;
}

const startOf = ({ gold, predicted }: Mistake): number => (gold ?? predicted)?.start ?? 0;

/** What went wrong in one post, in order of position. Each entity appears in at most one mistake. */
export function mistakesIn({ text, source }: Document, post: number, pairings: readonly Pairing[]): Mistake[] {
  const mistakes: Mistake[] = [];
  const add = (kind: Mistake["kind"], gold?: Entity, predicted?: Entity): number =>
    mistakes.push({ kind, post, text, source, gold, predicted });
  const strays = pairings.flatMap(([gold, predicted]) => (!gold && predicted ? [predicted] : []));
  strays.sort((a, b) => a.start - b.start);
  let next = 0;
  for (const [gold, predicted] of pairings) {
    if (!gold) continue;
    if (predicted) {
      if (predicted.label !== gold.label) add("type", gold, predicted);
      continue;
    }
    while (strays[next]?.end <= gold.start) add("spurious", undefined, strays[next++]);
    if (strays[next]?.start < gold.end) add("boundary", gold, strays[next++]);
    else add("missed", gold);
  }
  for (const stray of strays.slice(next)) add("spurious", undefined, stray);
  return mistakes.sort((a, b) => startOf(a) - startOf(b));
}

// How people's saves on a post combine. The page uses this file too, so it imports nothing that runs.
import type { Opinion, PostState, ScoredSpan } from "./protocol.ts";

/** Equal for two ordered lists that hold the same spans and types. It is also their stored form. */
export function spansKey(spans: readonly ScoredSpan[]): string {
  return JSON.stringify(spans.map(({ start, end, label }) => ({ start, end, label })));
}

export function ownOpinion(opinions: readonly Opinion[], person: string): Opinion | undefined {
  return opinions.findLast((opinion) => opinion.person === person && opinion.kind !== "ruling");
}

/** The save that a new one must have seen: its maker's own last, or anyone's last for a ruling. */
export function baseOf(opinions: readonly Opinion[], person: string, kind: Opinion["kind"]): string | null {
  return (kind === "ruling" ? opinions.at(-1) : ownOpinion(opinions, person))?.id ?? null;
}

/** The readings that count. A ruling overrides the labels before it, but not those after it. */
export function standingOf(opinions: readonly Opinion[]): Opinion[] {
  const ruling = opinions.findLastIndex(({ kind }) => kind === "ruling");
  return opinions.slice(Math.max(0, ruling)).filter(({ kind }) => kind === "label" || kind === "ruling");
}

export function verdictOf(opinions: readonly Opinion[]): [state: PostState, gold: string | null] {
  const readings = new Set(standingOf(opinions).map(({ entities }) => spansKey(entities)));
  if (readings.size === 1) return ["labelled", [...readings][0]];
  if (readings.size > 1) return ["disputed", null];
  return [opinions.some(({ kind }) => kind === "skip") ? "skipped" : "open", null];
}

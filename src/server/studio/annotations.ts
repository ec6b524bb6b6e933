// How people's saves on a post combine. The page uses this file too, so it imports nothing that runs.
import type { Annotation, PostState, ScoredSpan } from "./protocol.ts";

/** Equal for two ordered lists that hold the same spans and types. It is also their stored form. */
export function spansKey(spans: readonly ScoredSpan[]): string {
  return JSON.stringify(spans.map(({ start, end, label }) => ({ start, end, label })));
}

export function ownAnnotation(annotations: readonly Annotation[], person: string): Annotation | undefined {
  return annotations.findLast((annotation) => annotation.person === person && annotation.kind !== "ruling");
}

/** The save that a new one must have seen: its maker's own last, or anyone's last for a ruling. */
export function baseOf(annotations: readonly Annotation[], person: string, kind: Annotation["kind"]): string | null {
  return (kind === "ruling" ? annotations.at(-1) : ownAnnotation(annotations, person))?.id ?? null;
}

/** The readings that count. A ruling overrides the labels before it, but not those after it. */
export function standingOf(annotations: readonly Annotation[]): Annotation[] {
  const ruling = annotations.findLastIndex(({ kind }) => kind === "ruling");
  return annotations.slice(Math.max(0, ruling)).filter(({ kind }) => kind === "label" || kind === "ruling");
}

export function verdictOf(annotations: readonly Annotation[]): [state: PostState, gold: string | null] {
  const readings = new Set(standingOf(annotations).map(({ entities }) => spansKey(entities)));
  if (readings.size === 1) return ["labelled", [...readings][0]];
  if (readings.size > 1) return ["disputed", null];
  return [annotations.some(({ kind }) => kind === "skip") ? "skipped" : "open", null];
}

// How people's saves on a post combine. The page uses this file too, so it imports nothing that runs.
import type { Annotation, PostState, ScoredSpan } from "./protocol.ts";

/** Equal for two ordered lists that hold the same spans and types. It is also their stored form. */
export function spansKey(spans: readonly ScoredSpan[]): string {
  return JSON.stringify(spans.map(({ start, end, label }) => ({ start, end, label })));
}

const personKey = (name: string): string => name.normalize("NFKC").toLowerCase().replace(/\s+/g, " ");

export const samePerson = (one: string, other: string): boolean => personKey(one) === personKey(other);

/** Whether a save speaks for the whole team. A post has one such save at most, beside one of each person's own. */
export const overrides = ({ kind }: Pick<Annotation, "kind">): boolean => kind === "ruling" || kind === "delete";

export function ownAnnotation(annotations: readonly Annotation[], person: string): Annotation | undefined {
  return annotations.findLast((annotation) => samePerson(annotation.person, person) && !overrides(annotation));
}

/** A post's annotations once `save` has replaced the one in its place. */
export function withSave(annotations: readonly Annotation[], save: Annotation): Annotation[] {
  const replaced = overrides(save) ? annotations.find(overrides) : ownAnnotation(annotations, save.person);
  return [...annotations.filter((annotation) => annotation !== replaced), save];
}

/** The last of the saves that a new one would replace or outrank, which its maker must therefore have seen. */
export function baseOf(annotations: readonly Annotation[], save: Pick<Annotation, "person" | "kind">): string | null {
  const isAffected = (other: Annotation): boolean =>
    overrides(save) || overrides(other) || samePerson(other.person, save.person);
  return annotations.findLast(isAffected)?.id ?? null;
}

/** The readings that count. A ruling or deletion overrides the labels before it, but not those after it. */
export function standingOf(annotations: readonly Annotation[]): Annotation[] {
  const last = annotations.findLastIndex(overrides);
  return annotations.slice(Math.max(0, last)).filter(({ kind }) => kind === "label" || kind === "ruling");
}

export function verdictOf(annotations: readonly Annotation[]): [state: PostState, gold: string | null] {
  const readings = new Set(standingOf(annotations).map(({ entities }) => spansKey(entities)));
  if (readings.size === 1) return ["labelled", [...readings][0]];
  if (readings.size > 1) return ["disputed", null];
  if (annotations.some(overrides)) return ["deleted", null];
  return [annotations.some(({ kind }) => kind === "skip") ? "skipped" : "open", null];
}

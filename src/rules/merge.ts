import type { Span } from "../corpus/document.ts";

/** Those of `spans` that conflict with none of `others`. Both are in order and free of overlaps. */
function clearOf<Item extends Span>(
  spans: readonly Item[],
  others: readonly Span[],
  conflict: (span: Span, other: Span) => boolean = () => true,
): Item[] {
  let first = 0;
  return spans.filter((span) => {
    while (others[first]?.end <= span.start) first++;
    for (let index = first; others[index]?.start < span.end; index++) if (conflict(span, others[index])) return false;
    return true;
  });
}

/** All of `strong`, and those of `weak` that overlap none of them, in order. */
export function fillIn<Item extends Span>(strong: Item[], weak: readonly Item[]): Item[] {
  if (weak.length === 0) return strong;
  return [...strong, ...clearOf(weak, strong)].sort((a, b) => a.start - b.start);
}

/** `listed` replaces whatever it overlaps, except a longer name around it: a listed `Paris` spares `Paris Hilton`. */
export function overrule<Item extends Span>(found: Item[], listed: readonly Item[]): Item[] {
  if (listed.length === 0) return found;
  const within = (span: Span, other: Span): boolean =>
    other.start <= span.start && span.end <= other.end && other.end - other.start > span.end - span.start;
  return fillIn(clearOf(listed, found, within), found);
}

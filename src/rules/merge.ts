import { byPosition, type Entity, type Span } from "../core/document.ts";

/** A model's name with a lower score is more likely wrong than right. */
const LIKELY = 0.5;

/** Those of `spans` that conflict with none of `others`. Both are in order and free of overlaps. */
export function clearOf<Item extends Span, Other extends Span>(
  spans: readonly Item[],
  others: readonly Other[],
  conflict: (span: Item, other: Other) => boolean = () => true,
): Item[] {
  let first = 0;
  return spans.filter((span) => {
    while (others[first]?.end <= span.start) first++;
    for (let index = first; others[index]?.start < span.end; index++) if (conflict(span, others[index])) return false;
    return true;
  });
}

/** All of `strong`, and those of `weak` that overlap none of them, in order. */
export function fillIn(strong: Entity[], weak: readonly Entity[]): Entity[] {
  if (weak.length === 0) return strong;
  return [...strong, ...clearOf(weak, strong)].sort(byPosition);
}

/** `listed` replaces whatever it overlaps, except a likely, longer name around it: `Paris` spares `Paris Hilton`. */
export function overrule(found: Entity[], listed: readonly Entity[]): Entity[] {
  if (listed.length === 0) return found;
  const within = (span: Entity, { start, end, score = 1 }: Entity): boolean =>
    score >= LIKELY && start <= span.start && span.end <= end && end - start > span.end - span.start;
  return fillIn(clearOf(listed, found, within), found);
}

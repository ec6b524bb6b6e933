// Lists of spans, in the shapes that labelling tools and models give them.
import type { Document, Entity } from "../../core/document.ts";
import { isObject, isStrings, type JsonObject, stringifyJson } from "../json-text.ts";
import { parseLink } from "../links.ts";
import { locateNames, type Name } from "../locate.ts";
import { badInput, quote, type Reporter } from "../problems.ts";
import { type ForeignSpan, type InputUnit, resolveSpans } from "../units.ts";

/** A span's parts under our names. Label Studio gives a list of labels, and so perhaps several spans. */
function partsOf(item: unknown): JsonObject[] {
  if (Array.isArray(item))
    return [item.length === 2 ? { text: item[0], label: item[1] } : { start: item[0], end: item[1], label: item[2] }];
  if (!isObject(item)) return [{}];
  const { start = item.start_offset, end = item.end_offset, score, link, labels } = item;
  const text = item.text ?? item.name ?? item.entity;
  if (!Array.isArray(labels))
    return [{ start, end, text, score, link, label: item.label ?? item.type ?? item.entity_group }];
  // Some of its versions write a line break in the span's own text as a backslash and an n.
  return labels.map((label) => ({ start, end, score, label, text: `${text}`.includes("\\n") ? undefined : text }));
}

/** A post's `label` may as well be its sentiment, so the value's shape must fit. */
export function holdsSpans(value: unknown): value is unknown[] {
  if (!Array.isArray(value)) return false;
  const [{ start, text, label } = { start: 0 }] = value.length > 0 ? partsOf(value[0]) : [];
  return start !== undefined || (typeof text === "string" && typeof label === "string");
}

/** What platforms keep under `entities`, in the same shape as names by label. */
const PLATFORM_FIELDS = /^(?:hashtags|cashtags|symbols|urls|links|(?:user_)?mentions|media|annotations|polls)$/;

/** `{"FOOD": ["sushi"]}`, as language models like to answer, as a list. */
export function namesByLabel(value: unknown): JsonObject[] | undefined {
  if (!isObject(value)) return undefined;
  const lists = Object.entries(value);
  if (!lists.every(([label, names]) => isStrings(names) && !PLATFORM_FIELDS.test(label))) return undefined;
  return lists.flatMap(([label, names]) => (names as string[]).map((text) => ({ text, label })));
}

/** The entities that a list gives a post. Those without offsets are looked for in the text. */
export function entitiesIn(
  post: Document,
  items: readonly unknown[],
  units: (checked: boolean) => readonly InputUnit[],
  report: Reporter,
): Entity[] {
  const spans: ForeignSpan[] = [];
  const names: Name[] = [];
  for (const item of items) {
    for (const { start, end, label, text, score, link } of partsOf(item)) {
      const hasOffsets = Number.isInteger(start) && Number.isInteger(end);
      const isName = (start ?? end ?? undefined) === undefined && typeof text === "string" && text.trim() !== "";
      if (!(hasOffsets || isName) || typeof label !== "string" || label.trim() === "") {
        const remedy =
          typeof label === "number" ? "Export label names, not their ids." : "Correct it, or give --skip-invalid.";
        throw badInput(
          `${quote(stringifyJson(item))} is not a span with a label, and offsets or a text.`,
          remedy,
          post.source,
        );
      }
      const known = { label: label.trim(), score: typeof score === "number" ? score : undefined };
      if (isName) names.push({ ...known, text: text.trim() });
      else
        spans.push({
          ...known,
          start: start as number,
          end: end as number,
          text: typeof text === "string" ? text : undefined,
          link: parseLink(link),
        });
    }
  }
  const entities = resolveSpans(post.text, spans, units(spans.every(({ text }) => text !== undefined)), post.source);
  return names.length > 0 ? [...entities, ...locateNames(post, names, entities, report)] : entities;
}

// Showing a post with its entities marked.

import type { Document, Entity } from "../core/document.ts";
import { hashString } from "../core/util/hash.ts";
import { withoutOverlaps } from "./spans.ts";

/** The text cut at its entities' edges. Escape each piece afterwards: escaping first would move the offsets. */
export function segmentsOf({ text, entities = [] }: Document): { text: string; entity?: Entity }[] {
  const segments: { text: string; entity?: Entity }[] = [];
  let at = 0;
  for (const entity of withoutOverlaps(entities)) {
    segments.push({ text: text.slice(at, entity.start) }, { text: text.slice(entity.start, entity.end), entity });
    at = entity.end;
  }
  return [...segments, { text: text.slice(at) }].filter((segment) => segment.text !== "");
}

const USUAL = [/^per/i, /^(?:loc|geo|gpe)/i, /^(?:org|corp|comp|group)/i, /^prod/i, /^(?:work|creat|title)/i];
export const COLOURS = USUAL.length + 1;

/** A number below `COLOURS` that a label has in every run. */
export function colourOf(label: string): number {
  const usual = USUAL.findIndex((pattern) => pattern.test(label));
  return usual >= 0 ? usual : (hashString(label) >>> 0) % COLOURS;
}

/** Users' text with nothing that could steer a terminal. */
export function inert(text: string): string {
  return text.replace(/\p{Cc}/gu, (control) => (control === "\n" ? control : " "));
}

// Offsets as other tools count them, turned into UTF-16 indices and back.

import { type Entity, entityAt, type Link, type Span } from "../core/document.ts";
import type { Source } from "../core/errors.ts";
import { type OffsetUnit, offsetTable } from "../core/text/offsets.ts";
import { badInput, quote } from "./problems.ts";

export type InputUnit = OffsetUnit | "grapheme";

/** A span as a file gives it. */
export interface ForeignSpan extends Span {
  label: string;
  /** What the file says that the span holds. */
  text?: string;
  score?: number;
  link?: Link;
}

const ALL_UNITS: InputUnit[] = ["utf16", "codepoint", "utf8", "grapheme"];

/** Maps an offset in `unit` to a UTF-16 index; to nothing if it lies outside the text or inside a character. */
export function indexer(text: string, unit: InputUnit): (offset: number) => number | undefined {
  if (unit === "utf16" || (unit === "codepoint" && !/[\ud800-\udfff]/.test(text))) {
    const isBoundary = (offset: number): boolean => !((text.codePointAt(offset - 1) ?? 0) > 0xffff);
    return (offset) => (offset >= 0 && offset <= text.length && isBoundary(offset) ? offset : undefined);
  }
  const indices = new Map<number, number>();
  if (unit === "grapheme") {
    const graphemes = new Intl.Segmenter();
    // Segmenting takes time that grows with the square of the length, so it goes a few words at a time.
    for (const { 0: piece, index: base } of text.matchAll(/.{1,200}(?=(?<=[ \n])[\p{L}\p{N}])|.{1,4000}/gsu)) {
      for (const { index } of graphemes.segment(piece)) indices.set(indices.size, base + index);
    }
    indices.set(indices.size, text.length);
  } else for (const [index, offset] of offsetTable(text, unit).entries()) indices.set(offset, index);
  return (offset) => indices.get(offset);
}

/** The spans as entities or, if one does not fit the text, that span. */
function convert(text: string, spans: readonly ForeignSpan[], unit: InputUnit): Entity[] | ForeignSpan {
  const indexOf = indexer(text, unit);
  const entities: Entity[] = [];
  for (const span of spans) {
    const [start, end] = [indexOf(span.start), indexOf(span.end)];
    if (start === undefined || end === undefined || start >= end) return span;
    const entity = entityAt(text, { start, end }, span.label);
    if (span.text !== undefined && span.text !== entity.text) return span;
    if (span.score !== undefined) entity.score = span.score;
    if (span.link) entity.link = span.link;
    entities.push(entity);
  }
  return entities;
}

function misfit(text: string, span: ForeignSpan, unit: InputUnit, source?: Source): Error {
  const indexOf = indexer(text, unit);
  const [start, end] = [indexOf(span.start), indexOf(span.end)];
  const name = `The span ${span.start}-${span.end}`;
  const fits = (candidate: ForeignSpan, other: InputUnit): boolean => Array.isArray(convert(text, [candidate], other));
  const better = ALL_UNITS.find((other) => fits(span, other));
  let remedy = better ? `It fits with --input-offsets ${better}.` : "Correct its offsets, or give --skip-invalid.";
  if (fits({ ...span, end: span.end + 1 }, unit)) remedy = "Its end looks inclusive: add 1 to it.";
  if (start === undefined || end === undefined) {
    return badInput(`${name} lies outside the text, or inside a character.`, remedy, source);
  }
  if (start >= end) return badInput(`${name} is empty.`, remedy, source);
  return badInput(`${name} holds ${quote(text.slice(start, end))}, not ${quote(span.text ?? "")}.`, remedy, source);
}

/**
 * A post's spans as entities. `units` are those that the format may use, the
 * likeliest first. Spans that carry their text are checked against it, which settles the unit. Otherwise all the units
 * that fit must agree.
 */
export function resolveSpans(
  text: string,
  spans: readonly ForeignSpan[],
  units: readonly InputUnit[],
  source?: Source,
): Entity[] {
  const checked = spans.every((span) => span.text !== undefined);
  const readings: { entities: Entity[]; unit: InputUnit }[] = [];
  for (const unit of units) {
    const entities = convert(text, spans, unit);
    if (Array.isArray(entities)) readings.push({ entities, unit });
    if (checked && readings.length > 0) break;
  }
  const [first, ...others] = readings;
  if (!first) throw misfit(text, convert(text, spans, units[0]) as ForeignSpan, units[0], source);
  for (const { entities, unit } of others) {
    const at = entities.findIndex(({ start, end }, index) => {
      return start !== first.entities[index].start || end !== first.entities[index].end;
    });
    if (at < 0) continue;
    const choices = `${quote(first.entities[at].text)} in ${first.unit} and ${quote(entities[at].text)} in ${unit}`;
    throw badInput(
      `The file does not say what its offsets count, and a span here is ${choices}.`,
      `Give --input-offsets ${first.unit} or --input-offsets ${unit}.`,
      source,
    );
  }
  return first.entities;
}

/** The spans with their offsets counted in `unit`. */
export function inUnit<Item extends Span>(text: string, spans: Item[], unit: OffsetUnit = "utf16"): Item[] {
  if (unit === "utf16" || spans.length === 0) return spans;
  const table = offsetTable(text, unit);
  return spans.map((span) => ({ ...span, start: table[span.start], end: table[span.end] }));
}

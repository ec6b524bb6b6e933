// Spans that arrive as offsets: their edges, their order and how they meet tokens.

import { byPosition, type Document, type Entity, firstEndingAfter, type Span } from "../core/document.ts";
import type { Source } from "../core/errors.ts";
import { tokenize } from "../core/text/tokenize.ts";
import type { ReadOptions } from "./options.ts";
import { badInput, quote, type Reporter } from "./problems.ts";

/** For a format that gives each span a line of its own, that line. */
export const spanSources = new WeakMap<Entity, Source>();

/** Keeps the longer of entities that overlap. They are given, and come back, in order. */
export function withoutOverlaps(entities: readonly Entity[], onLoss?: (lost: Entity) => void): Entity[] {
  const kept: Entity[] = [];
  for (const entity of entities) {
    const last = kept.at(-1);
    if (!last || last.end <= entity.start) kept.push(entity);
    else if (entity.end - entity.start <= last.end - last.start) onLoss?.(entity);
    else {
      kept[kept.length - 1] = entity;
      onLoss?.(last);
    }
  }
  return kept;
}

/** The token that `offset` falls strictly inside. */
function tokenCutAt(tokens: readonly Span[], offset: number): Span | undefined {
  const token = tokens[firstEndingAfter(tokens, offset)];
  return token?.start < offset ? token : undefined;
}

function moved(text: string, entity: Entity, start: number, end: number): Entity {
  return { ...entity, text: text.slice(start, end), start, end };
}

function trimmed({ text, source }: Document, entity: Entity, report: Reporter): Entity {
  const inner = entity.text.trim();
  if (inner === entity.text) return entity;
  if (!inner) throw badInput(`A ${entity.label} span holds only white space.`, "Correct its offsets.", source);
  report.note("repaired", `The white space at the edge of ${quote(entity.text)} was trimmed.`, source);
  const start = entity.end - entity.text.trimStart().length;
  return moved(text, entity, start, start + inner.length);
}

function aligned(post: Document, tokens: Span[], entity: Entity, options: ReadOptions, report: Reporter): Entity[] {
  const { text, source } = post;
  const { misaligned = "split" } = options;
  const head = tokenCutAt(tokens, entity.start);
  const tail = tokenCutAt(tokens, entity.end);
  // Leaving out the # or @ is a convention, not a slip.
  const afterMarker = head?.start === entity.start - 1 && /[#@＃＠$]/.test(text[head.start]);
  const cut = tail ?? (afterMarker ? undefined : head);
  // So is a model's name inside a hashtag.
  const isInHashtag = entity.score !== undefined && !options.misaligned && cut && /[#＃]/.test(text[cut.start]);
  if (!cut || isInHashtag) return [entity];
  const hint = tail?.end === entity.end + 1 ? " Its end may be inclusive: if so, add 1." : "";
  const cause = `The span ${quote(entity.text)} cuts the token ${quote(text.slice(cut.start, cut.end))}.${hint}`;
  if (misaligned === "error") throw badInput(cause, "Correct its offsets, or choose another --misaligned.", source);
  let result: Entity | undefined = misaligned === "split" ? entity : undefined;
  if (misaligned === "expand") result = moved(text, entity, head?.start ?? entity.start, tail?.end ?? entity.end);
  if (misaligned === "contract") {
    const inside = tokens.filter(({ start, end }) => start >= entity.start && end <= entity.end);
    if (inside.length > 0) result = moved(text, entity, inside[0].start, inside[inside.length - 1].end);
  }
  const outcome = result === entity ? "token is split" : `span is ${result ? `now ${quote(result.text)}` : "dropped"}`;
  report.note("misaligned", `${cause} The ${outcome}.`, source);
  return result ? [result] : [];
}

/** Sorts and trims a post's entities in place, and applies the `misaligned` option. Tags need none of it. */
export function settleSpans(document: Document, options: ReadOptions, report: Reporter): Document {
  if (document.tags || !document.entities?.length) return document;
  const tokens = document.tokens ?? tokenize(document.text);
  document.entities = document.entities
    .flatMap((entity) => {
      const post = { text: document.text, source: spanSources.get(entity) ?? document.source };
      const tight = document.tokens && isWholeTokens(tokens, entity) ? entity : trimmed(post, entity, report);
      return aligned(post, tokens, tight, options, report);
    })
    .sort(byPosition);
  return document;
}

/** A corpus's own tokens may begin or end with a space, and then so may its entities. */
function isWholeTokens(tokens: readonly Span[], { text, start, end }: Entity): boolean {
  if (text === text.trim()) return true;
  return tokens.some((token) => token.start === start) && tokens.some((token) => token.end === end);
}

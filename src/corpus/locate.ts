// Entities that come without offsets, as a language model gives them.
import { type Document, type Entity, entityAt, type Span } from "../core/document.ts";
import { tokenize } from "../core/text/tokenize.ts";
import { quote, type Reporter } from "./problems.ts";

export type Name = Omit<Entity, keyof Span>;

const JOINED = /^[\p{L}\p{N}\p{M}]{2}$/u;
const UNSPACED =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;

/** A model tidies what it copies: spacing, apostrophes and `&amp;`. */
function patternOf(name: string): string {
  const escaped = name.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  return escaped
    .replace(/\s+/g, "\\s+")
    .replace(/['’]/g, "['’]")
    .replace(/&(?:amp;)?/g, "&(?:amp;)?");
}

/**
 * Where a name may be, by ever looser rules: whole tokens as spelt, the same in any case, and then parts of tokens.
 * "Lima" is in "#VisitLima" and "pro-Lima", but not in "Limassol" or a link.
 */
function placesOf(name: string, text: string, owners: readonly Span[]): Span[][] {
  const found = Array.from(text.matchAll(new RegExp(patternOf(name), "giu")), ({ 0: { length }, index }) => ({
    start: index,
    end: index + length,
  }));
  const wordAt = (at: number): string => text.slice(owners[at]?.start ?? at, owners[at]?.end ?? at);
  const isEdge = (at: number): boolean => owners[at - 1] !== owners[at] || text[at - 1] === "#";
  const isSeam = (at: number): boolean => {
    const pair = text.slice(at - 1, at + 1);
    return (
      isEdge(at) || (!wordAt(at).includes("/") && (!JOINED.test(pair) || UNSPACED.test(pair) || wordAt(at)[0] === "#"))
    );
  };
  const whole = found.filter(({ start, end }) => isEdge(start) && isEdge(end));
  const exact = whole.filter(({ start, end }) => text.slice(start, end) === name);
  return [exact, whole, found.filter(({ start, end }) => isSeam(start) && isSeam(end))];
}

/** Finds names in a post, the longer first and each outside the spans already `placed`. */
export function locateNames(
  { text, source }: Document,
  names: readonly Name[],
  placed: readonly Span[],
  report: Reporter,
): Entity[] {
  /** For each character, its token, and whether an entity has it. */
  const owners = new Array<Span>(text.length);
  for (const token of tokenize(text)) owners.fill(token, token.start, token.end);
  const taken = new Uint8Array(text.length);
  for (const { start, end } of placed) taken.fill(1, start, end);
  const lists = new Map<string, Name[]>();
  for (const name of names) lists.get(name.text)?.push(name) ?? lists.set(name.text, [name]);

  return [...lists]
    .sort(([a], [b]) => b.length - a.length)
    .flatMap(([name, listed]) => {
      const all = placesOf(name, text, owners);
      const free = all.map((places) => places.filter(({ start, end }) => !taken.subarray(start, end).includes(1)));
      const places = free.find(({ length }) => length >= listed.length) ?? free.find(({ length }) => length > 0) ?? [];
      const labels = [...new Set(listed.map(({ label }) => label))];
      if (places.length === 0) {
        const where = all[2].length > 0 ? "lies only inside a longer name" : "is not in the text";
        report.note("absent", `${quote(name)} (${labels.join(", ")}) ${where}, and was left out.`, source);
      } else if (places.length > listed.length || (places.length < listed.length && labels.length > 1)) {
        const outcome = labels.length > 1 ? "it was left out" : "each was labelled";
        const counts = `${places.length} in the text and ${listed.length} in the list (${labels.join(", ")})`;
        report.note("ambiguous", `Mentions of ${quote(name)}: ${counts}; ${outcome}.`, source);
        if (labels.length > 1) return [];
      }
      return places.map((place, index) => {
        const { label, score } = listed[index] ?? listed[0];
        taken.fill(1, place.start, place.end);
        return { ...entityAt(text, place, label), ...(score !== undefined && { score }) };
      });
    });
}

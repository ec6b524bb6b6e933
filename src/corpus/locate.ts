// Entities that come without offsets, as a language model gives them: lists of names, and marks in the text.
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

/** Markdown's links have this form too, but an address has a dot, a slash, a colon or a `#`. */
const MARK = /(?<!!)\[([^[\]]+)\]\((\p{L}[\p{L}\p{N}_-]{0,40})\)/gu;
/** Targets that are files or placeholders far more often than types. */
const LINKED =
  /^(?:licen[cs]e|readme|change(?:log|s)|contributing|code_of_conduct|copying|install|notice|authors|todo|faq|docs?|wiki|index|url|link|here|source)$/i;
const USUAL_TYPE = /^(?:per|person|loc|location|gpe|org|organi[sz]ation|product|work|misc)$/i;

const marksIn = (text: string): string[] =>
  Array.from(text.matchAll(MARK), ([, , label]) => label).filter((label) => !LINKED.test(label));
const isCapitals = (label: string): boolean => label === label.toUpperCase();

/** Whether the first posts of a file are labelled with marks, or only hold a link that looks like one. */
function isMarked(texts: readonly string[]): boolean {
  const marked = texts.map(marksIn).filter(({ length }) => length > 0);
  const labels = marked.flat();
  const recurs = new Set(labels).size <= labels.length / 2;
  const hasLinks = texts.some((text) => /\]\([^)\s]{0,200}[./:#]/.test(text));
  const areTypes = recurs || labels.some((label) => USUAL_TYPE.test(label)) || (!hasLinks && labels.every(isCapitals));
  return marked.length > 0 && marked.length >= texts.length / 20 && areTypes;
}

/** Makes the function that turns the marks of one file, such as `[Lisbon](LOCATION)`, into entities. */
export function markReader(
  sample: readonly Document[],
  forced: boolean,
  report: Reporter,
): (post: Document) => Document {
  const texts = sample.map(({ text }) => text);
  const marked = forced || (sample.every(({ entities, tokens }) => !entities && !tokens) && isMarked(texts));
  const labels = texts.flatMap(marksIn);
  const capitalsOnly = labels.filter(isCapitals).length > labels.length / 2;
  const isLabel = (label: string): boolean => forced || (!LINKED.test(label) && (!capitalsOnly || isCapitals(label)));
  return (post) => {
    if (post.entities || post.tokens) return post;
    const entities: Entity[] = [];
    let removed = 0;
    const text = post.text.replace(MARK, (mark, name: string, label: string, index: number) => {
      if (!marked || !isLabel(label)) {
        if (isCapitals(label) || marked)
          report.tally("Links taken for text (--from inline takes them for labels)", post.source);
        return mark;
      }
      entities.push({ text: name, label, start: index - removed, end: index - removed + name.length });
      removed += mark.length - name.length;
      return name;
    });
    return marked ? { ...post, text, entities } : post;
  };
}

// Entities marked in the text itself, as in `[Lisbon](LOCATION)`.
import type { Document, Entity } from "../core/document.ts";
import type { Reporter } from "./problems.ts";

/** Markdown's links have this form too, but an address has a dot, a slash, a colon or a `#`. */
const MARK = /\[([^[\]]+)\]\((\p{L}[\p{L}\p{N}_-]{0,40})\)/gu;
/** Targets that are files or placeholders far more often than types. */
const LINKED =
  /^(?:licen[cs]e|readme|change(?:log|s)|contributing|code_of_conduct|copying|install|notice|authors|todo|faq|docs?|wiki|index|url|link|here|source)$/i;
const USUAL_TYPE = /^(?:per|person|loc|location|gpe|org|organi[sz]ation|product|work|misc)$/i;

const marksIn = (text: string): string[] =>
  [...text.matchAll(MARK)].flatMap(({ 2: label, index }) =>
    LINKED.test(label) || text[index - 1] === "!" ? [] : label,
  );
const isCapitals = (label: string): boolean => label === label.toUpperCase();

/** Whether the first posts of a file are labelled with marks, or only hold a link that looks like one. */
function isMarked(texts: readonly string[]): boolean {
  const marked = texts.map(marksIn).filter(({ length }) => length > 0);
  const labels = marked.flat();
  const recurs = new Set(labels).size <= labels.length / 2;
  const hasLinks = texts.some((text) => /\]\([^)\s]{0,200}[./:#]/.test(text));
  const isUsual = (label: string): boolean => USUAL_TYPE.test(label) && (isCapitals(label) || labels.length > 1);
  const areTypes = recurs || labels.some(isUsual) || (!hasLinks && labels.every(isCapitals));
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

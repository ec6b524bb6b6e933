// Copies of a post with other names in it, or in another case (mention replacement; Dai and Adel 2020).
import { type Entity, entityAt, type Span, type TokenizedDocument } from "../../../core/document.ts";
import { scriptBlockOf } from "../../../core/text/words.ts";
import { groupBy } from "../../../core/util/groups.ts";

/** Some tokens of a post, from `first` to `last` inclusive. One with a label is an entity. */
export interface Run {
  document: TokenizedDocument;
  first: number;
  last: number;
  label?: string;
}

export function spanOf({ document: { tokens }, first, last }: Run): Span {
  return { start: tokens[first].start, end: tokens[last].end };
}

export function textOf(run: Run): string {
  const { start, end } = spanOf(run);
  return run.document.text.slice(start, end);
}

/** A handle, a hashtag, a link or a sign cannot trade places with a name, nor can the word after a lone `@` or `#`. */
export function isSwappable(run: Run): boolean {
  const { text, tokens } = run.document;
  const [name, before] = [textOf(run), text[tokens[run.first - 1]?.end - 1]];
  return /^[\p{L}\p{N}][^@#/]*$/u.test(name) && /\p{L}/u.test(name) && before !== "@" && before !== "#";
}

/** Runs are swapped within one kind and one script. */
export const poolOf = (run: Run, kind = run.label): string =>
  `${scriptBlockOf(textOf(run).replace(/^[@#]/, ""))} ${kind}`;

/** The distinct runs that may stand in others' places, by `poolOf`. */
export function poolsOf<Item extends Run>(
  runs: readonly Item[],
  kindOf: (run: Item) => string | undefined = ({ label }) => label,
): Map<string, Item[]> {
  const distinct = new Map<string, Item>();
  for (const run of runs) {
    const identity = `${kindOf(run)} ${textOf(run).toLowerCase()}`;
    if (!distinct.has(identity) && isSwappable(run)) distinct.set(identity, run);
  }
  return groupBy([...distinct.values()], (run) => poolOf(run, kindOf(run)));
}

const gapBefore = ({ text, tokens }: TokenizedDocument, token: number): string =>
  token > 0 ? text.slice(tokens[token - 1].end, tokens[token].start) : " ";

export const capitalised = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);

const isLowerCase = (run: Run): boolean => !/\p{Lu}/u.test(textOf(run));

/** A substitute is in lower case if what it replaces is, and otherwise gets capitals if it has none. */
function casedLike(place: Run, substitute: Run, word: string): string {
  if (isLowerCase(place)) return word.toLowerCase();
  return isLowerCase(substitute) ? capitalised(word) : word;
}

/** Writes `runs` one after another, each spaced and cased like the run of `places` that it stands for. */
export function rewrite(
  places: readonly Run[],
  runs: readonly Run[],
  recase?: (word: string) => string,
): TokenizedDocument {
  let text = "";
  const tokens: Span[] = [];
  const entities: Entity[] = [];
  for (const [at, run] of runs.entries()) {
    const { document, first, last, label } = run;
    const [place, opening] = [places[at], tokens.length];
    for (let token = first; token <= last; token++) {
      if (tokens.length > 0)
        text += token > first ? gapBefore(document, token) : gapBefore(place.document, place.first);
      let word = document.text.slice(document.tokens[token].start, document.tokens[token].end);
      if (run !== place) word = casedLike(place, run, word);
      if (recase) word = recase(word);
      tokens.push({ start: text.length, end: text.length + word.length });
      text += word;
    }
    if (label !== undefined) entities.push(entityAt(text, { start: tokens[opening].start, end: text.length }, label));
  }
  return { text, tokens, entities, labelled: places[0]?.document.labelled };
}

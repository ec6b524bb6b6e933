// Compiles the listed names of several words into the index that a compact model carries.
import type { Span } from "../../../core/document.ts";
import { MixtagError } from "../../../core/errors.ts";
import { matchForm, PhraseBuilder, type PhraseData } from "../../../core/phrases/phrase-index.ts";
import { PhraseMatcher } from "../../../core/phrases/phrase-matcher.ts";
import { Vocabulary } from "../../../core/phrases/vocabulary.ts";
import { applyTokenStyle, type TokenStyle } from "../../../core/text/token-style.ts";
import { tokenize } from "../../../core/text/tokenize.ts";
import { withoutAccents } from "../../../core/text/words.ts";
import { MOST_LISTS } from "./context.ts";

/** The last list holds the names that are more often an ordinary phrase, such as `The Office`. */
const ORDINARY = MOST_LISTS - 1;
const MOST_TOKENS = 8;

interface Uses {
  lower: number;
  all: number;
}

const isOrdinary = ({ lower, all }: Uses): boolean => lower >= 3 && lower > 0.5 * all;
/** So seldom a name that matching it would only hide better matches: `I Am`. */
const isNoise = ({ lower, all }: Uses): boolean => lower >= 30 && lower > 0.97 * all;

/** A name as listed, and as people type it: without its accents, and without its punctuation. */
function spellingsOf(name: string): Set<string> {
  const bare = name.replace(/['’.]/g, "").replace(/[-:,!?]/g, " ");
  return new Set([name, bare].flatMap((spelling) => [spelling, withoutAccents(spelling)]));
}

const keyOf = (text: string, tokens: readonly Span[]): string =>
  tokens.map(({ start, end }) => matchForm(text.slice(start, end))).join(" ");

/**
 * `texts` are unlabelled posts, which show the names that are also ordinary phrases. The `recurring` lists take what
 * room the `given` ones leave.
 */
export function indexNames(
  given: readonly (readonly string[])[],
  texts: Iterable<string>,
  style: TokenStyle,
  recurring: readonly (readonly string[])[] = [],
): PhraseData | undefined {
  if (given.length > ORDINARY) {
    throw new MixtagError("limit", `There are ${given.length} lists of names.`, `Merge them into ${ORDINARY}.`);
  }
  const lists = [...given, ...recurring.filter(({ length }) => length > 0)].slice(0, ORDINARY);
  if (lists.length === 0) return undefined;
  const tokensOf = (text: string): Span[] => applyTokenStyle(style, text, tokenize(text));
  const uses = new Map<string, Uses>();
  const build = (): PhraseData => {
    const builder = new PhraseBuilder();
    for (const [list, names] of lists.entries()) {
      for (const spelling of names.flatMap((name) => [...spellingsOf(name)])) {
        const tokens = tokensOf(spelling);
        if (tokens.length < 2 || tokens.length > MOST_TOKENS) continue;
        const seen = uses.size > 0 ? uses.get(keyOf(spelling, tokens)) : undefined;
        if (seen && isNoise(seen)) continue;
        builder.add(spelling, list, tokens);
        if (seen && isOrdinary(seen)) builder.add(spelling, ORDINARY, tokens);
      }
    }
    return builder.build();
  };

  const matcher = new PhraseMatcher(build(), new Vocabulary());
  for (const text of texts) {
    // A writer who uses no capitals says nothing by leaving them out.
    if (!/\p{Lu}/u.test(text)) continue;
    const tokens = tokensOf(text);
    for (const { first, last } of matcher.matches({ document: { text, tokens } })) {
      const key = keyOf(text, tokens.slice(first, last + 1));
      const seen = uses.get(key) ?? { lower: 0, all: 0 };
      uses.set(key, seen);
      seen.all++;
      // Its first word may have a capital for opening a sentence.
      if (/^\P{Lu}*\p{Ll}\P{Lu}*$/u.test(text.slice(tokens[first].end, tokens[last].end))) seen.lower++;
    }
  }
  return build();
}

export function bytesOfIndex({ buckets, checks, nodes, filter }: PhraseData): number {
  return buckets.byteLength + checks.byteLength + nodes.byteLength + (filter?.byteLength ?? 0);
}

// Models run places together (`Houston Texas`, `Manitoba-Ontario`), and into the next word (`Texas coast`).

import type { Span } from "../core/document.ts";
import { matchesOf } from "./matches.ts";
import { QUALIFIED, sensesAsWritten } from "./senses.ts";
import { FLAGS, isPlace, type LinkTable, type Sense } from "./table.ts";

const WORD = /\p{Lu}{2,}(?!\p{Ll})|(?:\p{L}\.){2,}|[\p{L}\p{N}][\p{L}\p{M}\p{N}]*\.?/gu;
const MOST_WORDS = 8;
/** Each of several unrelated places needs these log-odds; fewer where a sign or `and` sets them apart. */
const [WELL_KNOWN, KNOWN] = [6, 1.5];
/** With one of these, a place's name is that of something else: `Missouri river`, `calle Londres`. */
const FEATURE =
  /^(?:river|lake|bay|sea|gulf|creek|valley|mountains?|hills?|beach|park|st|street|rd|road|ave|avenue|hwy|highway|square|bridge|station|airport|stadium|hospital|school|university|college|hotel|mall|zoo|house|cent(?:er|re)|embassy|church|temple|new|little|r[ií]o|calle|avenida|plaza|nueva|nuevo|of|del?|la|el)$/;

const fitsWhole = ({ logOdds, flags }: Sense): boolean => logOdds > -1 && !(flags & QUALIFIED);

const isKnownPlace = ({ entry, logOdds, flags }: Sense, least: number): boolean =>
  isPlace(entry) && logOdds >= least && (flags & (FLAGS.distinctive | FLAGS.code)) !== 0;

/** A full stop belongs to an abbreviation, and not to a longer word. */
const endOf = ({ 0: word, index }: RegExpExecArray): number =>
  index + word.length - Number(word.endsWith(".") && /\p{L}{3}\.$/u.test(word));

/** The places in a name whose own senses, `whole`, are implausible, if its other words are plain ones. */
export function partsOf(table: LinkTable, name: string, whole: readonly Sense[]): Span[] | undefined {
  if (!/[\s,/&-]/.test(name) || whole.some(fitsWhole)) return undefined;
  // A town may be obscure if its region follows.
  const isQualified = whole.some(({ logOdds }) => logOdds >= WELL_KNOWN);
  const words = matchesOf(WORD, name);
  if (words.length < 2 || words.length > MOST_WORDS) return undefined;
  const least = /\band\b|[,/&-]/.test(name) ? KNOWN : WELL_KNOWN;
  const fits = (sense: Sense): boolean => (isQualified ? isPlace(sense.entry) : isKnownPlace(sense, least));
  const isPart = (part: string): boolean => sensesAsWritten(table, part).some(fits);
  const parts: Span[] = [];
  for (let first = 0; first < words.length; first++) {
    const { 0: word, index: start } = words[first];
    let last = words.length - 1;
    while (last >= first && !isPart(name.slice(start, endOf(words[last])))) last--;
    if (last >= first) {
      parts.push({ start, end: endOf(words[last]) });
      first = last;
    } else if (!/^\p{Ll}+\.?$/u.test(word) || FEATURE.test(word) || name === name.toLowerCase()) return undefined;
  }
  return parts.length > 0 ? parts : undefined;
}

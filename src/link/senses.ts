// What a name may mean, before its post is read: its senses as written or, failing that, without what posts add to names.

import { fold, squeeze } from "../core/text/words.ts";
import { contains } from "./context.ts";
import { ANY_LETTER, keysOneEditFrom, nameKey } from "./key.ts";
import { FLAGS, isPlace, type LinkTable, type Sense } from "./table.ts";

/** No name in the table is longer. */
const LONGEST_NAME = 120;
/** A sense with these log-odds is known well enough to be meant by a name that only resembles its own. */
const WELL_KNOWN = 3;
/** Senses this sure end the search for others. */
const SURE = 2;
/** In log-odds: a word such as `us` or `who` is not written in capitals. */
const LOWER_CASE_COST = 7;
export const TYPO_COST = 5.5;
export const SHORTEST_MISSPELT = 6;
const QUALIFIER_GAIN = 6;

/** A way in which posts change a name. */
interface Variation {
  pattern: RegExp;
  replacement?: string;
  /** In log-odds. */
  cost: number;
  /** The senses that it can apply to. */
  fits(sense: Sense): boolean;
  flags?: number;
}

const any = (): boolean => true;
const known = ({ logOdds, flags }: Sense): boolean => logOdds >= WELL_KNOWN && (flags & FLAGS.distinctive) !== 0;
const place = ({ entry }: Sense): boolean => isPlace(entry);
const person = ({ entry }: Sense): boolean => entry.kind === "person";
const district = ({ entry }: Sense): boolean => entry.kind === "district";
const region = ({ entry }: Sense): boolean => entry.kind === "region";
const organization = ({ entry }: Sense): boolean => entry.kind === "organization";

const COMPASS = "(?:(?:north|south)[ -]?(?:east|west)?|east|west)(?:ern)?|[NS][EW]?\\.?";
const DEMONYM = {
  cost: 3,
  fits: (sense: Sense) => place(sense) && known(sense) && sense.logOdds >= 5,
  flags: FLAGS.demonym,
};

const VARIATIONS: Variation[] = [
  { pattern: /^the\s+|'s?$/i, cost: 0, fits: any },
  {
    pattern: new RegExp(`^(?:${COMPASS}|central|greater|downtown|upstate|coastal|metro|rural|mainland)\\s+`, "i"),
    cost: 1,
    fits: (sense) => place(sense) && sense.logOdds >= 1,
  },
  { pattern: /^(?:city|town|village|port|island|district) of\s+/i, cost: 0, fits: place },
  { pattern: /^(?:state|province) of\s+|\s+(?:state|province|prefecture)$/i, cost: -3, fits: region },
  { pattern: /\s+(?:co\.?|cty|cnty|counties)$/i, replacement: " county", cost: 0, fits: district },
  {
    pattern: /\s+(?:city|town|village|district|dist\.?|taluk|province|region|area|metro|islands?|cbd|জেলা|जिला)$/i,
    cost: 0.5,
    fits: place,
  },
  {
    pattern: /^(?:president|pres|pm|cm|senator|sen|gov|governor|rep|mrs?|ms|dr|sir|shri|sri|presidente)\.?\s+/i,
    cost: 0,
    fits: person,
  },
  { pattern: /\s*(?:ji+|bhai|vai|sir|sahab|saheb|sahib|जी|ভাই)$/i, cost: 0.5, fits: person },
  { pattern: /,?\s+(?:inc|corp|corporation|ltd|llc|plc|fc|f\.c)\.?$|\.(?:com|org)$/i, cost: 0, fits: organization },
  // Handles.
  { pattern: /^(?:the_?real|real|official|iam|its|the)_?(?=\S{4,}$)|_?official$/i, cost: 1, fits: known },
  // Bengali case endings, in both scripts.
  { pattern: /(?:য়ের|য়ে|য়|ের|তে|কে)$/, cost: 0.5, fits: any },
  { pattern: /[রে]$/, cost: 0.5, fits: any },
  { pattern: /(?<=\w{4})(?:(?<=[aeiou])(?:r|y|te)|(?<![aeiou])(?:er|e)|ke)$/, cost: 3, fits: known },
  // A possessive without its apostrophe, or a plural.
  { pattern: /(?<=\w{4})s$/i, cost: 2, fits: known },
  { pattern: /(?<=\w{4})(?:i?ans?|ers?|ites?|is?|ese)$/i, ...DEMONYM },
  { pattern: /(?<=\w{3}[aoi])ns?$/i, ...DEMONYM },
  { pattern: /(?<=\w{4})ians?$/i, replacement: "y", ...DEMONYM },
  { pattern: /(?<=\w{4})ians?$/i, replacement: "a", ...DEMONYM },
];

function isInCapitals(name: string): boolean {
  return !/\p{Ll}/u.test(name) || /^(?:\p{L}\.){2}/u.test(name);
}

function costing(senses: Sense[], cost: number, flags = 0): Sense[] {
  return senses.map((sense) => ({ entry: sense.entry, logOdds: sense.logOdds - cost, flags: sense.flags | flags }));
}

/** The senses of exactly this name. */
export function sensesAsWritten(table: LinkTable, name: string): Sense[] {
  const senses = table.senses(nameKey(name));
  if (senses.length === 0 || isInCapitals(name)) return senses;
  return senses.map((sense) => (sense.flags & FLAGS.capitals ? costing([sense], LOWER_CASE_COST)[0] : sense));
}

export function variedSenses(table: LinkTable, name: string, depth = 1): Sense[] {
  return VARIATIONS.filter(({ pattern }) => pattern.test(name)).flatMap(
    ({ pattern, replacement = "", cost, fits, flags }) => {
      const rest = name.replace(pattern, replacement);
      const senses = sensesAsWritten(table, rest);
      // Whole words may be taken off twice: `the Houston area`.
      if (senses.length === 0 && depth > 0 && cost <= 1 && !replacement) {
        senses.push(...variedSenses(table, rest, depth - 1));
      }
      return costing(senses.filter(fits), cost, flags);
    },
  );
}

/** `London, Ontario` or `Houston TX`: the senses of the first part that lie in a sense of the second. */
export function qualifiedSenses(table: LinkTable, name: string): Sense[] {
  if (!/[,/( -]|\p{Ll}\p{Lu}/u.test(name)) return [];
  return [...name.matchAll(/\s*[,/(-]\s*|\s+|(?<=\p{Ll})(?=\p{Lu})/gu)].flatMap(({ 0: gap, index }) => {
    const rest = name.slice(index + gap.length);
    const outer = table.senses(nameKey(rest), -4).filter(({ flags }) => !(flags & FLAGS.demonym));
    if (outer.length === 0 && gap.includes(",")) outer.push(...qualifiedSenses(table, rest));
    if (outer.length === 0) return [];
    const inner = sensesAsWritten(table, name.slice(0, index));
    const inside = inner.filter((sense) => outer.some(({ entry }) => contains(entry, sense.entry)));
    return costing(inside, -QUALIFIER_GAIN);
  });
}

function misspeltSenses(table: LinkTable, name: string): Sense[] {
  const key = nameKey(name);
  if (key.length < SHORTEST_MISSPELT || key.length > 24 || !/^[a-z]+$/.test(key)) return [];
  const senses: Sense[] = [];
  for (const other of [squeeze(key, 2), ...keysOneEditFrom(key, ANY_LETTER)]) {
    for (const sense of table.senses(other, TYPO_COST)) {
      if (place(sense) && known(sense)) senses.push(sense);
    }
  }
  return costing(senses, TYPO_COST);
}

/** Each entry once, under its best odds; likeliest first. */
function distinct(senses: Sense[]): Sense[] {
  senses.sort((a, b) => b.logOdds - a.logOdds);
  return senses.filter((sense, at) => senses.findIndex(({ entry }) => entry === sense.entry) === at);
}

/** The senses of a name that a model found. Only one that it takes for a place is searched for among misspellings. */
export function sensesOf(table: LinkTable, written: string, isLocation: boolean): Sense[] {
  if (written.length > LONGEST_NAME) return [];
  const name = fold(written).replace(/^[#@]/, "").trim();
  const senses = sensesAsWritten(table, name);
  if (senses.some(({ logOdds }) => logOdds >= SURE)) return senses;
  senses.push(...variedSenses(table, name), ...qualifiedSenses(table, name));
  if (senses.length === 0 && isLocation) senses.push(...misspeltSenses(table, name));
  return distinct(senses);
}

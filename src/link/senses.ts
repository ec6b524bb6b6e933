// What a name may mean, before its post is read: its senses as written or, failing that, without what posts add to names.

import { fold, squeeze } from "../core/text/words.ts";
import { contains } from "./context.ts";
import { ANY_LETTER, keysOneEditFrom, LONGEST_NAME, nameKey, soundKeyOf } from "./key.ts";
import { matchesOf } from "./matches.ts";
import { Entry, FLAGS, idWithin, isPlace, type LinkTable, type Sense } from "./table.ts";

/** A sense with these log-odds is known well enough to be meant by a name that only resembles its own. */
const WELL_KNOWN = 3;
/** Senses this sure end the search for others. */
const SURE = 2;
/** In log-odds: a word such as `us` or `who` is not written in capitals. */
const LOWER_CASE_COST = 7;
export const TYPO_COST = 5.5;
/** The keys that a typo is looked for in. Few well-known places have a longer one, and each letter costs look-ups. */
export const MISSPELLABLE = /^[a-z]{6,14}$/;
/** `Whitehouse` is not written in two words, though `White House` is in one. */
const SPACE_COST = 3;
const QUALIFIER_GAIN = 6;
const FACILITY_COST = 1;
/** Beside FLAGS: the sense is that of the first part of a name such as `London, Ontario`. */
export const QUALIFIED = 32;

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
const knownPlace = (sense: Sense): boolean => place(sense) && known(sense);
const person = ({ entry }: Sense): boolean => entry.kind === "person";
const district = ({ entry }: Sense): boolean => entry.kind === "district";
const region = ({ entry }: Sense): boolean => entry.kind === "region";
const organization = ({ entry }: Sense): boolean => entry.kind === "organization";

const COMPASS = "(?:(?:north|south)[ -]?(?:east|west)?|east|west)(?:ern)?|[NS][EW]?\\.?";
const DEMONYM = {
  cost: 3,
  fits: (sense: Sense) => knownPlace(sense) && sense.logOdds >= 5,
  flags: FLAGS.demonym,
};

const VARIATIONS: Variation[] = [
  { pattern: /^the\s+|'s?$/i, cost: 0, fits: any },
  {
    pattern: new RegExp(
      `^(?:${COMPASS}|central|middle|greater|downtown|upstate|coastal|metro|rural|mainland)\\s+`,
      "i",
    ),
    cost: 1,
    fits: (sense) => place(sense) && sense.logOdds >= 1 && !(sense.flags & FLAGS.commonWord),
  },
  { pattern: /^(?:city|town|village|port|island|district) of\s+/i, cost: 0, fits: place },
  { pattern: /^(?:state|province) of\s+|\s+(?:state|province|prefecture)$/i, cost: -3, fits: region },
  { pattern: /\s+(?:co\.?|cty|cnty|counties)$/i, replacement: " county", cost: 0, fits: district },
  {
    pattern:
      /\s+(?:city|town(?:ship)?|village|district|dist\.?|taluka?|tehsil|upazila|panchayat|province|region|area|metro|islands?|cbd|জেলা|जिला)$/i,
    cost: 0.5,
    fits: place,
  },
  {
    pattern: /^(?:president|pres|pm|cm|senator|sen|gov|governor|rep|mrs?|ms|dr|sir|shri|sri|presidente)\.?\s+/i,
    cost: 0,
    fits: person,
  },
  { pattern: /\s*(?:ji+|jee|bhai|vai|sir|sahab|saheb|sahib|जी|ভাই)$/i, cost: 0.5, fits: person },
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

/** What is named after the town that it is in, and seldom after a person. */
const FACILITY =
  /\s+((?:(?:international|municipal|regional|general|district|railway|train|bus|police|motor) )?(?:airport|hospital|station|speedway)|zoo|aquarium|harbou?r|cathedral|convention cent(?:er|re)|(?:city|town) hall|medical college)$/i;
/** Where a name may be parted from its region's: at a sign, a space or a capital, or before the code of `#austintx`. */
const GAP = /\s*[,/(-]\s*|\s+|(?<=\p{Ll})(?=\p{Lu})|(?<=^[a-z]{4,})(?=[a-z]{2}$)/gu;

function isInCapitals(name: string): boolean {
  return !/\p{Ll}/u.test(name) || /^(?:\p{L}\.){2}/u.test(name);
}

/** Adds to `found` those of some new senses that fit, at a cost and with further flags. */
function addFitting(senses: Sense[], fits: Variation["fits"], cost: number, flags: number, found: Sense[]): void {
  for (let at = 0; at < senses.length; at++) {
    if (!fits(senses[at])) continue;
    senses[at].logOdds -= cost;
    senses[at].flags |= flags;
    found.push(senses[at]);
  }
}

/** The senses of exactly this name. */
export function sensesAsWritten(table: LinkTable, name: string, key = nameKey(name)): Sense[] {
  const senses = table.senses(key);
  if (senses.length === 0) return senses;
  const hasSpace = name.includes(" ");
  for (const sense of senses) {
    if (sense.flags & FLAGS.capitals && !isInCapitals(name)) sense.logOdds -= LOWER_CASE_COST;
    if (hasSpace && sense.entry.kind === "town" && sense.entry.link.name.toLowerCase() === key) {
      sense.logOdds -= SPACE_COST;
    }
  }
  return senses;
}

// Each of the following adds the senses of one kind of reading to `found`.

function addRomanised(table: LinkTable, key: string, found: Sense[]): void {
  const sound = soundKeyOf(key);
  if (sound) found.push(...table.senses(sound));
}

function addVaried(table: LinkTable, name: string, found: Sense[], depth = 1): void {
  for (let at = 0; at < VARIATIONS.length; at++) {
    if (!VARIATIONS[at].pattern.test(name)) continue;
    const { pattern, replacement = "", cost, fits, flags = 0 } = VARIATIONS[at];
    const rest = name.replace(pattern, replacement);
    const key = nameKey(rest);
    const senses = sensesAsWritten(table, rest, key);
    // Whole words may be taken off twice: `the Houston area`.
    if (senses.length === 0 && depth > 0 && cost <= 1 && !replacement) {
      addVaried(table, rest, senses, depth - 1);
      addRomanised(table, key, senses);
    }
    addFitting(senses, fits, cost, flags, found);
  }
}

/** `Beira airport` is a place of its own, at its town's position. */
function addFacilities(table: LinkTable, written: string, found: Sense[]): void {
  const match = FACILITY.exec(written);
  if (!match) return;
  const facility = match[1].toLowerCase().replace(/\b\w/g, (letter) => letter.toUpperCase());
  for (const { entry: town, logOdds, flags } of sensesAsWritten(table, written.slice(0, match.index))) {
    if (town.kind !== "town" || !(flags & FLAGS.distinctive)) continue;
    const { position, parent } = town;
    const name = `${town.link.name} ${facility}`;
    const link = { ...town.link, id: idWithin(name, parent), name };
    found.push({ entry: new Entry("landmark", position, parent, link), logOdds: logOdds - FACILITY_COST, flags: 0 });
  }
}

/** `London, Ontario` or `Houston TX`: the senses of the first part that lie in a sense of the second. */
function addQualified(table: LinkTable, name: string, found: Sense[]): void {
  for (const { 0: gap, index } of matchesOf(GAP, name)) {
    const rest = name.slice(index + gap.length);
    const key = nameKey(rest);
    const outer = table.namesPlace(key) ? table.senses(key, -4).filter(({ flags }) => !(flags & FLAGS.demonym)) : [];
    if (outer.length === 0 && gap.includes(",")) addQualified(table, rest, outer);
    if (!outer.some(({ entry }) => entry.kind === "region" || entry.kind === "country")) continue;
    const isInside = (sense: Sense): boolean => outer.some(({ entry }) => contains(entry, sense.entry));
    addFitting(sensesAsWritten(table, name.slice(0, index)), isInside, -QUALIFIER_GAIN, QUALIFIED, found);
  }
}

function addMisspelt(table: LinkTable, key: string, found: Sense[]): void {
  const keys = keysOneEditFrom(key, ANY_LETTER);
  if (/(.)\1\1/.test(key)) keys.push(squeeze(key, 2));
  for (let at = 0; at < keys.length; at++) {
    if (table.namesPlace(keys[at])) addFitting(table.senses(keys[at], TYPO_COST), knownPlace, TYPO_COST, 0, found);
  }
}

/** Each entry once, under its best odds; likeliest first. */
function distinct(senses: Sense[]): Sense[] {
  senses.sort((a, b) => b.logOdds - a.logOdds);
  return senses.filter((sense, at) => senses.findIndex(({ entry }) => entry === sense.entry) === at);
}

/** The senses of a name that a model found. The costlier readings are tried only for one that it takes for a place. */
export function sensesOf(table: LinkTable, written: string, isLocation: boolean): Sense[] {
  if (written.length > LONGEST_NAME) return [];
  const folded = fold(written);
  const name = (folded[0] === "#" || folded[0] === "@" ? folded.slice(1) : folded).trim();
  const key = nameKey(name);
  const senses = sensesAsWritten(table, name, key);
  let best = Number.NEGATIVE_INFINITY;
  for (let at = 0; at < senses.length; at++) best = Math.max(best, senses[at].logOdds);
  if (best >= SURE) return senses;
  if (best < 0) addRomanised(table, key, senses);
  addVaried(table, name, senses);
  if (isLocation) {
    addQualified(table, name, senses);
    if (senses.length === 0) addFacilities(table, name, senses);
    // Names of three words are mostly streets and buildings.
    if (senses.length === 0 && MISSPELLABLE.test(key) && !/ .+ /.test(name)) addMisspelt(table, key, senses);
  }
  return senses.length > 1 ? distinct(senses) : senses;
}

// Label sets. The page uses this file too, so it imports nothing that runs.
import type { EntityType, Renaming, ScoredSpan } from "./protocol.ts";

const CMCS = "PER LOC ORG QUAN TEMP MISC";

/** Each preset's title, and its types. */
export const PRESETS: Record<string, string> = {
  "Bundled model": "PERSON LOCATION ORGANIZATION PRODUCT WORK",
  "W-NUT 2016 (Sikdar and Gambäck)":
    "person geo-loc company facility product musicartist movie sportsteam tvshow other",
  "CALCS 2018 (Sikdar et al.)": "PER LOC ORG GROUP TITLE PROD EVENT TIME OTHER",
  "Sports (Banerjee et al.)": `${CMCS} SPORTS`,
  "Tourism (Banerjee et al.)": `${CMCS} TEVENT TRANS ARFACT DIST MONEY`,
  "FIRE 2015 (Bagiya et al.)":
    "PERSON ORGANIZATION LOCATION ENTERTAINMENT DAY MATERIALS PLANTS PERIOD LOCOMOTIVE YEAR MONEY COUNT FESTIVAL " +
    "DATE QUANTITY FACILITIES DISEASE ARTIFACT MONTH TIME LIVTHINGS SDAY",
  "NEEL 2016 (Büyüktopaç)": "Person Thing Organization Location Product Event Character",
};

export const MOST_TYPES = 200;

/** Letters that the editor keeps for itself. */
const COMMAND_KEYS = "bnsu";

export const isTypeName = (name: string): boolean => /^[^\s\p{Cc}\p{Cs}]{1,60}$/u.test(name);

/** One type for each name. Of types that are merged, the one that had the name keeps its key. */
export function merged(types: readonly EntityType[]): EntityType[] {
  const keeperOf = (name: string): EntityType | undefined =>
    types.find((type) => type.name === name && type.was === name) ?? types.find((type) => type.name === name);
  return types.filter((type) => type === keeperOf(type.name));
}

/** What keeps a label set from being saved, if anything. */
export function faultOf(types: readonly EntityType[]): [cause: string, remedy: string] | undefined {
  if (types.length === 0) return ["A project needs a type.", "Add one."];
  if (types.length > MOST_TYPES) return [`A project can have up to ${MOST_TYPES} types.`, "Remove some."];
  for (const [at, { name, was }] of types.entries()) {
    if (!name) return [`Type ${at + 1} has no name.`, "Name it or remove it."];
    if (!isTypeName(name)) return [`"${name}" cannot name a type.`, "Use up to 60 characters, without spaces."];
    const twin = types.slice(0, at).find((type) => (was && type.was === was) || type.name === name);
    if (twin && (!was || !twin.was || twin.was === was)) return [`Two types are named ${name}.`, "Rename one."];
  }
  const keyed = merged(types).filter(({ key }) => key);
  for (const { name, key } of keyed) {
    if (!/^[0-9a-z]$/.test(key)) return [`"${key}" cannot be the key of ${name}.`, "Use a digit, or a to z."];
    if (COMMAND_KEYS.includes(key)) {
      return [`${name} cannot have the key ${key}.`, "B, N, S and U are for Back, Next, Skip and Undo."];
    }
    const first = keyed.find((type) => type.key === key)?.name;
    if (first !== name) return [`Two types have the key ${key}: ${first} and ${name}.`, "Give each its own."];
  }
}

/** Gives today's name for a type of the label set at `version`. */
export function renamer(renamings: readonly Renaming[], version: number): (name: string) => string {
  const since = renamings.filter((renaming) => renaming.version > version).map(({ names }) => new Map(names));
  return (name) => since.reduce((last, names) => names.get(last) ?? last, name);
}

export function renamed<Span extends ScoredSpan>(spans: readonly Span[], rename: (name: string) => string): Span[] {
  return spans.map((span) => ({ ...span, label: rename(span.label) }));
}

/** Adds the names that are new, each with the first key that is free. */
export function withTypes(types: readonly EntityType[], names: Iterable<string>): EntityType[] {
  const all = [...types];
  for (const name of names) {
    if (all.some((type) => type.name === name)) continue;
    const taken = COMMAND_KEYS + all.map(({ key }) => key).join("");
    all.push({ name, key: [..."1234567890qwertyiopadfghjklzxcvm"].find((key) => !taken.includes(key)) ?? "" });
  }
  return all;
}

export function presetTypes(title: string): EntityType[] {
  return withTypes([], PRESETS[title].split(" "));
}

/** What corpora call the bundled model's types. */
const SYNONYMS: Record<string, RegExp> = {
  PERSON: /^(person|per|people)$/i,
  LOCATION: /^(location|loc|geo-loc|gpe|place)$/i,
  ORGANIZATION: /^(organi[sz]ation|org|company|corporation)$/i,
  PRODUCT: /^(product|prod)$/i,
  WORK: /^(work|title|creative-work|work_of_art|entertainment)$/i,
};

function nameFor(label: string, names: readonly string[]): string | undefined {
  const synonyms = Object.hasOwn(SYNONYMS, label) ? SYNONYMS[label] : undefined;
  return names.includes(label) ? label : names.find((other) => synonyms?.test(other));
}

/** Those of `names` that the bundled model can suggest. */
export function bundledAmong(names: readonly string[]): string[] {
  return Object.keys(SYNONYMS).flatMap((label) => nameFor(label, names) ?? []);
}

/** The bundled model's entities under the project's names for their types, without those that it has no type for. */
export function inTypes<Span extends ScoredSpan>(found: readonly Span[], names: readonly string[]): Span[] {
  return found.flatMap((span) => {
    const label = nameFor(span.label, names);
    return label === undefined ? [] : [{ ...span, label }];
  });
}

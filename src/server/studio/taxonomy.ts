// Label sets. The page uses this file too, so it imports nothing that runs.
import type { EntityType, ScoredSpan } from "./protocol.ts";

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
export const COMMAND_KEYS = "bnsu";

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

/** A model's entities under the project's names for their types, without those that it has no type for. */
export function inTypes(found: readonly ScoredSpan[], names: readonly string[]): ScoredSpan[] {
  return found.flatMap(({ start, end, label, score }) => {
    const synonyms = Object.hasOwn(SYNONYMS, label) ? SYNONYMS[label] : undefined;
    const name = names.includes(label) ? label : names.find((other) => synonyms?.test(other));
    return name === undefined ? [] : [{ start, end, label: name, score }];
  });
}

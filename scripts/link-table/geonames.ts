// Countries, regions, districts, towns and continents, from GeoNames.
import { kilometresBetween, type Point } from "../../src/link/geography.ts";
import { nameKey } from "../../src/link/key.ts";
import type { Draft, Item } from "./draft.ts";
import { lexicon, lexiconText, localisRows, packageJson, split } from "./sources.ts";

interface Town {
  geonameid: number;
  name: string;
  latitude: number;
  longitude: number;
  countrycode: string;
  population: number;
  admin1code: string;
  alternatenames: string[];
}

interface Continent {
  geonameId: number;
  asciiName: string;
  lat: string;
  lng: string;
  alternateNames: { name: string; lang?: string }[];
}

/** A town of this many people is as likely as a namesake that the table lacks. */
const EVEN_POPULATION = 600;
/** What a seat of government counts as when GeoNames gives it no population. */
const LEAST_POPULATION = 400;
/** In log-odds: posts in our languages name the places of these countries more often, for their size. */
const COUNTRY_GAINS: [gain: number, codes: string][] = [
  [1.5, "US"],
  [1.2, "GB CA AU NZ IE"],
  [0.4, "ES MX IN"],
];
/** People name a district less often than a town of its size, and a country more often. A region's towns hold only some of its people. */
const KIND_GAINS = { country: 1, region: 0.5, district: -1.5 };
const ALTERNATE_COST = 3;
/** A town's other name that is unlike its own is mostly a forgotten one (Terminus, for Atlanta), however large the town. */
const NICKNAME_LOG_ODDS = 0.5;
/** A name in another script is a translation, where one in Latin letters may be a long-forgotten name. */
const TRANSLATION_COST = 1;
/** Smaller towns keep only their own name and a few others in Latin and Indian letters. */
const LARGE_TOWN = 250_000;
const MIDDLING_TOWN = 15_000;

const LATIN = /^[\p{Script=Latin}\p{M}\P{L}]+$/u;
const INDIAN = /[\p{Script=Devanagari}\p{Script=Bengali}]/u;

function fameOf(population: number, country: string): number {
  const [gain] = COUNTRY_GAINS.find(([, codes]) => codes.includes(country)) ?? [0];
  return Math.log(Math.max(population, LEAST_POPULATION) / EVEN_POPULATION) + gain;
}

/** Machine transcriptions are in lower case, and airport codes in capitals: neither is how posts name a place. */
function addAlternates(
  draft: Draft,
  item: Item,
  names: string[],
  population: number,
  latinCost = ALTERNATE_COST,
): void {
  const own = nameKey(item.name);
  let spare = population >= MIDDLING_TOWN ? Number.POSITIVE_INFINITY : 1;
  for (const name of names) {
    if (name.length > 40 || nameKey(name) === own) continue;
    if (!LATIN.test(name)) {
      if (INDIAN.test(name) || population >= LARGE_TOWN) draft.name(item, name, TRANSLATION_COST);
    } else if (/^\p{Lu}.*\p{Ll}/u.test(name) && name.length > 3 && spare-- > 0) {
      // A long name is hardly another thing's, and a short one often.
      const cost = latinCost + (name.length <= 5 ? 2 : 0);
      const isRespelling = item.kind !== "town" || nameKey(name).slice(1).includes(own.slice(1, 3));
      draft.name(item, name, isRespelling ? cost : Math.max(cost, item.fame - NICKNAME_LOG_ODDS));
    }
  }
}

/** The middle of the land that the towns cover: the mean of their half-degree cells, or the town nearest to it. */
function middleOf(towns: Point[]): Point {
  const cells = new Map(towns.map((town) => [`${Math.round(2 * town.lat)} ${Math.round(2 * town.lon)}`, town]));
  const points = cells.size > 8 ? [...cells.values()] : towns;
  const mean = (measure: (point: Point) => number): number =>
    points.reduce((sum, point) => sum + measure(point), 0) / points.length;
  // Longitudes are averaged as directions, for lands on both sides of the date line.
  const radians = ({ lon }: Point): number => (lon * Math.PI) / 180;
  const direction = Math.atan2(
    mean((point) => Math.sin(radians(point))),
    mean((point) => Math.cos(radians(point))),
  );
  const middle = { lat: +mean(({ lat }) => lat).toFixed(2), lon: +((direction * 180) / Math.PI).toFixed(2) };
  const nearest = towns.reduce((a, b) => (kilometresBetween(middle, b) < kilometresBetween(middle, a) ? b : a));
  return kilometresBetween(middle, nearest) > 250 ? nearest : middle;
}

const positionOf = (town: Town): Point => ({ lat: town.latitude, lon: town.longitude });
const populationOf = (towns: Town[]): number => towns.reduce((sum, { population }) => sum + population, 0);

function groupBy(towns: Town[], keysOf: (town: Town) => string[]): Map<string, Town[]> {
  const groups = new Map<string, Town[]>();
  for (const town of towns) for (const key of keysOf(town)) if (!groups.get(key)?.push(town)) groups.set(key, [town]);
  return groups;
}

export function addGeoNames(draft: Draft): void {
  const allTowns = Object.values(packageJson<Record<string, Town>>("geonamescache/data/cities500.json"));
  const subdivisions = localisRows("subdivisions");
  const divisionsOfTown = new Map(localisRows("cities").map(([, id, divisions]) => [Number(id), split(divisions)]));
  // By GeoNames code: US, US.TX or US.TX.201.
  const members = groupBy(allTowns, ({ geonameid, countrycode, admin1code }) => [
    countrycode,
    `${countrycode}.${admin1code}`,
    ...(divisionsOfTown.get(geonameid) ?? [])
      .map((row) => subdivisions[Number(row) - 1][2])
      .filter((code) => code.split(".").length === 3),
  ]);
  const divisions = new Map<string, Item>();

  function addDivision(kind: keyof typeof KIND_GAINS, code: string, id: string, name: string, people = 0): Item | null {
    const towns = members.get(code);
    const [country, region] = code.split(".");
    if (!towns) return null;
    const population = people || populationOf(towns);
    const item = draft.add({
      kind,
      name,
      id: Number(id),
      code,
      population,
      fame: Math.max(fameOf(population, country) + KIND_GAINS[kind], kind === "country" ? 8 : 0.7),
      position: middleOf(towns.map(positionOf)),
      parent: divisions.get(`${country}.${region}`) ?? divisions.get(country),
    });
    divisions.set(code, item);
    draft.name(item, name);
    return item;
  }

  const translations: Record<string, Record<string, string>> = JSON.parse(
    lexiconText("geonames/country_translations.json"),
  );
  const countryAliases = new Map(localisRows("countries").map((row) => [row[1], [row[0], row[4], ...split(row[6])]]));
  for (const { ISO, Country, Population, geonameid } of lexicon("geonames/countryInfo.tsv")) {
    const item = addDivision("country", ISO, geonameid, Country.trim(), Number(Population));
    const names = [...Object.values(translations[geonameid] ?? {}), ...(countryAliases.get(ISO) ?? [])];
    if (item) addAlternates(draft, item, names, LARGE_TOWN, ALTERNATE_COST + 3);
  }

  const aliases = new Map(subdivisions.map((row) => [row[2], [row[0], ...split(row[5])]]));
  const generic =
    /^(?:State|Province|Region|Department) of | (?:State|Province|Region|Department|District|Division|Governorate|Prefecture|Oblast|County|Parish|Municipality)$/;
  function addOtherNames(item: Item, code: string, cost: number): void {
    draft.name(item, item.name.replace(generic, ""), cost);
    addAlternates(draft, item, aliases.get(code) ?? [], item.kind === "region" ? LARGE_TOWN : 0);
  }
  for (const { region_code: code, name, geoname_id: id } of lexicon("geonames/regionInfo.tsv")) {
    const item = addDivision("region", code, id, name);
    if (item) addOtherNames(item, code, 0);
  }
  for (const [name, , code, id, , , level] of subdivisions) {
    // Where a district is named after its seat, the town stands for both.
    const isTown = members.get(code)?.some((town) => nameKey(town.name) === nameKey(name));
    const item = level === "2" && id && !isTown && addDivision("district", code, id, name);
    if (item) addOtherNames(item, code, 0.7);
  }

  for (const town of Object.values(packageJson<Record<string, Town>>("geonamescache/data/cities1000.json"))) {
    const { geonameid: id, name, population, countrycode, admin1code, alternatenames } = town;
    const parent = divisions.get(`${countrycode}.${admin1code}`) ?? divisions.get(countrycode);
    // A town that has names in many languages is better known than its size suggests.
    const fame = fameOf(population, countrycode) + 0.5 * Math.log1p(alternatenames.length / 4) - 0.5;
    const item = draft.add({ kind: "town", name, id, population, fame, position: positionOf(town), parent });
    draft.name(item, name);
    addAlternates(draft, item, alternatenames, population);
  }

  for (const continent of Object.values(packageJson<Record<string, Continent>>("geonamescache/data/continents.json"))) {
    const { geonameId: id, asciiName: name, lat, lng, alternateNames } = continent;
    const item = draft.add({ kind: "area", name, id, fame: 12, position: { lat: Number(lat), lon: Number(lng) } });
    const names = alternateNames.filter(({ lang = "" }) => lang.length === 2).map((alternate) => alternate.name);
    draft.name(item, name);
    addAlternates(draft, item, names, LARGE_TOWN, ALTERNATE_COST + 3);
  }
}

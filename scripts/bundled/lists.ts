// The lists of names that the compact models know. Those named after a label are model-written, and are also swapped
// into posts; the others are public, larger and less exact.
import { LABELS, writtenNames } from "../model-written.ts";
import { linesOf } from "../post-sources.ts";

const INDIC = /^[\p{Script=Devanagari}\p{Script=Bengali} ]+$/u;

const rowsOf = (path: string): string[][] =>
  linesOf(`lexicons/${path}`)
    .slice(1)
    .map((line) => line.split("\t"));
const column = (path: string, ...columns: number[]): string[] =>
  rowsOf(path).flatMap((row) => columns.flatMap((at) => row[at]?.split("|") ?? []));
/** Each of these lists starts with its oldest Wikidata entries, which are the best known. */
const oldest = (list: string, count = Number.POSITIVE_INFINITY): string[] =>
  linesOf(`lexicons/wikidata/${list}.txt`).slice(0, count);

function places(): string[] {
  const towns = linesOf("lexicons/geonames/cities15000.txt").flatMap((line) => {
    const [, name, , others] = line.split("\t");
    return [name, ...others.split(",").filter((other) => INDIC.test(other))];
  });
  const translations = JSON.parse(linesOf("lexicons/geonames/country_translations.json").join("") || "{}");
  const countries = Object.values<Record<string, string>>(translations).flatMap(({ en, es, hi, bn }) => [
    en,
    es,
    hi,
    bn,
  ]);
  return [
    ...towns,
    ...countries,
    ...column("geonames/countryInfo.tsv", 4),
    ...column("geonames/regionInfo.tsv", 1),
    ...oldest("cities", 8000),
  ];
}

export function writtenLists(): Record<string, string[]> {
  const names = writtenNames();
  const spellingsOf = (label: string): string[] =>
    names.flatMap((name) => (name.label === label ? name.spellings : []));
  return Object.fromEntries(LABELS.map((label) => [label, [...new Set(spellingsOf(label))]]));
}

export function publicLists(): Record<string, string[]> {
  const wikidata = [...rowsOf("names/wikidata-2026.tsv"), ...rowsOf("names/wikidata-2021.tsv")];
  const hindi = new Map(rowsOf("names/wikidata-hindi.tsv").map(([id, , name]) => [id, name]));
  const ofClass = (classes: RegExp): string[] =>
    wikidata.filter((row) => classes.test(row[2])).flatMap(([id, name]) => [name, hindi.get(id) ?? ""]);
  const lists = {
    people: [
      ...oldest("persons", 30_000),
      ...column("names/us-films.tsv", 3),
      ...ofClass(/^human$|^famous-|laureates|presidents|ministers|fictional/),
    ],
    musicians: oldest("music_artists", 35_000),
    places: places(),
    buildings: [...oldest("buildings", 8000), ...ofClass(/stadiums|buildings|castles|bridges|museums|landmarks/)],
    companies: [
      ...oldest("companynames", 20_000),
      ...column("names/brands-nsi.tsv", 1, 2),
      ...ofClass(/websites|compan|business|chains|airlines|networking|communities|newspapers|channels/),
    ],
    teams: [
      ...oldest("sportsteams"),
      ...column("names/football-clubs.tsv", 0, 1),
      ...ofClass(/clubs|franchises|teams/),
    ],
    products: [
      ...column("names/tech-brands.tsv", 0, 1),
      ...rowsOf("names/us-cars.tsv").flatMap(([make, model]) => [`${make} ${model}`, model]),
      ...column("names/android-devices.tsv", 1).filter((name) =>
        /^(?:Galaxy|Redmi|Pixel|Moto|Nokia|Xperia|OnePlus|realme|POCO)/i.test(name),
      ),
      ...ofClass(/video.game|-apps|crisps|candy|-brands|operating|programming|-models|board-games|aircraft/),
    ],
    films: [
      ...oldest("movies", 30_000),
      ...oldest("tvshows"),
      ...column("names/us-films.tsv", 0),
      ...ofClass(/film|tv-shows|television series/),
    ],
    titles: ofClass(/album|book|literary|podcasts|plays|musicals|novels|song|single/),
  };
  const cleaned = (names: string[]): string[] => [
    ...new Set(names.filter(Boolean).map((name) => name.replace(/ \(.*/, "").trim())),
  ];
  return Object.fromEntries(Object.entries(lists).map(([title, names]) => [title, cleaned(names)]));
}

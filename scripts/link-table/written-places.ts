// Model-written aliases of GeoNames' places, and the areas and landmarks that our extract of GeoNames lacks.
import { FLAGS, isPlace, type Kind } from "../../src/link/table.ts";
import { writtenNames } from "../model-written.ts";
import { byStanding, type Draft, type Item } from "./draft.ts";
import { aliasLines } from "./sources.ts";

/** A place for which someone thought of aliases is at least this well known. */
const LEAST_FAME = 5;
const COUNTRY_OF_TOPIC: Record<string, string | undefined> = { india: "IN", bangladesh: "BD" };

const countryOf = (item: Item): Item => (item.parent ? countryOf(item.parent) : item);

/** `Calgary, CA`, `Moore, US.OK` or `NZ`. */
function placeNamed(draft: Draft, target: string, kinds: Kind[]): Item {
  const [name, code] = target.split(", ");
  const found = code
    ? draft
        .named(name)
        .map(({ item }) => item)
        .find((item) => kinds.includes(item.kind) && [item.parent?.code, countryOf(item).code].includes(code))
    : draft.items.find((item) => item.code === name);
  if (!found) throw new Error(`"${target}" is no ${kinds.join(" or ")} of the table.`);
  return found;
}

/** A written alias means its place before any namesake, however large. One in capitals is also a hashtag's code. */
function addAliases(draft: Draft, item: Item, aliases: string[], flags = 0): void {
  for (const alias of aliases) {
    const isCode = /^[A-Z]{2,4}$/.test(alias);
    const rival = draft.named(alias).find((naming) => naming.item !== item && !naming.isWritten && !flags);
    const logOdds = Math.max(item.fame, LEAST_FAME, rival ? rival.logOdds + 1.5 : 0);
    draft.name(item, alias, item.fame - logOdds, { flags: flags | (isCode ? FLAGS.code : 0), isWritten: true });
  }
}

function addLocalities(draft: Draft, file: string, kind: Kind, fame: number): void {
  for (const [where, name, ...aliases] of aliasLines(file)) {
    const [, lat, lon, within] = /^(-?[\d.]+),(-?[\d.]+)(?: (.+))?$/.exec(where) ?? [];
    const town = lat ? undefined : placeNamed(draft, where, ["town"]);
    const parent = town?.parent ?? (within ? placeNamed(draft, within, ["region"]) : undefined);
    const position = town?.position ?? { lat: Number(lat), lon: Number(lon) };
    addAliases(draft, draft.add({ kind, name, id: 0, fame, position, parent }), [name, ...aliases]);
  }
}

export function addWrittenPlaces(draft: Draft): void {
  const files: [string, Kind[]][] = [
    ["countries.txt", ["country"]],
    ["regions.txt", ["region"]],
    ["towns.txt", ["town"]],
  ];
  for (const [file, kinds] of files) {
    for (const [target, ...aliases] of aliasLines(file)) addAliases(draft, placeNamed(draft, target, kinds), aliases);
  }
  addLocalities(draft, "areas.txt", "area", 7);
  addLocalities(draft, "landmarks.txt", "landmark", 6);

  for (const { label, topic, spellings } of writtenNames()) {
    if (label !== "LOCATION") continue;
    const country = COUNTRY_OF_TOPIC[topic];
    const fits = (item: Item, isWritten: boolean): boolean => {
      if (topic === "countries") return item.kind === "country" || item.parent?.code === "GB";
      if (topic === "world-cities") return item.kind !== "region" && item.kind !== "country";
      if (country) return (countryOf(item).code ?? country) === country && item.position !== undefined;
      return isWritten || (topic === "regions" && ["region", "area"].includes(item.kind) && item.fame >= LEAST_FAME);
    };
    const known = spellings
      .flatMap((spelling) => draft.named(spelling).sort(byStanding))
      .find(({ item, isWritten }) => isPlace(item) && fits(item, isWritten));
    const item = known?.item ?? draft.add({ kind: "landmark", name: spellings[0], id: 0, fame: 4 });
    // These lists do not say which of two namesakes is meant, so a name that the place has keeps its odds.
    for (const spelling of spellings) {
      const own = draft.named(spelling).find((naming) => naming.item === item);
      if (!own?.isWritten) draft.name(item, spelling, Math.min(0, item.fame - 4), { isWritten: true });
    }
  }

  for (const [target, ...demonyms] of aliasLines("demonyms.txt")) {
    const item = placeNamed(draft, target, ["region", "town"]);
    const plurals = demonyms.filter((word) => /[^hs]$/.test(word) && !/ese$/.test(word)).map((word) => `${word}s`);
    addAliases(draft, item, [...demonyms, ...plurals], FLAGS.demonym);
  }
}

// Reads the `near` option.

import { MixtagError } from "../core/errors.ts";
import { kilometresBetween, type Point } from "./geography.ts";
import { sensesOf } from "./senses.ts";
import { Entry, type LinkTable } from "./table.ts";

const REMEDY = 'Give a place such as "Calgary" or "London, Ontario", a country code, a GeoNames id, or "LAT,LON".';
/** A name must be this many times likelier to mean one place than another that is far from it. */
const CLEAR_LEAD = 4;

function describe({ link: { name, region, country, id } }: Entry): string {
  return `${[name, region, country].filter(Boolean).join(", ")} (${id})`;
}

function placeAt(table: LinkTable, lat: number, lon: number): Entry {
  if (Math.abs(lat) > 90 || Math.abs(lon) > 180) {
    throw new MixtagError("usage", `There is no point at ${lat},${lon}.`, "Give the latitude first.");
  }
  const { link, parent } = table.townNearest({ lat, lon });
  return new Entry("landmark", { lat, lon }, parent, link);
}

function placeMeantBy(table: LinkTable, hint: string): Entry {
  const point = /^([+-]?\d+(?:\.\d+)?)\s*[, ]\s*([+-]?\d+(?:\.\d+)?)$/.exec(hint);
  if (point) return placeAt(table, Number(point[1]), Number(point[2]));
  const coded = table.find(hint.length === 2 ? hint.toUpperCase() : hint);
  if (coded?.position) return coded;

  const [best, ...others] = sensesOf(table, hint.length <= 3 ? hint.toUpperCase() : hint, true)
    .filter(({ entry }) => entry.position)
    .sort((a, b) => b.logOdds - a.logOdds);
  if (!best) throw new MixtagError("usage", `The place "${hint}" of near is not known.`, REMEDY);
  const rival = others.find(
    ({ entry }) => kilometresBetween(entry.position as Point, best.entry.position as Point) > 200,
  );
  if (rival && best.logOdds - rival.logOdds < Math.log(CLEAR_LEAD)) {
    const cause = `The place "${hint}" of near may be ${describe(best.entry)} or ${describe(rival.entry)}.`;
    throw new MixtagError("usage", cause, "Add its region or country after a comma, or give its id.");
  }
  return best.entry;
}

/** Several hints are divided by semicolons. */
export function placesMeantBy(table: LinkTable, near: string): Entry[] {
  return near.split(";").map((hint) => placeMeantBy(table, hint.trim()));
}

import { spellingsOf } from "./tables.ts";
import type { Report } from "./types.ts";

/** A point for each thing with a position. Its properties are flat, since GIS programs show them as a table. */
export function geoJsonOf({ things }: Report): object {
  const features = things.flatMap((thing) => {
    const { lat, lon, timeline: _, breakdown: __, examples: ___, ...own } = thing;
    if (lat === undefined) return [];
    const properties = { ...own, spellings: spellingsOf(thing) };
    return { type: "Feature", id: own.id, geometry: { type: "Point", coordinates: [lon, lat] }, properties };
  });
  return { type: "FeatureCollection", features };
}

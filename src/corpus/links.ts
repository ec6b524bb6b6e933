// Entities' links as files hold them.
import type { Link } from "../core/document.ts";
import { isObject } from "./json-text.ts";

export const LINK_FIELDS = ["id", "name", "lat", "lon", "country", "region"] as const;
/** In a table they follow an entity's own columns. */
export const LINK_COLUMNS = LINK_FIELDS.map((field) => `link_${field}`);

/** The link in a record's `link`, or in a row's cells by field. Other tools' links, of other shapes, are none. */
export function parseLink(value: unknown): Link | undefined {
  if (!isObject(value) || !value.id || !value.name) return undefined;
  const link: Link = { id: `${value.id}`, name: `${value.name}` };
  // A spreadsheet may have saved a decimal comma.
  const [lat, lon] = [value.lat, value.lon].map((degrees) => Number.parseFloat(`${degrees}`.replace(",", ".")));
  if (Number.isFinite(lat + lon)) Object.assign(link, { lat, lon });
  for (const field of ["country", "region"] as const) if (value[field]) link[field] = `${value[field]}`;
  return link;
}

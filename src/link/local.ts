// Streets, buildings and villages that the table lacks. Each gets an id of its own, and the position of its town.

import type { Entity, Link, Span } from "../core/document.ts";
import type { Mention } from "./context.ts";
import { typeOfLabel } from "./labels.ts";
import { idOfName } from "./table.ts";

/** What stands between a place and the town that it lies in: `Pollock St, New Bern`, `the old mill near Banff`. */
const LIES_IN = /^(?: ?,| (?:area |village )?(?:in|near|at|outside|en)) #?$/i;
const LONGEST_JOINT = 18;
/** With a `total` up to this, a name is hardly one of the table's. */
const UNKNOWN_TOTAL = 1.5;
/** After the town, one of these may go on with a list. */
const LISTING = /^ ?(?:,|and |& |&amp; |or |y )/i;

const inTitleCase = (name: string): string =>
  name.toLowerCase().replace(/(?<=^|[\s-])\p{Ll}/gu, (letter) => letter.toUpperCase());

export function linkInTown(written: string, town: Link): Link {
  const name = inTitleCase(written);
  return { ...town, id: idOfName(`${name}, ${town.name}`), name };
}

/** The mention's entity, if it is an unknown place that the text puts in `town`. */
export function localBefore(text: string, { entity, reading, start, end }: Mention, town: Span): Entity | undefined {
  if (town.start - end > LONGEST_JOINT) return undefined;
  if (!entity || reading.total > UNKNOWN_TOTAL || typeOfLabel(entity.label) !== "LOCATION") return undefined;
  const joint = text.slice(end, town.start);
  const isListed =
    joint.includes(",") && text.startsWith(", ", start - 2) && LISTING.test(text.slice(town.end, town.end + 8));
  return LIES_IN.test(joint) && !isListed ? entity : undefined;
}

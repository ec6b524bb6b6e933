// Reads the files of --gazetteer and --ignore: a name on each line, and optionally its label in a second column.
// Under headings, a gazetteer may also give each name an id, aliases and a position.
import { basename } from "node:path";
import { MixtagError } from "../../core/errors.ts";
import { parseWith } from "../../core/options.ts";
import { twinsIn } from "../../evaluate/type-names.ts";
import { ANY_LABEL } from "../../rules/name-list.ts";
import {
  type ListedName,
  type ListOptions,
  type Lists,
  listedThing,
  listOptions,
  namesOnly,
} from "../../rules/options.ts";
import { type Row, readNameRows, refuse } from "./name-rows.ts";

const NAME_HEADING = /^(?:names?|text|entity|phrase|term|pattern)$/i;
const LABEL_HEADING = /^(?:(?:entity[ _]?)?(?:label|type)|tag|category|class|kind)$/i;
const USUAL_LABEL = /^(?:person|location|place|organi[sz]ation|company|brand|product|work)$/i;
const DETAIL_HEADINGS = Object.entries({
  id: /^id$/i,
  aliases: /^(?:alias(?:es)?|synonyms?)(?:[ _]?\d+)?$/i,
  lat: /^lat(?:itude)?$/i,
  lon: /^(?:lon(?:g|gitude)?|lng)$/i,
  country: /^country(?:[ _]code)?$/i,
});
const LABEL = /^\p{L}[\p{L}\p{M}\p{N}_ ./-]{0,63}$/u;

/** The first row of names, and the columns of names and labels (-1 for none). */
function layoutOf(rows: Row[]): { first: number; nameAt: number; labelAt: number } {
  for (const [index, { cells }] of rows.slice(0, 10).entries()) {
    const nameAt = cells.findIndex((cell) => NAME_HEADING.test(cell));
    const labelAt = cells.findIndex((cell) => LABEL_HEADING.test(cell));
    // Both headings may have a title above them; one alone counts only in the first row.
    if (nameAt >= 0 && labelAt >= 0) return { first: index + 1, nameAt, labelAt };
    if (index > 0) continue;
    if (nameAt >= 0) return { first: 1, nameAt, labelAt: -1 };
    if (labelAt >= 0 && cells.length === 2) return { first: 1, nameAt: 1 - labelAt, labelAt };
  }
  return { first: 0, nameAt: 0, labelAt: 1 };
}

/**
 * Whether a second column with no heading may hold something else than labels: the first looks more like them, or it
 * has a heading that we do not know, or its values are mostly different names, as in `Zorb,Spain`.
 */
function isUnclear(rows: Row[]): boolean {
  const sample = rows.slice(0, 1000);
  const [left, right] = [0, 1].map((at) => [...new Set(sample.map(({ cells }) => cells[at]).filter(Boolean))]);
  const capitals = (cell: string): boolean => /^[A-Z_]+$/.test(cell);
  const isName = (cell: string): boolean => /^\p{Lu}.*\p{Ll}/u.test(cell) && !USUAL_LABEL.test(cell);
  if (right.length < 2) return false;
  const isSwapped = left.length <= right.length && left.every(capitals) && !right.every(capitals);
  return (
    isSwapped ||
    (!capitals(right[0]) &&
      right.slice(1).every(capitals) &&
      sample.filter(({ cells }) => cells[1] === right[0]).length === 1 &&
      sample.length > 2) ||
    right.filter(isName).length >= right.length / 2
  );
}

function degreesIn(cell: string, file: string, line: number): number {
  const degrees = Number(cell.normalize("NFKC").replace("\u2212", "-").replace(",", ".").replace(/°$/, ""));
  if (!Number.isNaN(degrees)) return degrees;
  const remedy = "Write degrees as a number, such as -114.02, or leave both lat and lon empty.";
  throw new MixtagError("input", `"${cell.slice(0, 80)}" is not a latitude or longitude.`, remedy, { file, line });
}

/** A row's name, with any id, aliases and position. `details` says which of those each column holds. */
function listedName(name: string, { cells, line }: Row, details: (string | undefined)[], file: string): ListedName {
  const valuesOf = (detail: string): string[] => cells.filter((cell, at) => cell && details[at] === detail);
  const [[id], [country]] = [valuesOf("id"), valuesOf("country")];
  const [lat, lon] = ["lat", "lon"].map((axis) => valuesOf(axis).map((cell) => degreesIn(cell, file, line))[0]);
  const aliases = valuesOf("aliases").flatMap((cell) => cell.split(/[|;]/.test(cell) ? /\s*[|;]\s*/ : /\s*,\s*/));
  if (!id && aliases.length === 0 && lat === undefined && lon === undefined) return name;
  const given = Object.entries({ name, id, aliases: aliases.filter(Boolean), lat, lon, country });
  return parseWith(listedThing, Object.fromEntries(given.filter(([, value]) => value !== undefined)), { file, line });
}

/** `location` beside `LOCATION` is a slip, which would make two types of one. */
function refuseTwins(rows: Row[], labelAt: number, file: string): void {
  const [first, second] = twinsIn(rows.flatMap(({ cells }) => cells[labelAt] || [])) ?? [];
  if (second === undefined) return;
  const line = rows.find(({ cells }) => cells[labelAt] === second)?.line;
  throw new MixtagError("input", `The label "${second}" is also typed "${first}".`, "Type it one way.", { file, line });
}

/** A file without labels gives its names `fallback`, which is by default the file's own name: PRODUCT in product.txt. */
async function readNames(file: string, fallback?: string): Promise<{ name: ListedName; label: string }[]> {
  const all = await readNameRows(file);
  const { first, nameAt, labelAt } = layoutOf(all);
  const rows = all.slice(first);

  if (rows.length === 0 && fallback === undefined) refuse(file, undefined, "There are no names here.");
  const headings = all[first - 1]?.cells ?? [];
  const details = headings.map((cell) => DETAIL_HEADINGS.find(([, pattern]) => pattern.test(cell))?.[0]);
  const hasOthers =
    labelAt < 0 &&
    fallback === undefined &&
    headings.filter((cell, at) => cell && (!details[at] || details[at] === "country")).length > 1;
  if (hasOthers || (first === 0 && isUnclear(rows))) {
    const remedy = 'Head the columns "name" and "label", or keep only the names, in a file named after their label.';
    throw new MixtagError("input", "It is unclear which column holds the labels, if any does.", remedy, { file });
  }

  const hasLabels = rows.some(({ cells }) => cells[labelAt]);
  const unlabelled =
    fallback ??
    basename(file)
      .replace(/(?<=.)\..*$/, "")
      .toUpperCase();
  refuseTwins(rows, labelAt, file);
  return rows.map((row) => {
    const { cells, line } = row;
    const [name, label] = [cells[nameAt], cells[labelAt]];
    if (!name) refuse(file, line, "This row has no name.");
    if (first === 0 && cells.slice(2).some(Boolean))
      refuse(file, line, "This row has more than two columns and no heading.");
    if (label && !LABEL.test(label)) refuse(file, line, `"${label.slice(0, 80)}" is not a label.`);
    if (!label && hasLabels && fallback === undefined) refuse(file, line, `"${name.slice(0, 80)}" has no label.`);
    return { name: details.some(Boolean) ? listedName(name, row, details, file) : name, label: label || unlabelled };
  });
}

async function readNamesByLabel(files: string[], fallback?: string): Promise<Record<string, ListedName[]>> {
  const lists = new Map<string, ListedName[]>();
  for (const file of files) {
    for (const { name, label } of await readNames(file, fallback)) {
      if (!lists.get(label)?.push(name)) lists.set(label, [name]);
    }
  }
  return Object.fromEntries(lists);
}

export async function readLists(options: ListOptions): Promise<Lists> {
  const several = (paths?: string | string[]): unknown => (typeof paths === "string" ? [paths] : paths);
  const { gazetteer, ignore, fuzzy } = parseWith(listOptions, {
    ...options,
    gazetteer: several(options.gazetteer),
    ignore: several(options.ignore),
  });
  if (fuzzy && !gazetteer && !ignore) {
    throw new MixtagError("usage", "--fuzzy has no list to work on.", "Add --gazetteer or --ignore.");
  }
  return {
    gazetteer: gazetteer && (await readNamesByLabel(gazetteer)),
    ignore: ignore && namesOnly(await readNamesByLabel(ignore, ANY_LABEL)),
    fuzzy,
  };
}

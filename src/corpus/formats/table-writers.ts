// Tables that a spreadsheet opens safely: CSV, TSV and xlsx.
import type { Document } from "../../core/document.ts";
import { MixtagError } from "../../core/errors.ts";
import { besideFields, setField } from "../fields.ts";
import { type JsonObject, stringifyJson } from "../json-text.ts";
import { LIMITS } from "../limits.ts";
import { LINK_COLUMNS, LINK_FIELDS } from "../links.ts";
import { quote } from "../problems.ts";
import { formatRow, needsGuard } from "../rows.ts";
import { tokenTable } from "../tagged.ts";
import { inUnit } from "../units.ts";
import { type Cell, writeWorkbook } from "../workbook.ts";
import type { Writer, WriterFactory } from "../writer.ts";

/** The columns that follow a post's own in a table with a row for each entity. */
export const ENTITY_COLUMNS = ["entity", "label", "start", "end", "score"];

function cellOf(value: unknown): Cell {
  if (value === null) return undefined;
  return typeof value === "object" || typeof value === "bigint" ? stringifyJson(value) : (value as Cell);
}

/** Writes a table in the format that has this extension. `rowsOf` gives a post's rows, and `lastRows` any after all. */
export function tableWriter(
  extension: string,
  header: string[],
  rowsOf: (post: Document) => Cell[][],
  lastRows: () => Cell[][] = () => [],
): Writer {
  const held: Cell[][] = [header];
  const format = (rows: Cell[][]): string => {
    if (extension !== "xlsx") return rows.map((cells) => formatRow(cells, extension === "tsv" ? "\t" : ",")).join("");
    for (const cells of rows) held.push(cells);
    return "";
  };
  const write = (post: Document): string => format(rowsOf(post));
  if (extension !== "xlsx") return { start: format([header]), write, end: () => format(lastRows()) };
  return { write, end: () => writeWorkbook([{ name: "Entities", rows: held.concat(lastRows()) }]) };
}

/** A row for each entity, under the post's number, fields and text; for unlabelled posts, a row for each post. */
export const writeEntityTable: WriterFactory = (options, report, sample) => {
  const { to = "csv", offsets, allPosts = true } = options;
  const { linked = sample.some(({ entities }) => entities?.some(({ link }) => link)) } = options;
  const entityColumns = linked ? [...ENTITY_COLUMNS, ...LINK_COLUMNS] : ENTITY_COLUMNS;
  const labelled = sample[0]?.entities !== undefined || sample.length === 0;
  // No field has one of these values, so a field of the same name is always renamed.
  const ours = Object.fromEntries(
    (labelled ? ["post", "text", ...entityColumns] : ["text"]).map((name) => [name, Symbol()]),
  );
  const known: JsonObject = {};
  for (const { fields } of sample) for (const name in fields) setField(known, name, true);
  const columns = Object.keys(besideFields(known, ours)).filter((name) => !Object.hasOwn(ours, name));
  let count = 0;

  function rowsOf({ text, entities = [], fields: given, source }: Document): Cell[][] {
    count++;
    if (labelled && entities.length === 0 && !allPosts) {
      report.tally("Posts with no entities, left out unless you give --all-posts", source);
      return [];
    }
    if (text.length > LIMITS.cell && (labelled || to === "xlsx")) {
      const cause = `This post has ${text.length} characters, and a spreadsheet's cell holds ${LIMITS.cell}.`;
      throw new MixtagError("limit", cause, "Write jsonl, cut the post up, or give --skip-invalid.", source);
    }
    for (const name in given) {
      if (!Object.hasOwn(known, name))
        report.tally(`Posts whose ${quote(name)} came too late for a column (-o FILE keeps it)`, source);
    }
    const fields = besideFields(given, ours);
    const own = [...columns.map((name) => (Object.hasOwn(fields, name) ? cellOf(fields[name]) : undefined)), text];
    if (!labelled) return [own];
    if (entities.length === 0) return [[count, ...own, ...entityColumns.map(() => undefined)]];
    // Offsets index the cell as another program reads it, with the apostrophe that guards it.
    const shift = Number(to !== "xlsx" && needsGuard(text));
    return inUnit(text, entities, offsets).map(({ text: name, label, start, end, score, link }) => {
      if (link && !linked) report.tally("Links that came too late for columns (jsonl keeps them)", source);
      const linkCells = linked ? LINK_FIELDS.map((field) => link?.[field]) : [];
      return [count, ...own, name, label, start + shift, end + shift, score, ...linkCells];
    });
  }

  return tableWriter(to, labelled ? ["post", ...columns, "text", ...entityColumns] : [...columns, "text"], rowsOf);
};

export const writeTokenTable: WriterFactory = (options, report, sample) => {
  const names = [...new Set(sample.flatMap(({ columns = {} }) => Object.keys(columns)))];
  let count = 0;
  return tableWriter("csv", ["post", "token", ...names, "tag"], (post) => {
    const { words, tags, origins } = tokenTable(post, options, report);
    count++;
    return words.map((word, at) => [
      count,
      word,
      ...names.map((name) => post.columns?.[name]?.[origins[at]]),
      tags?.[at],
    ]);
  });
};

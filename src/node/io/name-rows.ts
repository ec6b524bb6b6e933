// The rows of a file of names: lines of text, a CSV file or a workbook. name-files.ts says what their cells mean.
import { MixtagError } from "../../core/errors.ts";
import { quote } from "../../corpus/problems.ts";
import { RowSplitter } from "../../corpus/rows.ts";
import { readText } from "./resources.ts";
import { openSource } from "./streams.ts";

const BULLET = /^\s*(?:[-*•–]|\d{1,4}[.)])\s+/;

export interface Row {
  cells: string[];
  line: number;
}

export function refuse(file: string, line: number | undefined, cause: string): never {
  const remedy = "Give a text, CSV or xlsx file with one name on each line and, after a tab or a comma, its label.";
  throw new MixtagError("input", cause, remedy, { file, line });
}

/** Names hold commas (`Paris, Texas`), so a comma divides only in a CSV file, or where every line ends in a label. */
function delimiterOf(lines: string[], file: string): string | undefined {
  const csv = /\.csv(?:\.gz)?$/i.test(file);
  if (!csv && lines.some((line) => line.trim().includes("\t"))) return "\t";
  const sample = lines.slice(0, 100).filter((line) => line.trim());
  const count = (mark: string): number => sample.filter((line) => line.includes(mark)).length;
  const mark = [",", ";", "|", "\t"].reduce((best, other) => (count(other) > count(best) ? other : best));
  if (csv) return mark;
  const labelled = (line: string): boolean => /[,;|]"?(?:[A-Z_-]{3,64}|[Ll]abel|[Tt]ype)"?\s*$/.test(line);
  return sample.length > 0 && sample.every(labelled) ? mark : undefined;
}

/** A list that was pasted from a document or a chat, where every line but perhaps a title has a bullet or a number. */
function withoutBullets(lines: string[]): string[] {
  const items = lines.filter((line) => line.trim() && !line.startsWith("# "));
  const title = /:\s*$/.test(items[0] ?? "") ? items.shift() : undefined;
  if (items.length < 2 || !items.every((line) => BULLET.test(line))) return lines;
  // `1. FC Köln` and `1. FC Nürnberg` are not numbered.
  if (/\d/.test(items[0].match(BULLET)?.[0] ?? "") && parseInt(items[1], 10) !== parseInt(items[0], 10) + 1)
    return lines;
  return lines.map((line) => (line === title ? "" : line.replace(BULLET, "")));
}

const isContent = ({ cells }: Row): boolean => cells.some(Boolean) && !/^(?:#\s|#$|sep=)/.test(cells[0]);

async function textRows(file: string): Promise<Row[]> {
  const text = await readText(file);
  if (text.includes("\0")) refuse(file, undefined, "This is not a text file.");
  if (/^\s*(?:\[\s*[{["]|\{\s*")/.test(text)) refuse(file, undefined, "This is JSON.");
  const lines = withoutBullets(text.split(/\r\n?|\n/));
  const delimiter = delimiterOf(lines, file);
  return lines
    .map((written, index) => {
      const line = index + 1;
      if (!delimiter) return { cells: [written.trim()], line };
      // A name is one line, so a row never goes on in the next.
      const cells = new RowSplitter(delimiter).push(written) ?? refuse(file, line, "A quote is not closed.");
      return { cells: cells.map((cell) => cell.trim()), line };
    })
    .filter(isContent);
}

async function workbookRows(file: string): Promise<Row[]> {
  const { openWorkbook } = await import("../../corpus/formats/xlsx.ts");
  const workbook = await openWorkbook(openSource(file).chunks, file);
  const filled = new Map<string | undefined, Row[]>();
  // A file with no sheets is no workbook, which reading the first one says.
  for (const sheet of workbook.sheets.length > 0 ? workbook.sheets : [undefined]) {
    const rows = [...(await workbook.rowsOf(sheet))]
      .flat()
      .map(({ cells }, index) => ({ cells: cells.map((cell) => cell.replace(/\s+/g, " ").trim()), line: index + 1 }))
      .filter(isContent);
    if (rows.length > 0) filled.set(sheet, rows);
  }
  if (filled.size < 2) return [...filled.values()].flat();
  const cause = `Several sheets are filled in: ${[...filled.keys()].map((sheet = "") => quote(sheet)).join(", ")}.`;
  throw new MixtagError("input", cause, "Save each list as a file of its own, or put them all on one sheet.", { file });
}

/** The rows that are not empty or comments. */
export async function readNameRows(file: string): Promise<Row[]> {
  const rows = /\.xlsx$/i.test(file) ? await workbookRows(file) : await textRows(file);
  // A sheet's table need not start in its first column, nor that of a CSV file that was saved from it.
  const margin = rows.reduce((least, { cells }) => Math.min(least, cells.findIndex(Boolean)), Number.POSITIVE_INFINITY);
  return margin > 0 ? rows.map(({ cells, line }) => ({ cells: cells.slice(margin), line })) : rows;
}

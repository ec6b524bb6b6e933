import { LIMITS } from "../corpus/limits.ts";
import { formatRow } from "../corpus/rows.ts";
import { type Cell, type Deflate, type Sheet, writeWorkbook } from "../corpus/workbook.ts";
import { geoJsonOf } from "./geojson.ts";
import { jsonPieces } from "./json.ts";
import type { ReportFormat, ReportTable } from "./options.ts";
import { TABLES } from "./tables.ts";
import type { Report } from "./types.ts";

export const sheetName = (table: ReportTable): string => table[0].toUpperCase() + table.slice(1);

function columnFor(heading: Cell): { width: number; isDate: boolean } {
  const isDate = /_seen$|_from$|^(?:hour|day|week|month)$/.test(`${heading}`);
  const isText = /name|^(?:id|into|value|spelling)$/.test(`${heading}`);
  return { width: heading === "spellings" ? 44 : isText ? 26 : isDate ? 19 : 15, isDate };
}

/** A table that is too long for one sheet goes on in others. */
function* sheetsOf(report: Report, table: ReportTable): Generator<Sheet> {
  let length = -1;
  for (const _ of TABLES[table](report)) length++;
  if (length === 0 && table !== "things" && table !== "merges") return;
  const rows = TABLES[table](report);
  const header: Cell[] = rows.next().value;
  function* part(size: number): Generator<Cell[]> {
    yield header;
    for (let row = 0; row < size; row++) yield rows.next().value;
  }
  const most = LIMITS.rows - 1;
  for (let sheet = 0; sheet === 0 || sheet * most < length; sheet++) {
    const name = sheetName(table) + (sheet > 0 ? ` ${sheet + 1}` : "");
    yield { name, columns: header.map(columnFor), rows: part(Math.min(most, length - sheet * most)) };
  }
}

/** The contents of a file, in pieces. A CSV or TSV file holds one `table`. */
export function* reportPieces(
  report: Report,
  to: Exclude<ReportFormat, "html">,
  { table = "things", deflate }: { table?: ReportTable; deflate?: Deflate },
): Generator<string | Uint8Array> {
  if (to === "json") yield* jsonPieces(report);
  else if (to === "geojson") yield `${JSON.stringify(geoJsonOf(report))}\n`;
  else if (to === "xlsx") {
    yield writeWorkbook(
      (Object.keys(TABLES) as ReportTable[]).flatMap((name) => [...sheetsOf(report, name)]),
      deflate,
    );
  } else for (const cells of TABLES[table](report)) yield formatRow(cells, to === "csv" ? "," : "\t");
}

// Writes Excel workbooks. A string is always stored as text, so none is run as a formula and none needs a guard.
import { strToU8, Zip, ZipDeflate, ZipPassThrough } from "fflate";
import { MixtagError } from "../core/errors.ts";
import { joinBytes } from "../core/util/bytes.ts";
import { LIMITS } from "./limits.ts";

export type Cell = string | number | boolean | undefined;

export interface Sheet {
  /** At most 31 characters, and none of `[]:*?/\`. */
  name: string;
  /** The first row is the header, which stays in view. */
  rows: Iterable<readonly Cell[]>;
  /** Widths are in characters. In a column of dates, text such as `2013-05-20 14:00` is stored as a date. */
  columns?: readonly { width: number; isDate?: boolean }[];
}

/** Compresses the next piece of a raw DEFLATE stream. */
export type Deflate = (bytes: Uint8Array, isLast: boolean) => Uint8Array;

const SCHEMAS = "http://schemas.openxmlformats.org";
const MAIN = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
const RELATIONS = `${SCHEMAS}/officeDocument/2006/relationships`;
const TYPES = "application/vnd.openxmlformats";
const FROZEN_HEADER = '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>';

/** Style 1 shows a day, and style 2 a day and a time. */
const STYLES =
  `<styleSheet ${MAIN}><numFmts count="2"><numFmt numFmtId="164" formatCode="yyyy\\-mm\\-dd"/>` +
  '<numFmt numFmtId="165" formatCode="yyyy\\-mm\\-dd\\ hh:mm:ss"/></numFmts>' +
  '<fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts>' +
  '<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>' +
  '<borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs><cellXfs count="3"><xf/>' +
  '<xf numFmtId="164" applyNumberFormat="1"/><xf numFmtId="165" applyNumberFormat="1"/></cellXfs>' +
  '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>';
/** Day 0 of Excel's serial numbers. */
export const EXCEL_EPOCH = Date.UTC(1899, 11, 30);

/** XML has no form for most control characters, which Excel spells `_x0007_`, and it would read a bare CR as LF. */
function escapeText(text: string): string {
  if (!/[^ !#-%'-;=?-~]|_x/.test(text)) return text;
  return text
    .replace(/(?![\t\n\r\x7f-\x9f])[\p{Cc}\p{Cs}\ufffe\uffff]|_(?=x[\dA-Fa-f]{4}_)/gu, (character) => {
      return `_x${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}_`;
    })
    .replace(/[&<>"\r]/g, (character) => `&#${character.charCodeAt(0)};`);
}

const columnName = (index: number): string =>
  (index < 26 ? "" : columnName(Math.floor(index / 26) - 1)) + String.fromCharCode(65 + (index % 26));

function cellXml(cell: Cell, address: string, isDate?: boolean): string {
  if (cell === undefined || cell === "") return "";
  const date = isDate && /^([12]\d{3}-\d\d-\d\d)(?: ([\d:]+))?$/.exec(`${cell}`);
  const serial = date ? (Date.parse(`${date[1]}T${date[2] ?? "00:00"}Z`) - EXCEL_EPOCH) / 86_400_000 : 0;
  // Excel counts a 29th of February in 1900, and has no earlier years.
  if (date && serial > 60) return `<c r="${address}" s="${date[2] ? 2 : 1}"><v>${serial}</v></c>`;
  if (typeof cell === "boolean") return `<c r="${address}" t="b"><v>${Number(cell)}</v></c>`;
  // Excel keeps 15 digits, so a longer id is stored as text.
  if (typeof cell === "number" && Math.abs(cell) < 1e15) return `<c r="${address}"><v>${cell}</v></c>`;
  if (`${cell}`.length > LIMITS.cell) {
    const cause = `Cell ${address} would have more than the ${LIMITS.cell} characters that Excel allows.`;
    throw new MixtagError("limit", cause, "Write JSON instead.");
  }
  return `<c r="${address}" t="inlineStr"><is><t xml:space="preserve">${escapeText(`${cell}`)}</t></is></c>`;
}

function* sheetXml({ rows, columns = [] }: Sheet): Generator<string> {
  const widths = columns.map(
    ({ width }, at) => `<col min="${at + 1}" max="${at + 1}" width="${width}" customWidth="1"/>`,
  );
  let xml = `<worksheet ${MAIN}><sheetViews><sheetView workbookViewId="0">${FROZEN_HEADER}</sheetView></sheetViews>`;
  xml += `${widths.length > 0 ? `<cols>${widths.join("")}</cols>` : ""}<sheetData>`;
  let row = 0;
  for (const cells of rows) {
    if (++row > LIMITS.rows) {
      throw new MixtagError("limit", `A sheet holds at most ${LIMITS.rows} rows.`, "Write CSV or JSON instead.");
    }
    xml += `<row r="${row}">`;
    for (let at = 0; at < cells.length; at++) xml += cellXml(cells[at], columnName(at) + row, columns[at]?.isDate);
    xml += "</row>";
    if (xml.length < 2 ** 15) continue;
    yield xml;
    xml = "";
  }
  yield `${xml}</sheetData></worksheet>`;
}

function relationships(targets: [type: string, to: string][]): string {
  const items = targets.map(
    ([type, to], at) => `<Relationship Id="rId${at + 1}" Type="${RELATIONS}/${type}" Target="${to}"/>`,
  );
  return `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${items.join("")}</Relationships>`;
}

class DeflatedEntry extends ZipPassThrough {
  override compression = 8;

  constructor(
    path: string,
    private readonly deflate: Deflate,
  ) {
    super(path);
  }

  protected override process(bytes: Uint8Array, isLast: boolean): void {
    this.ondata(null, new Uint8Array(this.deflate(bytes, isLast)), isLast);
  }
}

/** The bytes of an xlsx file. Rows are compressed as they come, so they may be generated. */
export function writeWorkbook(sheets: readonly Sheet[], deflate?: Deflate): Uint8Array {
  const paths = sheets.map((_, at) => `worksheets/sheet${at + 1}.xml`);
  const tabs = sheets.map(
    ({ name }, at) => `<sheet name="${escapeText(name)}" sheetId="${at + 1}" r:id="rId${at + 1}"/>`,
  );
  const partType = (path: string, type: string): string =>
    `<Override PartName="/xl/${path}" ContentType="${TYPES}-officedocument.spreadsheetml.${type}+xml"/>`;
  const chunks: Uint8Array[] = [];
  const zip = new Zip((_, chunk) => chunks.push(chunk));
  const add = (path: string, pieces: Iterable<string>): void => {
    const entry = deflate ? new DeflatedEntry(path, deflate) : new ZipDeflate(path, { level: 3 });
    zip.add(entry);
    for (const piece of pieces) entry.push(strToU8(piece));
    entry.push(new Uint8Array(), true);
  };
  add("[Content_Types].xml", [
    `<Types xmlns="${SCHEMAS}/package/2006/content-types">`,
    `<Default Extension="rels" ContentType="${TYPES}-package.relationships+xml"/>`,
    partType("workbook.xml", "sheet.main"),
    partType("styles.xml", "styles"),
    ...paths.map((path) => partType(path, "worksheet")),
    "</Types>",
  ]);
  add("_rels/.rels", [relationships([["officeDocument", "xl/workbook.xml"]])]);
  add("xl/workbook.xml", [`<workbook ${MAIN} xmlns:r="${RELATIONS}"><sheets>${tabs.join("")}</sheets></workbook>`]);
  add("xl/_rels/workbook.xml.rels", [
    relationships([...paths.map((path): [string, string] => ["worksheet", path]), ["styles", "styles.xml"]]),
  ]);
  add("xl/styles.xml", [STYLES]);
  for (const [at, sheet] of sheets.entries()) add(`xl/${paths[at]}`, sheetXml(sheet));
  zip.end();
  return joinBytes(chunks);
}

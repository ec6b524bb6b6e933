// Writes Excel workbooks. A string is always stored as text, so none is run as a formula and none needs a guard.
import { strToU8, Zip, ZipDeflate } from "fflate";
import { MixtagError } from "../core/errors.ts";
import { joinBytes } from "../core/util/bytes.ts";
import { LIMITS } from "./limits.ts";

export type Cell = string | number | boolean | undefined;

export interface Sheet {
  /** At most 31 characters, and none of `[]:*?/\`. */
  name: string;
  /** The first row is the header, which stays in view. */
  rows: Iterable<readonly Cell[]>;
}

const SCHEMAS = "http://schemas.openxmlformats.org";
const MAIN = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
const RELATIONS = `${SCHEMAS}/officeDocument/2006/relationships`;
const TYPES = "application/vnd.openxmlformats";
const FROZEN_HEADER = '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>';

/** XML has no form for most control characters, which Excel spells `_x0007_`, and it would read a bare CR as LF. */
function escapeText(text: string): string {
  return text
    .replace(/(?![\t\n\r\x7f-\x9f])[\p{Cc}\p{Cs}\ufffe\uffff]|_(?=x[\dA-Fa-f]{4}_)/gu, (character) => {
      return `_x${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}_`;
    })
    .replace(/[&<>"\r]/g, (character) => `&#${character.charCodeAt(0)};`);
}

const columnName = (index: number): string =>
  (index < 26 ? "" : columnName(Math.floor(index / 26) - 1)) + String.fromCharCode(65 + (index % 26));

function cellXml(cell: Cell, address: string): string {
  if (cell === undefined || cell === "") return "";
  if (typeof cell === "boolean") return `<c r="${address}" t="b"><v>${Number(cell)}</v></c>`;
  // Excel keeps 15 digits, so a longer id is stored as text.
  if (typeof cell === "number" && Math.abs(cell) < 1e15) return `<c r="${address}"><v>${cell}</v></c>`;
  if (`${cell}`.length > LIMITS.cell) {
    const cause = `Cell ${address} would have more than the ${LIMITS.cell} characters that Excel allows.`;
    throw new MixtagError("limit", cause, "Write JSON instead.");
  }
  return `<c r="${address}" t="inlineStr"><is><t xml:space="preserve">${escapeText(`${cell}`)}</t></is></c>`;
}

function* sheetXml({ rows }: Sheet): Generator<string> {
  let xml = `<worksheet ${MAIN}><sheetViews><sheetView workbookViewId="0">${FROZEN_HEADER}</sheetView></sheetViews><sheetData>`;
  let row = 0;
  for (const cells of rows) {
    if (++row > LIMITS.rows) {
      throw new MixtagError("limit", `A sheet holds at most ${LIMITS.rows} rows.`, "Write CSV or JSON instead.");
    }
    xml += `<row r="${row}">${cells.map((cell, column) => cellXml(cell, columnName(column) + row)).join("")}</row>`;
    if (xml.length < 2 ** 18) continue;
    yield xml;
    xml = "";
  }
  yield `${xml}</sheetData></worksheet>`;
}

function relationships(type: string, targets: string[]): string {
  const items = targets.map((to, at) => `<Relationship Id="rId${at + 1}" Type="${RELATIONS}/${type}" Target="${to}"/>`);
  return `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${items.join("")}</Relationships>`;
}

/** The bytes of an xlsx file. Rows are compressed as they come, so they may be generated. */
export function writeWorkbook(sheets: readonly Sheet[]): Uint8Array {
  const paths = sheets.map((_, at) => `worksheets/sheet${at + 1}.xml`);
  const tabs = sheets.map(
    ({ name }, at) => `<sheet name="${escapeText(name)}" sheetId="${at + 1}" r:id="rId${at + 1}"/>`,
  );
  const partType = (path: string, type: string): string =>
    `<Override PartName="/xl/${path}" ContentType="${TYPES}-officedocument.spreadsheetml.${type}+xml"/>`;
  const chunks: Uint8Array[] = [];
  const zip = new Zip((_, chunk) => chunks.push(chunk));
  const add = (path: string, pieces: Iterable<string>): void => {
    const entry = new ZipDeflate(path, { level: 3 });
    zip.add(entry);
    for (const piece of pieces) entry.push(strToU8(piece));
    entry.push(new Uint8Array(), true);
  };
  add("[Content_Types].xml", [
    `<Types xmlns="${SCHEMAS}/package/2006/content-types">`,
    `<Default Extension="rels" ContentType="${TYPES}-package.relationships+xml"/>`,
    partType("workbook.xml", "sheet.main"),
    ...paths.map((path) => partType(path, "worksheet")),
    "</Types>",
  ]);
  add("_rels/.rels", [relationships("officeDocument", ["xl/workbook.xml"])]);
  add("xl/workbook.xml", [`<workbook ${MAIN} xmlns:r="${RELATIONS}"><sheets>${tabs.join("")}</sheets></workbook>`]);
  add("xl/_rels/workbook.xml.rels", [relationships("worksheet", paths)]);
  for (const [at, sheet] of sheets.entries()) add(`xl/${paths[at]}`, sheetXml(sheet));
  zip.end();
  return joinBytes(chunks);
}

import { strToU8, zipSync } from "fflate";

/** The smallest workbook that holds `rows`. A bigint becomes a number cell. */
export function workbook(rows: (string | bigint)[][], padding = 0): Uint8Array {
  const main = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
  const relations = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  const cell = (value: string | bigint, place: string): string =>
    typeof value === "bigint"
      ? `<c r="${place}"><v>${value}</v></c>`
      : `<c r="${place}" t="inlineStr"><is><t xml:space="preserve">${value}</t></is></c>`;
  const body = rows.map(
    (cells, row) =>
      `<row r="${row + 1}">${cells.map((value, at) => cell(value, "ABCDEF"[at] + (row + 1))).join("")}</row>`,
  );
  return zipSync(
    {
      "xl/workbook.xml": strToU8(
        `<workbook xmlns="${main}" xmlns:r="${relations}"><sheets><sheet name="Posts" sheetId="1" r:id="rId1"/></sheets></workbook>`,
      ),
      "xl/_rels/workbook.xml.rels": strToU8(
        `<Relationships><Relationship Id="rId1" Type="${relations}/worksheet" Target="worksheets/sheet1.xml"/></Relationships>`,
      ),
      "xl/worksheets/sheet1.xml": strToU8(
        `<worksheet xmlns="${main}"><sheetData>${body.join("")}</sheetData></worksheet>`,
      ),
      "xl/padding.xml": new Uint8Array(padding),
    },
    { level: 1 },
  );
}

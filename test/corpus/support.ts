import { strToU8, zipSync } from "fflate";
import { onTestFinished } from "vitest";
import type { Document } from "../../src/corpus/document.ts";
import { LIMITS } from "../../src/corpus/limits.ts";
import type { ReadOptions } from "../../src/corpus/options.ts";
import type { Problem } from "../../src/corpus/problems.ts";
import { parseCorpus } from "../../src/corpus/read.ts";

export const jsonl = (...records: unknown[]): string => records.map((record) => `${JSON.stringify(record)}\n`).join("");

/** Each post's entities as `LABEL:slice`, cut from its text by their offsets. */
export function slices(documents: Document[]): string[][] {
  return documents.map(({ text, entities = [] }) =>
    entities.map(({ label, start, end }) => `${label}:${text.slice(start, end)}`),
  );
}

export const texts = (documents: Document[]): string[] => documents.map(({ text }) => text);

/** A post whose entities are marked in its text: `hi [Delhi](LOC)`. */
export function post(marked: string): Document {
  const document = { text: "", entities: [] };
  for (const [piece, name, label] of marked.matchAll(/\[([^\]]+)\]\(([^)]+)\)|[^[]+/g)) {
    const start = document.text.length;
    document.text += name ?? piece;
    if (name) document.entities.push({ text: name, label, start, end: document.text.length });
  }
  return document;
}

export async function readNoting(contents: string | Uint8Array, options: ReadOptions & { name?: string } = {}) {
  const problems: Problem[] = [];
  const documents = await parseCorpus(contents, { ...options, onProblem: (problem) => problems.push(problem) });
  return { documents, problems };
}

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

/** Lowers the limit on expansion for one test, so that passing it is quick. */
export function limitExpansion(bytes: number): void {
  const { expanded } = LIMITS;
  LIMITS.expanded = bytes;
  onTestFinished(() => {
    LIMITS.expanded = expanded;
  });
}

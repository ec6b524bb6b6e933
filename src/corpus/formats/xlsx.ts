// Excel workbooks. One is read whole, so its size is limited.
import { decodeXML } from "entities/decode";
import { strFromU8, strToU8, Unzip, UnzipInflate, zipSync } from "fflate";
import { readSheet, SheetNotFoundError } from "read-excel-file/universal";
import type { Document } from "../../core/document.ts";
import { MixtagError } from "../../core/errors.ts";
import { joinBytes } from "../../core/util/bytes.ts";
import type { Input } from "../input.ts";
import { expandsTooFar, LIMITS } from "../limits.ts";
import { badInput, quote } from "../problems.ts";
import type { Row } from "../rows.ts";
import { readRows } from "./table.ts";

type Bytes = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/** Compressed bytes inflated at a time. They can grow a thousandfold. */
const STEP = 2 ** 14;

const isSheet = (part: string): boolean => part.includes("worksheets/");

/** The workbook's XML parts. The sizes that a zip file claims may be false, so bytes are counted. */
async function expand(bytes: Bytes, file: string): Promise<Record<string, Uint8Array>> {
  const parts = new Map<string, Uint8Array[]>();
  let size = 0;
  const unzip = new Unzip((entry) => {
    if (!/\.(?:xml|rels)$/i.test(entry.name)) return;
    const chunks: Uint8Array[] = [];
    parts.set(entry.name, chunks);
    entry.ondata = (error, chunk) => {
      if (error) throw error;
      size += chunk.length;
      chunks.push(chunk);
    };
    entry.start();
  });
  unzip.register(UnzipInflate);
  let packed = 0;
  for await (const chunk of bytes) {
    packed += chunk.length;
    for (let at = 0; at < chunk.length; at += STEP) {
      unzip.push(chunk.subarray(at, at + STEP));
      if (Math.max(size, packed) > LIMITS.expanded) throw expandsTooFar(file);
    }
  }
  unzip.push(new Uint8Array(), true);
  return Object.fromEntries([...parts].map(([name, chunks]) => [name, joinBytes(chunks)]));
}

/** The library fills in every cell up to the furthest, which a stray one can make billions. */
function refuseVastSheet(xml: string, file: string): void {
  let [rows, columns] = [0, 1];
  for (const [tag, letters, row] of xml.matchAll(/<(?:\w+:)?(?:c|row)\s[^<>]*?\br=["']([A-Z]*)(\d+)[^<>]*>/g)) {
    if (letters && tag.endsWith("/>")) continue;
    if (Number(row) > LIMITS.rows || letters) rows = Math.max(rows, Number(row));
    columns = Math.max(
      columns,
      [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0),
    );
    if (rows * columns <= LIMITS.area) continue;
    const cause = `The cell ${letters}${row} stretches a sheet past the limit of ${LIMITS.area} cells.`;
    throw new MixtagError("limit", cause, "Delete stray cells far from the table, or save it as CSV.", { file });
  }
}

const DAY = 86_400_000;

/**
 * The library rounds a time down to the millisecond, so that 10:00 may be 09:59:59.999. `serial` is the cell's own
 * number of days, which only a time with a fraction of a second needs.
 */
function cellText(value: unknown, serial?: unknown): string {
  if (!(value instanceof Date)) return `${value ?? ""}`;
  const exact = (Number(serial) % 1) * DAY;
  const late = Number.isNaN(exact)
    ? value.getUTCMilliseconds() === 999
    : (Math.round(exact) - value.getTime()) % 2 !== 0;
  const written = new Date(value.getTime() + Number(late)).toISOString();
  // A time with no day is stored as a time of day 0.
  return written.startsWith("1899-12-30")
    ? written.slice(11, -1).replace(".000", "")
    : written.replace("T00:00:00.000Z", "");
}

/** Rows in a batch. The first is also the sample from which the table's shape is told. */
const BATCH = 4096;

function* rowsOf(values: unknown[][], serials: unknown[][], file: string): Generator<Row[]> {
  for (let first = 0; first < values.length; first += BATCH) {
    yield values.slice(first, first + BATCH).map((cells, at) => ({
      cells: cells.map((value, column) => cellText(value, serials[first + at]?.[column])),
      source: { file, line: first + at + 1 },
    }));
  }
}

export interface Workbook {
  sheets: string[];
  /** The rows of a sheet, by default the first, in batches. */
  rowsOf(sheet?: string): Promise<Iterable<Row[]>>;
}

async function readCells(
  parts: Record<string, Uint8Array>,
  sheet: string | number,
  file: string,
): Promise<Iterable<Row[]>> {
  const read = (from: typeof parts): Promise<unknown[][]> =>
    readSheet(zipSync(from, { level: 0 }).buffer, sheet, { parseNumber: (digits: string) => digits, trim: false });
  const values = await read(parts);
  const isFine = (value: unknown): boolean => value instanceof Date && value.getUTCMilliseconds() % 999 > 0;
  if (!values.some((cells) => cells.some(isFine))) return rowsOf(values, [], file);
  // Without its style, a time is a number.
  const unstyled = { ...parts };
  for (const name of Object.keys(parts).filter(isSheet))
    unstyled[name] = strToU8(strFromU8(parts[name]).replace(/(<(?:\w+:)?c\b[^<>]*?) s="\d+"/g, "$1"));
  return rowsOf(values, await read(unstyled), file);
}

export async function openWorkbook(bytes: Bytes, file: string, signal?: AbortSignal): Promise<Workbook> {
  const refuse = (error: Error): never => {
    if (error instanceof MixtagError || signal?.aborted) throw error;
    if (error instanceof SheetNotFoundError) throw badInput(`${error.message}.`, "Check --sheet.", { file });
    const cause = `This is not a whole xlsx workbook (${error.message}).`;
    throw badInput(cause, "Save it again as xlsx or CSV, with no password.", { file });
  };
  const parts = await expand(bytes, file).catch(refuse);
  for (const name of Object.keys(parts).filter(isSheet)) refuseVastSheet(strFromU8(parts[name]), file);
  const tabs = strFromU8(parts["xl/workbook.xml"] ?? new Uint8Array()).matchAll(/sheet\s[^<>]*?name="([^"]*)"/g);
  return {
    sheets: Array.from(tabs, ([, name]) => decodeXML(name)),
    rowsOf: (sheet) => readCells(parts, sheet ?? 1, file).catch(refuse),
  };
}

export async function* readXlsx(input: Input): AsyncGenerator<Document[]> {
  const { bytes, file, options, report } = input;
  const workbook = await openWorkbook(bytes, file, options.signal);
  const { sheets } = workbook;
  options.onOutline?.({ sheets });
  if (!options.sheet && sheets.length > 1) {
    const message = `Only the first sheet was read; --sheet chooses from ${sheets.map(quote).join(", ")}.`;
    report.note("lossy", message, { file });
  }
  yield* readRows(input, await workbook.rowsOf(options.sheet), false);
}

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

/** Compressed bytes inflated at a time. They can grow a thousandfold. */
const STEP = 2 ** 14;

/** The workbook's XML parts. The sizes that a zip file claims may be false, so bytes are counted. */
async function expand({ bytes, file }: Input): Promise<Record<string, Uint8Array>> {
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

async function readCells(input: Input): Promise<Iterable<Row[]>> {
  const { file, options, report } = input;
  const parts = await expand(input);
  const sheets = Object.keys(parts).filter((name) => name.includes("worksheets/"));
  for (const name of sheets) refuseVastSheet(strFromU8(parts[name]), file);
  const tabs = Array.from(
    strFromU8(parts["xl/workbook.xml"] ?? new Uint8Array()).matchAll(/sheet\s[^<>]*?name="([^"]*)"/g),
    ([, name]) => name,
  );
  options.onOutline?.({ sheets: tabs.map((name) => decodeXML(name)) });
  if (!options.sheet && tabs.length > 1) {
    report.note("lossy", `Only the first sheet was read; --sheet chooses from ${tabs.map(quote).join(", ")}.`, {
      file,
    });
  }
  const read = (): Promise<unknown[][]> =>
    readSheet(zipSync(parts, { level: 0 }).buffer, options.sheet ?? 1, {
      parseNumber: (digits: string) => digits,
      trim: false,
    });
  const values = await read();
  let serials: unknown[][] = [];
  if (values.some((cells) => cells.some((value) => value instanceof Date && value.getUTCMilliseconds() % 999 > 0))) {
    // Without its style, a time is a number.
    for (const name of sheets)
      parts[name] = strToU8(strFromU8(parts[name]).replace(/(<(?:\w+:)?c\b[^<>]*?) s="\d+"/g, "$1"));
    serials = await read();
  }
  return rowsOf(values, serials, file);
}

export async function* readXlsx(input: Input): AsyncGenerator<Document[]> {
  const { file, options } = input;
  const rows = await readCells(input).catch((error) => {
    if (error instanceof MixtagError || options.signal?.aborted) throw error;
    if (error instanceof SheetNotFoundError) throw badInput(`${error.message}.`, "Check --sheet.", { file });
    throw badInput(
      `This is not a whole xlsx workbook (${error.message}).`,
      "Save it again as xlsx or CSV, with no password.",
      { file },
    );
  });
  yield* readRows(input, rows, false);
}

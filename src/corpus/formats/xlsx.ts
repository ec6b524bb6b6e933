// Excel workbooks. One is read whole, so its size is limited.
import { Unzip, UnzipInflate, zipSync } from "fflate";
import { readSheet, SheetNotFoundError } from "read-excel-file/universal";
import type { Document } from "../../core/document.ts";
import { MixtagError } from "../../core/errors.ts";
import { joinBytes } from "../../core/util/bytes.ts";
import type { Input } from "../input.ts";
import { expandsTooFar, LIMITS } from "../limits.ts";
import { badInput } from "../problems.ts";
import { readRows } from "./table.ts";

/** Compressed bytes inflated at a time. They can grow a thousandfold. */
const STEP = 2 ** 14;

/** The workbook's XML parts, stored plainly. The sizes that a zip file claims may be false, so bytes are counted. */
async function expand({ bytes, file }: Input): Promise<Uint8Array<ArrayBuffer>> {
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
  return zipSync(Object.fromEntries([...parts].map(([name, chunks]) => [name, joinBytes(chunks)])), { level: 0 });
}

function cellText(value: unknown): string {
  return value instanceof Date ? value.toISOString().replace("T00:00:00.000Z", "") : `${value ?? ""}`;
}

export async function* readXlsx(input: Input): AsyncGenerator<Document[]> {
  const { file, options } = input;
  let sheet: unknown[][];
  try {
    const { buffer } = await expand(input);
    sheet = await readSheet(buffer, options.sheet ?? 1, { parseNumber: (digits: string) => digits, trim: false });
  } catch (error) {
    if (error instanceof MixtagError || options.signal?.aborted) throw error;
    if (error instanceof SheetNotFoundError) throw badInput(`${error.message}.`, "Check --sheet.", { file });
    const cause = `This is not a whole xlsx workbook (${(error as Error).message}).`;
    throw badInput(cause, "Save it again as xlsx or CSV, with no password.", { file });
  }
  yield* readRows(input, [
    sheet.map((cells, index) => ({ cells: cells.map(cellText), source: { file, line: index + 1 } })),
  ]);
}

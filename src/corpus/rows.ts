// Delimited text to rows and back. Lines come in as they are read, so a bad row is known by its line and spoils no other.
import type { Source } from "../core/errors.ts";
import { type Input, linesOf } from "./input.ts";
import { LIMITS } from "./limits.ts";
import { badInput } from "./problems.ts";
import type { Cell } from "./workbook.ts";

export interface Row {
  cells: string[];
  source: Source;
}

/** Splits lines into cells as RFC 4180 says. A quote that does not enclose a whole cell is part of its text. */
export class RowSplitter {
  /** The cells so far, and the start of a quoted one that goes on in the next line. */
  private cells: string[] = [];
  private open?: string;

  private readonly delimiter: string;
  private readonly padded: boolean;

  /** A space after the delimiter, as in `", "`, means that cells may start with one that is not theirs. */
  constructor(delimiter: string) {
    this.delimiter = delimiter[0];
    this.padded = delimiter.length > 1;
  }

  /** The row that `line` completes, if any. The line still has the CR of a CRLF, which a quoted cell keeps. */
  push(line: string): string[] | undefined {
    const { delimiter } = this;
    const length = line.endsWith("\r") ? line.length - 1 : line.length;
    for (let at = 0; at <= length; ) {
      let cell: string | undefined;
      let end = at;
      if (this.open !== undefined || line[at] === '"') {
        const from = this.open === undefined ? at + 1 : at;
        let close = line.indexOf('"', from);
        while (close >= 0 && line[close + 1] === '"') close = line.indexOf('"', close + 2);
        const inner = (this.open ?? "") + line.slice(from, close < 0 ? line.length : close).replaceAll('""', '"');
        if (close < 0) {
          this.open = `${inner}\n`;
          return undefined;
        }
        end = close + 1;
        if (end === length || line[end] === delimiter) cell = inner;
        else if (this.open !== undefined) return this.abandon();
        else end = at;
        this.open = undefined;
      }
      if (cell === undefined) {
        end = line.indexOf(delimiter, at);
        if (end < 0) end = length;
        cell = line.slice(at, end);
      }
      this.cells.push(cell);
      at = end + (this.padded && line[end + 1] === " " ? 2 : 1);
    }
    const { cells } = this;
    this.cells = [];
    return cells;
  }

  /** Gives up on a row whose opening quote was never matched. The result has no cells. */
  abandon(): string[] {
    this.cells = [];
    this.open = undefined;
    return [];
  }
}

const EXCEL_HINT = /^"?sep=(.)"?$/;

/** The rows of some lines, without their places. */
export function sampleRows(lines: readonly string[], delimiter: string): string[][] {
  const splitter = new RowSplitter(delimiter);
  return lines
    .filter((line) => !EXCEL_HINT.test(line))
    .map((line) => splitter.push(line))
    .filter((cells) => cells !== undefined);
}

/** Lines that each have all the cells of the row that their quotes would make of them were never one row. */
function areWholeRows(lines: readonly string[], cells: readonly string[]): boolean {
  return lines.length > 1 && cells.length > 1 && lines.every((line) => line.split("\t").length === cells.length);
}

/** With `quotesMayBeText`, a quote that makes no sense is part of its cell, not an error. */
export async function* rowsOf(input: Input, delimiter: string, quotesMayBeText: boolean): AsyncGenerator<Row[]> {
  const { file, report } = input;
  const splitter = new RowSplitter(delimiter);
  let rows: Row[] = [];
  /** The lines of the row being read, their size and the number of the first. */
  let held: string[] = [];
  let size = 0;
  let start = 1;
  /** Lines that may yet be read a second time, which keeps the time linear. */
  let credit = 0;

  function push(line: string, number: number): void {
    if (held.push(line) === 1) [start, size] = [number, 0];
    size += line.length + 1;
    const cells = splitter.push(line);
    if (cells ? cells.length === 0 || (quotesMayBeText && areWholeRows(held, cells)) : size > LIMITS.record) recover();
    else if (cells) {
      if (start > 1 || !EXCEL_HINT.test(line.trim()))
        rows.push({ cells: cells.map(unguard), source: { file, line: start } });
      held = [];
    }
  }

  /** Settles the line whose quote was not closed, and reads the later ones again. */
  function recover(): void {
    const [line, ...later] = held;
    const source = { file, line: start };
    const error = badInput(
      "A quote opened here is not closed.",
      'Close it, and write a quote in a cell as "".',
      source,
    );
    held = [];
    splitter.abandon();
    credit -= later.length;
    if (credit < 0) throw error;
    if (quotesMayBeText) rows.push({ cells: line.replace(/\r$/, "").split("\t"), source });
    else report.reject(error);
    for (const [index, next] of later.entries()) push(next, source.line + 1 + index);
  }

  for await (const { lines, first } of linesOf(input, true)) {
    credit += 8 * lines.length;
    for (let index = 0; index < lines.length; index++) push(lines[index], first + index);
    yield rows;
    rows = [];
  }
  while (held.length > 0) recover();
  yield rows;
}

/** A spreadsheet runs a cell that starts so. Cells that already look guarded get one more mark, so that none is lost. */
const FORMULA = /^'*[=+\-@\t\r＝＋－＠]/;
const NUMBER = /^-?\d+(?:\.\d+)?$/;

export function needsGuard(cell: string): boolean {
  return FORMULA.test(cell) && !NUMBER.test(cell);
}

function unguard(cell: string): string {
  return cell[0] === "'" && needsGuard(cell.slice(1)) ? cell.slice(1) : cell;
}

/** One row. A cell that a spreadsheet would take for a formula gets a leading apostrophe, which `unguard` removes. */
export function formatRow(cells: readonly Cell[], delimiter: string): string {
  const written = cells.map((cell = "") => {
    const guarded = needsGuard(`${cell}`) ? `'${cell}` : `${cell}`;
    return /[",;\t\r\n]/.test(guarded) ? `"${guarded.replaceAll('"', '""')}"` : guarded;
  });
  return `${written.join(delimiter)}\n`;
}

import { MixtagError, type Source } from "../core/errors.ts";

const MEBI = 2 ** 20;

export const LIMITS = {
  /** Characters in one line, row, JSON record or token-per-line post. */
  record: 16 * MEBI,
  /** Levels of arrays and objects in one JSON record. */
  nesting: 100,
  /** A gzip file may expand to this many times its size, or to `expanded` bytes if that is more. */
  gzipRatio: 200,
  /** Bytes that an xlsx file, which is read whole, may expand to. */
  expanded: 256 * MEBI,
  /** Rows times columns of a sheet that is read, out to its furthest cell. */
  area: 16 * MEBI,
  /** Excel's own limits: characters in a cell, and rows in a sheet. */
  cell: 32_767,
  rows: MEBI,
};

export function recordTooLong(source: Source): MixtagError {
  return new MixtagError(
    "limit",
    `This record is longer than the limit of ${LIMITS.record / MEBI} million characters.`,
    "Check the format (--from), and look for a quote or bracket left open.",
    source,
  );
}

export function expandsTooFar(file: string): MixtagError {
  return new MixtagError(
    "limit",
    `This file expands past the limit of ${LIMITS.expanded / MEBI} MiB.`,
    "If you trust it, unpack it or save it as CSV first.",
    { file },
  );
}

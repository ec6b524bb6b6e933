// Finding a table's header, which may lie under a title, and what its columns are for.
import { plainName, textNames } from "./fields.ts";
import type { ReadOptions } from "./options.ts";
import { sampleRows } from "./rows.ts";

/** Rows searched for the header. */
export const TITLE_ROWS = 20;

const ROLES = {
  token: ["word", "token", "words", "tokens", "form"],
  tag: ["tag", "nertag", "nertags", "ner", "label", "tags", "labels", "bio", "iob"],
  post: [
    "post",
    "sent",
    "sentence",
    "sentence#",
    "sentid",
    "sentenceid",
    "sentenceidx",
    "postid",
    "tweetid",
    "docid",
    "id",
  ],
};

/** The column that has a role in a table with a token on each row, or -1. */
export function roleColumn(names: readonly string[], role: keyof typeof ROLES, choice?: string | number): number {
  if (choice !== undefined) {
    return names.includes(`${choice}`)
      ? names.indexOf(`${choice}`)
      : Number(choice) <= names.length
        ? Number(choice) - 1
        : -1;
  }
  const plain = names.map(plainName);
  return ROLES[role].map((name) => plain.indexOf(name)).find((column) => column >= 0) ?? -1;
}

export function hasTokenRows(names: readonly string[], { from, textField, tokenColumn }: ReadOptions): boolean {
  if (textField) return false;
  if (from === "token-csv" || tokenColumn) return true;
  return roleColumn(names, "token") >= 0 && !names.some((name) => /text$/.test(plainName(name)));
}

const filled = (cells: readonly string[]): number => cells.filter((cell) => cell.trim() !== "").length;

/** Whether a row has the name of a column that we need. */
export function namesColumns(cells: readonly string[], { textField, tokenColumn }: ReadOptions): boolean {
  const names = cells.map((cell) => cell.trim());
  if (textField) return names.includes(textField);
  return textNames(names).length > 0 || roleColumn(names, "token") >= 0 || names.includes(`${tokenColumn}`);
}

/** The header's index: the first row that names a column we need, or else the first of the widest. */
export function findHeader(rows: readonly string[][], options: ReadOptions): number {
  const top = rows.slice(0, TITLE_ROWS);
  const widest = Math.max(...top.map(filled));
  // A title such as "Tweets" has a row to itself, above a header with more names.
  const isHeader = (index: number): boolean =>
    namesColumns(top[index], options) && (index === 0 || !top[index].some((cell) => /^\d+$/.test(cell)));
  const named = [...top.keys()].filter(isHeader);
  return (
    named.find((index) => filled(top[index]) > 1) ?? named[0] ?? top.findIndex((cells) => filled(cells) === widest)
  );
}

/** The delimiter that gives the earliest header with a name that we know, and then the most rows as wide as it. */
export function findDelimiter(head: readonly string[], options: ReadOptions, usual: string): string {
  const merit = (delimiter: string): number => {
    const rows = sampleRows(head.slice(0, 100), delimiter);
    const at = findHeader(rows, options);
    const header = rows[at] ?? [];
    const asWide = header.length > 1 ? rows.filter(({ length }) => length === header.length).length : 0;
    return (namesColumns(header, options) ? 1000 * (TITLE_ROWS * (asWide > 0 ? 2 : 1) - at) : 0) + asWide;
  };
  const found = [",", ";", "\t", "|"].reduce((best, other) => (merit(other) > merit(best) ? other : best), usual);
  const rows = sampleRows(head.slice(0, TITLE_ROWS), found);
  const [, ...later] = rows[findHeader(rows, options)] ?? [];
  return later.length > 0 && later.every((name) => name.startsWith(" ")) ? `${found} ` : found;
}

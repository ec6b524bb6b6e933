// Finding a table's delimiter and its header, which may lie under a title.
import { plainName, textNames } from "./fields.ts";
import { isBlank } from "./input.ts";
import type { ReadOptions } from "./options.ts";
import { sampleRows } from "./rows.ts";

/** Rows searched for the header. */
export const TITLE_ROWS = 20;

const ROLES = {
  token: "word token words tokens form",
  tag: "tag nertag nertags ner label tags labels bio iob",
  post: "post sent sentence sentence# sentid sentenceid sentenceidx postid tweetid docid id",
};

/** The column that has a role in a table with a token on each row, or -1. */
export function roleColumn(names: readonly string[], role: keyof typeof ROLES, choice?: string | number): number {
  if (choice !== undefined)
    return names.includes(`${choice}`) || !(Number(choice) <= names.length)
      ? names.indexOf(`${choice}`)
      : Number(choice) - 1;
  const plain = names.map(plainName);
  return (
    ROLES[role]
      .split(" ")
      .map((name) => plain.indexOf(name))
      .find((column) => column >= 0) ?? -1
  );
}

/** Whether a row has a name that can only be that of the text's column. */
export function namesText(cells: readonly string[], { textField }: ReadOptions): boolean {
  return cells.some((cell) => (textField ? cell.trim() === textField : /^(?:full|tweet)?text$/.test(plainName(cell))));
}

/** Whether a row has the name of a column that we may need. */
export function namesColumns(cells: readonly string[], { textField, tokenColumn }: ReadOptions): boolean {
  const names = cells.map((cell) => cell.trim());
  if (textField) return names.includes(textField);
  return textNames(names).length > 0 || roleColumn(names, "token") >= 0 || names.includes(`${tokenColumn}`);
}

/**
 * The header's index: the first row that names a column we need and has only a title above it, or else the first of the
 * widest. A title is narrower than the header, or stands apart from one that cannot be mistaken.
 */
export function findHeader(rows: readonly string[][], options: ReadOptions): number {
  const top = rows.slice(0, TITLE_ROWS);
  const widths = top.map((cells) => cells.filter((cell) => !isBlank(cell)).length);
  const named = [...top.keys()].filter((at) => {
    if (!namesColumns(top[at], options) || (at > 0 && top[at].some((cell) => /^\d+$/.test(cell)))) return false;
    return (
      widths.slice(0, at).every((width) => width < widths[at]) ||
      (namesText(top[at], options) && (widths[at - 1] < widths[at] || widths[at] === 1))
    );
  });
  // A title such as "Tweets" has a usual name too.
  return (
    named.find((at) => widths[at] > 1) ??
    named.find((at) => namesText(top[at], options)) ??
    named[0] ??
    widths.indexOf(Math.max(...widths))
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

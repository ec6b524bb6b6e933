// Tells a file's format. Its extension decides where it can, and text is lines unless it is plainly something else.
import { extensionOf, type InputFormat } from "./format-names.ts";
import { findDelimiter, findHeader, namesColumns, namesText } from "./header.ts";
import { type Input, isBlank } from "./input.ts";
import { columnOf, entityColumn, holdsEntityTags, layoutOf } from "./layout.ts";
import { badInput } from "./problems.ts";
import { sampleRows } from "./rows.ts";

/** Inline marks may be in a file of any format. */
type Detected = Exclude<InputFormat, "inline">;

const EXTENSIONS = new Map<string, Detected>([
  ["jsonl", "jsonl"],
  ["ndjson", "jsonl"],
  ["json", "json"],
  ["js", "json"],
  ["conllu", "conllu"],
  ["crfsuite", "crfsuite"],
  ["gs", "neel"],
]);

const STRING = String.raw`"(?:[^"\\]|\\.)*"`;
/** A post may start with a bracket too, so JSON must show a key, or a string that ends as an item does. */
const JSON_START = new RegExp(
  String.raw`^(?:\[?\s*\{\s*${STRING}\s*:|\[\s*\[?\s*${STRING}\s*(?:,\s*(?:["{]|$)|\]$)|\[?\s*[[{]$|\[\]$|window\.YTD\.|Grailbird\.data\.)`,
);

/** Formats whose first line gives them away. */
const SIGNATURES: [RegExp, Detected][] = [
  [/^\|\d+\|,\|/, "neel-posts"],
  [/^Tweet ?ID:.*NETAG:/i, "fire"],
  [/^\d+\t\d+\t\d+\t(?:http|NIL)[^\t]*\t[\d.]+\t\w+$/, "neel"],
  [/^\d{10,}\t\d+\t\d+\t\d+(?:\t\S+)?$/, "calcs"],
];
const MENTION = /^[^\t]*\t[^\t]*\t\d+\t\d+\t[^\t\d][^\t]*\t[^\t]+\t*$/;
const ID_AND_TEXT = /^[^\t]+\t[^\t]*$/;

function tokenFormat({ head, options }: Input): Detected | undefined {
  if (head.some((line) => /^1\t(?:[^\t]+\t){5}(?:\d+|_)(?:\t[^\t]+){3}$/.test(line))) return "conllu";
  const layout = layoutOf(head);
  const { tabbed, width, regularity, posts } = layout;
  const rows = posts.flat();
  const hasAttributes = rows.every((cells) => cells.slice(1).some((cell) => cell.includes("=")));
  if (tabbed && rows.length > 0 && hasAttributes && holdsEntityTags(layout, 0)) return "crfsuite";
  if (width < 2 || regularity < 0.6) return undefined;
  const hasBreaks = posts.length > 1 && rows.length > posts.length;
  // "plan B" and "Hawaii Five O" are posts.
  const isTagged = rows.length > 1 && rows.some((cells) => cells.slice(1).some((cell) => /^[BIS]-./i.test(cell)));
  if (entityColumn(layout, 0) >= 0 && (tabbed || hasBreaks || isTagged)) return "conll";
  if (regularity < 0.9 || rows.filter((cells) => cells.some((cell) => cell.includes(" "))).length > rows.length / 10)
    return undefined;
  if (tabbed) return hasBreaks || !options.ignoreLabels ? "conll" : undefined;
  // Other tags are a few codes in one case, unlike the last words of posts.
  const [words, tags] = [0, width - 1].map((column) => new Set(columnOf(layout, column).flat()));
  const areCodes = [...tags].every((tag) => tag === tag.toUpperCase() || tag === tag.toLowerCase());
  return hasBreaks && areCodes && tags.size <= words.size / 2 ? "conll" : undefined;
}

/** Whether a file that is not named as a table is one. "Like,comment,share" is a post unless rows follow it. */
function isTable({ head, options }: Input, extension: string): boolean {
  const delimiter = findDelimiter(head, options, ",");
  const rows = sampleRows(head.slice(0, 100), delimiter[0]);
  const at = findHeader(rows, options);
  const [names = [], ...body] = rows.slice(at).filter((cells) => !cells.every(isBlank));
  const isSure = namesText(names, options);
  if (names.length < 2 && !(isSure && extension === "")) return false;
  if (delimiter === "\t" && names.length > 1 && at === 0 && namesColumns(names, options)) return true;
  // In prose a space follows a comma.
  const fits = (cells: string[]): boolean =>
    cells.length === names.length && (isSure || !cells.some((cell) => cell[0] === " "));
  const fitting = body.filter(fits).length;
  const allFit = fitting > 0 && fitting === body.length;
  if (isSure) return allFit || (names.length > 1 && delimiter.length === 1 && fitting > 0);
  if (extension === "txt" || at > 0 || !fits(names)) return false;
  if (namesColumns(names, options)) return fitting > 0 && fitting >= body.length / 2;
  // With no name that we know, the table's reader stops and lists the choices.
  const areNames = names.every((name) => /^(?:\p{L}[\p{L}\p{N}_ ()#-]{0,30})?$/u.test(name));
  return allFit && areNames && (fitting > 1 || names.includes("id"));
}

/** Whether the format of a pipe that has given only this line can be told without waiting for more. */
export function standsAlone(line: string): boolean {
  const names = line.replaceAll('"', "").split(/[,;\t|]/);
  return names.length === 1 ? !namesText(names, {}) : line.includes(", ") || !namesColumns(names, {});
}

export function detectFormat(input: Input): Detected {
  const { file, head, options } = input;
  const extension = extensionOf(file);
  const lines = head.filter((line) => !isBlank(line));
  const first = lines[0]?.slice(0, 4096).trim() ?? "";
  if (first.startsWith("PK\u0003\u0004") || extension === "xlsx") return "xlsx";
  if (/^%PDF-\d/.test(first)) throw badInput("This is a PDF.", "Save its posts as text, CSV or xlsx.", { file });
  if (head.slice(0, 20).join("").slice(0, 1000).split("\0").length > 4) {
    throw badInput("This is not text.", "Save it as UTF-8, CSV or xlsx, or give --encoding or --from.", { file });
  }
  const known = EXTENSIONS.get(extension) ?? SIGNATURES.find(([pattern]) => pattern.test(first))?.[1];
  if (known) return known;
  if (extension === "csv") return "csv";
  if (/^(?:conll\d*|iob[12]?|bio|bioes)$/.test(extension)) return tokenFormat(input) ?? "conll";
  if (JSON_START.test(first)) return "json";
  const byToken = tokenFormat(input);
  // A first token may be the word "text", but then its tag is no column's name.
  const startsWithToken = byToken && /\s(?:[BIS]-\S+|[A-Z]{1,5})$/.test(first);
  const mentions = lines.filter((line) => MENTION.test(line)).length;
  const hasHeader = namesColumns(first.split(/[,;\t|]/), options);
  if (mentions > 0 && !hasHeader && (mentions > lines.length / 2 || MENTION.test(first) || ID_AND_TEXT.test(first)))
    return "mentions";
  if (byToken && (startsWithToken || !hasHeader)) return byToken;
  if (isTable(input, extension)) return first.includes("\t") ? "tsv" : "csv";
  if (byToken || options.tokenColumn || Number(options.tagColumn)) return byToken ?? "conll";
  if (options.textField) return "csv";
  if (/^\d{6,}\t/.test(first) || (/\.posts(?:\.\w+){0,2}$/.test(file) && first.includes("\t"))) return "fire-posts";
  return extension === "tsv" ? "tsv" : "lines";
}

// Tells a file's format from its name and first lines.
import { extensionOf, type InputFormat } from "./format-names.ts";
import { findDelimiter, findHeader, namesColumns } from "./header.ts";
import { type Input, isBlank } from "./input.ts";
import { entityColumn, holdsEntityTags, layoutOf } from "./layout.ts";
import { badInput } from "./problems.ts";
import { sampleRows } from "./rows.ts";

const EXTENSIONS = new Map<string, InputFormat>([
  ["jsonl", "jsonl"],
  ["ndjson", "jsonl"],
  ["json", "json"],
  ["js", "json"],
  ["conllu", "conllu"],
  ["crfsuite", "crfsuite"],
  ["gs", "neel"],
]);

const CONLL_EXTENSION = /^(?:conll\d*|iob[12]?|bio|bioes)$/;
const STRING = String.raw`"(?:[^"\\]|\\.)*"`;
/** A post may start with a bracket too, so JSON must show a key, or a string that ends as an item does. */
const JSON_START = new RegExp(
  String.raw`^(?:\[?\s*\{\s*${STRING}\s*:|\[\s*\[?\s*${STRING}\s*(?:,\s*(?:["{]|$)|\]$)|\[?\s*[[{]$|\[\]$|window\.YTD\.|Grailbird\.data\.)`,
);

/** Formats whose first line gives them away. */
const SIGNATURES: [RegExp, InputFormat][] = [
  [/^\|\d+\|,\|/, "neel-posts"],
  [/^Tweet ?ID:.*NETAG:/i, "fire"],
  [/^\d+\t\d+\t\d+\t(?:http|NIL)[^\t]*\t[\d.]+\t\w+$/, "neel"],
  [/^\d{10,}\t\d+\t\d+\t\d+(?:\t\S+)?$/, "calcs"],
];
const MENTION = /^[^\t]*\t[^\t]*\t\d+\t\d+\t[^\t\d][^\t]*\t[^\t]+\t*$/;
const ID_AND_TEXT = /^[^\t]+\t[^\t]*$/;

function tokenFormat({ head, options }: Input): InputFormat | undefined {
  if (head.some((line) => /^1\t(?:[^\t]+\t){5}(?:\d+|_)(?:\t[^\t]+){3}$/.test(line))) return "conllu";
  const layout = layoutOf(head);
  const rows = layout.posts.flat();
  const hasAttributes = rows.every((cells) => cells.slice(1).some((cell) => cell.includes("=")));
  if (layout.tabbed && rows.length > 0 && hasAttributes && holdsEntityTags(layout, 0)) return "crfsuite";
  if (layout.width < 2 || layout.regularity < 0.6) return undefined;
  // "plan B" and "Hawaii Five O" are posts, so one line of words proves nothing.
  if (entityColumn(layout, 0) >= 0 && (layout.tabbed || rows.length > 1)) return "conll";
  const hasWords = rows.filter((cells) => cells.some((cell) => cell.includes(" "))).length <= rows.length / 10;
  const hasBreaks = head.some(isBlank) && rows.length > layout.posts.length;
  const isLikely = options.ignoreLabels ? hasBreaks && (layout.tabbed || rows.length > 20) : hasBreaks || layout.tabbed;
  return layout.regularity >= 0.9 && hasWords && isLikely ? "conll" : undefined;
}

/** Where the header is, if a row near the top reads as one: several short names, among them one that we know. */
function headerAt({ head, options }: Input): number | undefined {
  // Padding is not allowed for: "post, then sleep" is a post.
  const rows = sampleRows(head.slice(0, 100), findDelimiter(head, options, ",")[0]);
  const at = findHeader(rows, options);
  const names = rows[at] ?? [];
  const areNames = names.every((name) => /^(?:[\p{L}\p{N}_#][\p{L}\p{N}_#. -]{0,40})?$/u.test(name));
  const fitsBody = rows
    .slice(at + 1, at + 3)
    .every((cells) => cells.length === names.length || isBlank(cells.join("")));
  return names.length > 1 && areNames && fitsBody && namesColumns(names, options) ? at : undefined;
}

export function detectFormat(input: Input): InputFormat {
  const { file, head, options } = input;
  const extension = extensionOf(file);
  const lines = head.filter((line) => !isBlank(line));
  const first = lines[0]?.slice(0, 4096).trim() ?? "";
  if (first.startsWith("PK\u0003\u0004") || extension === "xlsx") return "xlsx";
  if (head.slice(0, 20).join("").slice(0, 1000).split("\0").length > 4) {
    throw badInput("This is not text.", "Save it as UTF-8, CSV or xlsx, or give --encoding or --from.", { file });
  }
  const known = EXTENSIONS.get(extension) ?? SIGNATURES.find(([pattern]) => pattern.test(first))?.[1];
  if (known) return known;
  if (extension === "csv") return "csv";
  if (CONLL_EXTENSION.test(extension)) return tokenFormat(input) ?? "conll";
  if (JSON_START.test(first)) return "json";
  const header = headerAt(input);
  const mentions = lines.filter((line) => MENTION.test(line)).length;
  const hasMentions = mentions > lines.length / 2 || (mentions > 0 && (MENTION.test(first) || ID_AND_TEXT.test(first)));
  if (hasMentions && header !== 0) return "mentions";
  const byToken = tokenFormat(input);
  // A first token may be the word "text", but then its tag is no column's name.
  const isHeader = header === 0 && !(byToken && /\s(?:[BIS]-\S+|[A-Z]{1,5})$/.test(first));
  if (isHeader || (extension === "tsv" && header !== undefined && !byToken)) return "tsv";
  if (byToken) return byToken;
  if (options.textField) return "csv";
  if (options.tagColumn || options.tokenColumn) return "conll";
  if (/^\d{6,}\t/.test(first) || /\.posts(?:\.\w+){0,2}$/.test(file)) return "fire-posts";
  return extension === "tsv" ? "tsv" : "lines";
}

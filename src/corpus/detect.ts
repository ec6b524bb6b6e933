// Tells a file's format from its name and first lines.
import { extensionOf, type InputFormat } from "./formats.ts";
import { type Input, isBlank } from "./input.ts";
import { entityColumn, holdsEntityTags, layoutOf } from "./layout.ts";

const EXTENSIONS = new Map<string, InputFormat>([
  ["jsonl", "jsonl"],
  ["ndjson", "jsonl"],
  ["json", "json"],
  ["conllu", "conllu"],
  ["crfsuite", "crfsuite"],
]);

const CONLL_EXTENSION = /^(?:conll\d*|iob[12]?|bio|bioes)$/;
const JSON_START =
  /^\s*(?:\{\s*"(?:[^"\\]|\\.){0,200}"\s*:|\[\s*(?:\{\s*"|\[?\s*"(?:[^"\\]|\\.)*"\s*[,\]])|[[{]\s*$|\[\s*\{\s*$|\[\]$)/;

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

export function detectFormat(input: Input): InputFormat {
  const { file, head, options } = input;
  const extension = extensionOf(file);
  const named = EXTENSIONS.get(extension);
  if (named) return named;
  if (CONLL_EXTENSION.test(extension) || options.tagColumn || options.tokenColumn) {
    return tokenFormat(input) ?? "conll";
  }
  return JSON_START.test(head.find((line) => !isBlank(line)) ?? "") ? "json" : (tokenFormat(input) ?? "lines");
}

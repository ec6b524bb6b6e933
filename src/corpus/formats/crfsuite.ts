// CRFsuite's attribute files: the tag, then tab-separated attributes, each with an optional `:weight`.

import { type Attribute, type Document, fromTokens, type Span } from "../../core/document.ts";
import { WordCache } from "../../core/text/word-cache.ts";
import { blocksOf, type Input, mapBlocks } from "../input.ts";
import { badInput, quote } from "../problems.ts";
import { detectScheme } from "../schemes.ts";
import { applyTags, oneCell, tokenTable } from "../tagged.ts";
import type { WriterFactory } from "../writer.ts";

/** The attribute that holds the token itself, by its usual names. */
const WORD = /\t(?:w|word|token|w\[0\]|w0|word\.lower(?:\(\))?)=((?:[^\t:\\]|\\[^\t]?)*)/;
/** Distinct attributes remembered, so that the common ones are parsed and stored once. */
const REMEMBERED = 2 ** 16;

const escapeName = (name: string): string => oneCell(name).replace(/[\\:]/g, "\\$&");
const unescapeName = (name: string): string => (name.includes("\\") ? name.replace(/\\([\\:])/g, "$1") : name);

/** Undefined if its weight is not a number. */
function parseAttribute(cell: string): Attribute | undefined {
  if (!/[\\:]/.test(cell)) return cell;
  let colon = 0;
  for (; colon < cell.length && cell[colon] !== ":"; colon++) if (cell[colon] === "\\") colon++;
  const name = unescapeName(cell.slice(0, colon));
  if (colon >= cell.length) return name;
  const weight = colon === cell.length - 1 ? Number.NaN : Number(cell.slice(colon + 1));
  if (!Number.isFinite(weight)) return undefined;
  return weight === 1 ? name : [name, weight];
}

/** The cells after the tag, but for empty ones. */
function cellsOf(line: string): Span[] {
  const cells: Span[] = [];
  for (let start = line.indexOf("\t") + 1; start > 0 && start < line.length; ) {
    const tab = line.indexOf("\t", start);
    const end = tab < 0 ? line.length : tab;
    if (end > start) cells.push({ start, end });
    start = end + 1;
  }
  return cells;
}

function tagOf(line: string): string {
  const tab = line.indexOf("\t");
  return unescapeName(tab < 0 ? line : line.slice(0, tab));
}

export function readCrfsuite(input: Input): AsyncIterable<Document[]> {
  const { file, options } = input;
  const scheme = options.inputScheme ?? detectScheme(blocksOf(input.head).map((block) => block.map(tagOf)));
  const parsed: (Attribute | undefined)[] = [];
  const known = new WordCache(REMEMBERED, (cell, slot) => {
    parsed[slot] = parseAttribute(cell);
  });

  function attributesOf(line: string, number: number): Attribute[] {
    const cells = cellsOf(line);
    const slots = known.slotsOf(line, cells);
    return cells.map(({ start, end }, index) => {
      const attribute = parsed[slots[index]];
      if (attribute !== undefined) return attribute;
      const cause = `The weight of ${quote(line.slice(start, end))} is not a number.`;
      throw badInput(cause, "Write a colon in a name as \\:.", { file, line: number });
    });
  }

  return mapBlocks(input, (lines, first) => {
    const post = fromTokens(lines.map((line) => unescapeName(WORD.exec(line)?.[1] ?? "_")));
    post.attributes = lines.map((line, index) => attributesOf(line, first + index));
    post.source = { file, line: first };
    if (options.ignoreLabels) return post;
    return applyTags(post, lines.map(tagOf), scheme, (index) => ({ file, line: first + index }));
  });
}

function formatAttribute(attribute: Attribute): string {
  return typeof attribute === "string" ? escapeName(attribute) : `${escapeName(attribute[0])}:${attribute[1]}`;
}

/** A post with no attributes of its own is given its words and columns. */
export const writeCrfsuite: WriterFactory = (options, report) => ({
  write(document) {
    const { words, tags, origins } = tokenTable(document, options, report);
    const columns = Object.entries(document.columns ?? {});
    const lines = origins.map((origin, index) => {
      const attributes = document.attributes?.[origin] ?? [
        `w[0]=${words[index]}`,
        ...columns.map(([name, values]) => `${name}[0]=${values[origin]}`),
      ];
      return `${[tags?.[index] ?? "O", ...attributes].map(formatAttribute).join("\t")}\n`;
    });
    return lines.length > 0 ? `${lines.join("")}\n` : "";
  },
});

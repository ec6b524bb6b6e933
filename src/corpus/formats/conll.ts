// A token on each line, in columns, with a blank line between posts.

import { type Document, fromTokens } from "../../core/document.ts";
import { MixtagError } from "../../core/errors.ts";
import { type Input, mapBlocks } from "../input.ts";
import {
  columnOf,
  entityColumn,
  isNumbered,
  isSurelyComment,
  type Layout,
  layoutOf,
  NAMED_COMMENT,
  splitCells,
} from "../layout.ts";
import { badInput, quote } from "../problems.ts";
import { locateTokens, oneCell, tagReader, tokenTable } from "../tagged.ts";
import type { WriterFactory } from "../writer.ts";

function position(choice: number | string, { width }: Layout, file: string): number {
  const column = Number(choice);
  if (Number.isInteger(column) && column >= 1 && column <= width) return column - 1;
  throw new MixtagError("usage", `There is no column ${choice}.`, `Give a position from 1 to ${width}.`, { file });
}

/** The columns, from 0, of the token, of the tag (-1 if none) and of further inputs. */
function chooseColumns({ options, file }: Input, layout: Layout): { token: number; tag: number; others: number[] } {
  const { tokenColumn, tagColumn, ignoreLabels } = options;
  const numbered = isNumbered(layout);
  const token = tokenColumn ? position(tokenColumn, layout, file) : Number(numbered);
  let tag = tagColumn === "none" ? -1 : tagColumn ? position(tagColumn, layout, file) : entityColumn(layout, token);
  if (tag < 0 && !tagColumn && !ignoreLabels && layout.width > token + 1) tag = layout.width - 1;
  const all = Array.from({ length: layout.width }, (_, column) => column);
  return {
    token,
    tag,
    others: all.filter((column) => column !== token && column !== tag && (column > 0 || !numbered)),
  };
}

export function readConll(input: Input): AsyncIterable<Document[]> {
  const { file, options } = input;
  const layout = layoutOf(input.head);
  const { tabbed, width } = layout;
  const { token, tag, others } = chooseColumns(input, layout);
  const readTags = tag < 0 || options.ignoreLabels ? undefined : tagReader(columnOf(layout, tag), options);
  const isComment = (line: string): boolean =>
    isSurelyComment(line) || (/^# [^\t]*$/.test(line) && (tabbed || splitCells(line, false).length !== width));

  return mapBlocks(input, (lines, first) => {
    const rows: string[][] = [];
    const numbers: number[] = [];
    const comments: [string, string][] = [];
    for (let index = 0; index < lines.length; index++) {
      const line = lines[index];
      if (rows.length === 0 && line[0] === "#" && isComment(line)) {
        const [, name, value] = NAMED_COMMENT.exec(line) ?? [];
        if (name) comments.push([name, value]);
      } else if (!line.startsWith("-DOCSTART-")) {
        const cells = width === 1 ? [line] : splitCells(line, tabbed);
        if (cells.length !== width) {
          const cause = `${quote(line)} has ${cells.length} column${cells.length === 1 ? "" : "s"}, not ${width}.`;
          throw badInput(cause, "Correct it, or give --skip-invalid or --from.", { file, line: first + index });
        }
        rows.push(cells);
        numbers.push(first + index);
      }
    }
    if (rows.length === 0) return undefined;
    const words = rows.map((cells) => cells[token]);
    const { text, ...fields }: Record<string, string> = Object.fromEntries(comments);
    const tokens = text === undefined ? undefined : locateTokens(text, words);
    const post: ReturnType<typeof fromTokens> = tokens ? { text, tokens } : fromTokens(words);
    post.source = { file, line: numbers[0] };
    if (Object.keys(fields).length > 0) post.fields = fields;
    const valuesOf = (column: number): string[] => rows.map((cells) => cells[column].trim());
    if (others.length > 0) post.columns = Object.fromEntries(others.map((column) => [column + 1, valuesOf(column)]));
    return readTags?.(post, valuesOf(tag), (index) => ({ file, line: numbers[index] })) ?? post;
  });
}

/** Writes the token, any further columns and then the tag. */
export const writeConll: WriterFactory = (options, report) => ({
  write(document) {
    const { words, tags, origins } = tokenTable(document, options, report);
    const columns = Object.values(document.columns ?? {});
    const lines = words.map((word, index) => {
      const cells = [word, ...columns.map((values) => values[origins[index]] || "_"), ...(tags ? [tags[index]] : [])];
      return `${cells.map(oneCell).join("\t")}\n`;
    });
    return lines.length > 0 ? `${lines.join("")}\n` : "";
  },
});

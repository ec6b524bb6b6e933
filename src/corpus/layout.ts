// How a file with a token on each line is laid out, learnt from its first lines.
import { blocksOf } from "./input.ts";
import { areEntityTags, isOutside } from "./schemes.ts";

export interface Layout {
  /** Columns are parted by tabs, so tokens may hold spaces. */
  tabbed: boolean;
  /** The usual number of columns, and the share of lines that have it. */
  width: number;
  regularity: number;
  /** Those lines' cells: [post][token][column]. */
  posts: string[][][];
}

export function splitCells(line: string, tabbed: boolean): string[] {
  if (!tabbed || !line.includes("\t")) return line.split(/[ \t]+/).filter(Boolean);
  const cells = line.split("\t");
  while (cells.length > 2 && cells[cells.length - 1].trim() === "") cells.pop();
  return cells;
}

/** `# name = value`. Not every line that starts so is a comment: `#Goa O` and `# O` are tokens. */
export const NAMED_COMMENT = /^# ?([\w.]+(?: \w+)?) = ?([^\t]*)$/;

/** MultiCoNER's `# id …`, with `domain=en` after a tab, has as many cells as its tokens' lines. */
const ID_COMMENT = /^# id \S+\s+\w+=\S*\s*$/;

export const isSurelyComment = (line: string): boolean => NAMED_COMMENT.test(line) || ID_COMMENT.test(line);

export function layoutOf(head: readonly string[]): Layout {
  const blocks = blocksOf(head.filter((line) => !isSurelyComment(line) && !line.startsWith("-DOCSTART-")));
  const lines = blocks.flat();
  const tabbed = lines.filter((line) => line.trimEnd().includes("\t")).length * 2 >= lines.length;
  const rows = blocks.map((block) => block.map((line) => splitCells(line, tabbed)));
  const counts = new Map<number, number>();
  for (const { length } of rows.flat()) counts.set(length, (counts.get(length) ?? 0) + 1);
  const [width, count] = [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0])[0] ?? [2, 0];
  const posts = rows.map((post) => post.filter(({ length }) => length === width));
  return { tabbed, width, regularity: count / (lines.length || 1), posts };
}

export function columnOf({ posts }: Layout, column: number): string[][] {
  return posts.map((post) => post.map((cells) => cells[column].trim()));
}

/** Whether a column holds tags such as O and B-PER. */
export function holdsEntityTags(layout: Layout, column: number): boolean {
  return areEntityTags(columnOf(layout, column).flat());
}

/** The last column after `tokenColumn` that holds entity tags, or -1. One that is all O is the last resort. */
export function entityColumn(layout: Layout, tokenColumn: number): number {
  const columns = Array.from({ length: layout.width }, (_, column) => column).filter(
    (column) => column > tokenColumn && holdsEntityTags(layout, column),
  );
  if (columns.at(-1) === layout.width - 1) return layout.width - 1;
  return columns.findLast((column) => !columnOf(layout, column).flat().every(isOutside)) ?? columns.at(-1) ?? -1;
}

/** Whether the first column only numbers each post's tokens. */
export function isNumbered({ posts, width }: Layout): boolean {
  const counts = (post: string[][]): boolean => post.every(([cell], index) => Number(cell) === index + 1);
  return width > 2 && posts.every(counts);
}

import Table from "cli-table3";

const NO_LINES = ["top", "top-mid", "top-left", "top-right", "bottom", "bottom-mid", "bottom-left", "bottom-right"]
  .concat("left", "left-mid", "mid", "mid-mid", "right", "right-mid")
  .map((part) => [part, ""]);

/** A score from 0 to 1 as a percentage with conlleval's two decimals. */
export const percent = (score: number): string => (100 * score).toFixed(2);

/** Users' text as one line that cannot steer the terminal. */
export const printable = (text: string): string => text.replace(/\p{Cc}/gu, " ");

/** Aligned columns without rules. The first `left` hold text, the rest figures. */
export function textTable(head: string[], rows: (string | number)[][], left = 1): string {
  const table = new Table({
    head: head.map(printable),
    colAligns: head.map((_, column) => (column < left ? "left" : "right")),
    chars: { ...Object.fromEntries(NO_LINES), middle: "  " },
    style: { head: [], border: [], "padding-left": 0, "padding-right": 0 },
  });
  for (const row of rows) table.push(row.map((cell) => printable(`${cell}`)));
  return table.toString().replace(/ +$/gm, "");
}

export const OFFSET_UNITS = ["utf16", "codepoint", "utf8"] as const;
export type OffsetUnit = (typeof OFFSET_UNITS)[number];

/** For each UTF-16 index of `text`, up to and including its length, the same position counted in `unit`. */
export function offsetTable(text: string, unit: OffsetUnit): Int32Array {
  const table = new Int32Array(text.length + 1);
  let index = 0;
  for (const character of text) {
    const point = character.codePointAt(0) as number;
    const bytes = point < 0x80 ? 1 : point < 0x800 ? 2 : point < 0x10000 ? 3 : 4;
    const width = unit === "utf8" ? bytes : unit === "codepoint" ? 1 : character.length;
    table.fill(table[index] + width, index + 1, index + character.length + 1);
    index += character.length;
  }
  return table;
}

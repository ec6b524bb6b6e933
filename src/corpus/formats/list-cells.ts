// Lists in a table's cells, as JSON or as Python prints them: `['a', "b's"]`, `[(0, 4, 'LOC')]`, or NumPy's `[0 1]`.

const ITEM =
  /[\s,:]*(?:([[({])|([\])}])|'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|(-?[\d.]+(?:e[+-]?\d+)?|[A-Za-z]+))/gsy;
const WORDS = new Map<string, unknown>(
  Object.entries({ True: true, true: true, False: false, false: false, None: null, null: null }),
);
const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t", b: "\b", f: "\f" };

function unescapeString(text: string): string {
  return text.replace(/\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U000[\da-f]{5}|.)/gs, (_, code: string) => {
    return code.length > 1 ? String.fromCodePoint(Number.parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? code);
  });
}

/** The list that a cell holds, if it holds one and nothing else. */
export function parseList(cell: string): unknown[] | undefined {
  if (cell[0] !== "[") return undefined;
  const open: unknown[][] = [];
  for (const { 0: all, 1: opener, 2: closer, 3: single, 4: double, 5: word, index } of cell.matchAll(ITEM)) {
    if (opener) {
      if (open.push([]) > 8) return undefined;
      continue;
    }
    let value: unknown = word
      ? WORDS.has(word)
        ? WORDS.get(word)
        : Number(word)
      : unescapeString(single ?? double ?? "");
    if (Number.isNaN(value)) return undefined;
    if (closer) {
      const items = open.pop() as unknown[];
      if (open.length === 0) return cell.slice(index + all.length).trim() === "" ? items : undefined;
      value =
        closer === "}" ? Object.fromEntries(items.flatMap((key, at) => (at % 2 ? [] : [[key, items[at + 1]]]))) : items;
    }
    open[open.length - 1].push(value);
  }
}

// Corpora spell the same few types in many ways.

const SPELLINGS = [
  /^per(?:s|son)?$/,
  /^loc(?:ation)?$/,
  /^org(?:ani[sz]ation)?$/,
  /^prod(?:uct)?$/,
  /^(?:cw|(?:creative)?work|workofart)$/,
];

const bare = (label: string): string => label.toLowerCase().replace(/[\s_-]/g, "");

/** Whether two labels differ only as spellings of one name do: `Food` and `FOOD`, or `PER` and `person`. */
export function isSameType(first: string, second: string): boolean {
  const [a, b] = [bare(first), bare(second)];
  return a === b || SPELLINGS.some((spelling) => spelling.test(a) && spelling.test(b));
}

/** The first two labels that only a slip of typing sets apart, such as `Food` and `FOOD`. */
export function twinsIn(labels: readonly string[]): [first: string, second: string] | undefined {
  const typed = new Map<string, string>();
  for (const label of new Set(labels)) {
    const key = label.normalize("NFKC").toUpperCase().replace(/\.$/, "");
    const first = typed.get(key);
    if (first !== undefined) return [first, label];
    typed.set(key, label);
  }
  return undefined;
}

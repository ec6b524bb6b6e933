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

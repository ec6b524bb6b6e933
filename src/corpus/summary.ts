// The most-mentioned entities of each type.

import type { Document } from "../core/document.ts";
import { fold, normalize } from "../core/text/words.ts";

export interface NameCount {
  /** The commonest spelling. */
  name: string;
  count: number;
  /** Its spellings, commonest first. */
  spellings: string[];
}

export interface LabelSummary {
  label: string;
  mentions: number;
  names: NameCount[];
}

/** Names kept for one type. Past that the rarer half is forgotten, so memory stays flat. */
const NAMES = 100_000;
const SPELLINGS = 8;

/** What `#NewYork`, `new york` and `NEW-YORK` share. Latin accents go; the marks of other scripts stay. */
export function nameKey(name: string): string {
  const lower = fold(name).toLowerCase();
  const bare = normalize(lower, "NFD").replace(/(?<=[a-z])[\u0300-\u036f]+|[^\p{L}\p{N}\p{M}+]/gu, "");
  return bare || lower;
}

interface Tally {
  count: number;
  spellings: Map<string, number>;
}

const byCount = <Key>([, a]: [Key, Tally], [, b]: [Key, Tally]): number => b.count - a.count;

export class EntityCounter {
  posts = 0;
  /** Whether rare names were forgotten, so that a count may be a little low. */
  approximate = false;
  private readonly labels = new Map<string, { mentions: number; names: Map<string, Tally> }>();

  add({ entities = [] }: Document): void {
    this.posts++;
    for (const { text, label } of entities) {
      // A slice would keep alive the whole chunk of the file that it was cut from.
      const spelling = [...text].join("");
      const type = this.labels.get(label) ?? { mentions: 0, names: new Map<string, Tally>() };
      this.labels.set(label, type);
      type.mentions++;
      const key = nameKey(spelling);
      const tally = type.names.get(key) ?? { count: 0, spellings: new Map<string, number>() };
      type.names.set(key, tally);
      tally.count++;
      const seen = tally.spellings.get(spelling) ?? 0;
      if (seen > 0 || tally.spellings.size < SPELLINGS) tally.spellings.set(spelling, seen + 1);
      if (type.names.size <= NAMES) continue;
      type.names = new Map([...type.names].sort(byCount).slice(0, NAMES / 2));
      this.approximate = true;
    }
  }

  /** The `top` names of each type, the most-mentioned type first. */
  summary(top = 20): LabelSummary[] {
    const summaries = [...this.labels].map(([label, { mentions, names }]) => ({
      label,
      mentions,
      names: [...names]
        .sort(byCount)
        .slice(0, top)
        .map(([, { count, spellings: counts }]) => {
          const spellings = [...counts].sort((a, b) => b[1] - a[1]).map(([spelling]) => spelling);
          return { name: spellings[0], count, spellings };
        }),
    }));
    return summaries.sort((a, b) => b.mentions - a.mentions);
  }
}

// Teachers miss the same frequent names again and again, mostly in lower-case Hindi and Bengali. A short list mends that.
import { readFileSync } from "node:fs";
import { TagSet } from "../../src/core/sequence/tag-set.ts";
import { tokenize } from "../../src/core/text/tokenize.ts";
import { CERTAIN } from "../../src/models/neural/distill/soft-targets.ts";
import type { Example } from "../../src/models/neural/network/example.ts";
import { LABELS } from "./sources.ts";

const NONE = "NONE";
/** The share of a corrected token's probability that the teacher keeps. */
const KEPT = 0.12;
const LONGEST = 6;
const tags = new TagSet(LABELS);

export const knownNames = Object.fromEntries(
  [...LABELS, NONE].map((label) => {
    const file = new URL(`../../data/model-labelled/names/${label}.txt`, import.meta.url);
    return [label, readFileSync(file, "utf8").trimEnd().split("\n")];
  }),
);

const wordsOf = (text: string, tokens = tokenize(text)): string[] =>
  tokens.map(({ start, end }) => text.slice(start, end).toLowerCase());
const labelOf = new Map(
  Object.entries(knownNames).flatMap(([label, names]) => names.map((name) => [wordsOf(name).join(" "), label])),
);

/** Leaves alone a listed name that the teacher takes for part of a longer one, or for a name of another type. */
export function corrected({ document, soft = new Uint8Array() }: Example): Example {
  const words = wordsOf(document.text, document.tokens);
  const rows = Uint8Array.from(soft);
  const share = (token: number, tag: number): number => (rows[token * tags.size + tag] ?? 0) / CERTAIN;
  const inside = (token: number): number =>
    LABELS.reduce((sum, label) => sum + share(token, tags.opening(label) + 1), 0);
  for (let first = 0; first < words.length; first++) {
    let end = Math.min(first + LONGEST, words.length);
    while (end > first && !labelOf.has(words.slice(first, end).join(" "))) end--;
    if (end === first) continue;
    const label = labelOf.get(words.slice(first, end).join(" ")) as string;
    const isOther =
      end === first + 1 && label !== NONE && 1 - share(first, 0) - share(first, tags.opening(label)) > 0.85;
    if (inside(first) < 0.4 && inside(end) < 0.4 && !isOther) {
      const opening = label === NONE ? 0 : tags.opening(label);
      const isSurname = label === "PERSON" && share(first - 1, opening) > 0.5;
      for (let token = first; token < end; token++) {
        const row = rows.subarray(token * tags.size, (token + 1) * tags.size);
        row.set(row.map((value) => value * KEPT));
        row[opening && (token > first || isSurname) ? opening + 1 : opening] += (1 - KEPT) * CERTAIN;
      }
    }
    first = end - 1;
  }
  return { document, soft: rows };
}

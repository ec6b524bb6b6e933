// Dividing a corpus by post, with each type spread evenly and copies of a post kept together.
import * as z from "zod";
import type { Document } from "../core/document.ts";
import { MixtagError } from "../core/errors.ts";
import { parseWith } from "../core/options.ts";
import { fingerprint } from "../core/text/fingerprint.ts";
import { seededRandom, shuffle } from "../core/util/random.ts";

export const splitOptions = z.object({
  ratio: z
    .array(z.number().positive())
    .min(1)
    .optional()
    .describe("the parts' shares: train,test or train,dev,test (default: 80,10,10)"),
  folds: z.int().min(2).optional().describe("make this many equal folds instead"),
  seed: z.int().default(1).describe("the same seed gives the same parts"),
});

export type SplitOptions = z.input<typeof splitOptions>;

function tooFew(posts: number, parts: number): MixtagError {
  return new MixtagError(
    "input",
    `${posts} posts cannot fill ${parts} parts.`,
    "Ask for fewer parts; copies of a post count once.",
  );
}

/** Copies of one post. Its counts are by kind: 0 is posts, and each label is a further kind. */
interface Group {
  members: number[];
  counts: Map<number, number>;
}

function groupsOf(documents: readonly Document[]): { groups: Group[]; totals: number[] } {
  const groups = new Map<number, Group>();
  const kinds = new Map<string, number>();
  const totals = [0];
  for (const [index, { text, entities = [] }] of documents.entries()) {
    const key = fingerprint(text);
    const group: Group = groups.get(key) ?? { members: [], counts: new Map() };
    groups.set(key, group);
    group.members.push(index);
    for (const { label } of entities) if (!kinds.has(label)) kinds.set(label, kinds.size + 1);
    for (const kind of [0, ...entities.map(({ label }) => kinds.get(label) as number)]) {
      group.counts.set(kind, (group.counts.get(kind) ?? 0) + 1);
      totals[kind] = (totals[kind] ?? 0) + 1;
    }
  }
  return { groups: [...groups.values()], totals };
}

/**
 * For each post, the index of its part. Groups are dealt at random, those with the rarest type first, each to the part
 * that it leaves least full for its share, in posts and in every type that it holds.
 */
function assignParts(documents: readonly Document[], shares: readonly number[], seed = 1): number[] {
  const { groups, totals } = groupsOf(documents);
  if (groups.length < shares.length) throw tooFew(groups.length, shares.length);
  const rarest = ({ counts }: Group): number =>
    counts.size === 1 ? Number.MAX_VALUE : Math.min(...[...counts.keys()].filter(Boolean).map((kind) => totals[kind]));
  const dealt = shuffle(groups, seededRandom(seed))
    .map((group) => ({ ...group, rarest: rarest(group) }))
    .sort((a, b) => b.members.length - a.members.length || a.rarest - b.rarest);
  const sum = shares.reduce((total, share) => total + share, 0);
  const held = shares.map(() => totals.map(() => 0));
  const parts = new Array<number>(documents.length);
  for (const [position, { members, counts }] of dealt.entries()) {
    // The last groups go to any part that is still empty.
    const mustFill = held.filter(([posts]) => posts === 0).length >= dealt.length - position;
    const costs = shares.map((share, part) => {
      if (mustFill && held[part][0] > 0) return Number.POSITIVE_INFINITY;
      const fullness = (kind: number, count: number): number =>
        (held[part][kind] + count / 2) / ((totals[kind] * share) / sum);
      // A part that has all its posts takes more only when every part has.
      let cost = fullness(0, members.length) > 1 ? 1e6 * fullness(0, members.length) : 0;
      for (const [kind, count] of counts) cost += (fullness(kind, count) * count) / totals[kind];
      return cost;
    });
    const part = costs.indexOf(Math.min(...costs));
    for (const [kind, count] of counts) held[part][kind] += count;
    for (const member of members) parts[member] = part;
  }
  return parts;
}

/** The parts, or the folds, each in the corpus's order. A single ratio, such as 0.8 or 80, leaves the rest for testing. */
export function splitCorpus<Post extends Document>(documents: readonly Post[], options: SplitOptions = {}): Post[][] {
  const { ratio, folds, seed } = parseWith(splitOptions, options);
  if (ratio && folds) throw new MixtagError("usage", "Both a ratio and folds were given.", "Choose one.");
  if (folds && folds > documents.length) throw tooFew(documents.length, folds);
  let shares = folds ? new Array<number>(folds).fill(1) : (ratio ?? [80, 10, 10]);
  if (shares.length === 1 && !folds) shares = [shares[0], (shares[0] < 1 ? 1 : 100) - shares[0]];
  if (shares[1] <= 0)
    throw new MixtagError("usage", "That ratio leaves nothing for testing.", "Give one such as 80,20.");
  const parts = shares.map((): Post[] => []);
  for (const [index, part] of assignParts(documents, shares, seed).entries()) parts[part].push(documents[index]);
  return parts;
}

/** For each of `folds` folds, that fold and all the other posts. */
export function crossFolds<Post extends Document>(
  documents: readonly Post[],
  folds: number,
  seed?: number,
): { train: Post[]; test: Post[] }[] {
  const parts = splitCorpus(documents, { folds, seed });
  return parts.map((test) => {
    const held = new Set(test);
    return { train: documents.filter((post) => !held.has(post)), test };
  });
}

import type { Document, Span } from "../core/document.ts";
import { alignEntities, splitTokens } from "../core/text/align.ts";
import { tokenize } from "../core/text/tokenize.ts";
import { scoreEntities } from "./score.ts";

export interface Agreement {
  posts: number;
  /** Cohen's kappa over tokens, each being of one type or none. Null where chance alone would agree on all. */
  kappa: number | null;
  /** Exact-match F1 of one person's entities against the other's. Null where neither marked any. */
  f1: number | null;
}

function typeOfEachToken(document: Document, tokens: Span[]): string[] {
  const types = tokens.map(() => "");
  for (const { first, last, label } of alignEntities({ ...document, tokens }).spans) types.fill(label, first, last + 1);
  return types;
}

/** How far two labellings of the same posts, in the same order, agree. */
export function agreementOf(ones: readonly Document[], others: readonly Document[]): Agreement {
  const [first, second] = [ones, others].map((documents) => documents.map(({ entities = [] }) => entities));
  const spans = scoreEntities(first, second);
  const tallies = [new Map<string, number>(), new Map<string, number>()];
  let total = 0;
  let agreed = 0;
  for (const [post, one] of ones.entries()) {
    const tokens = splitTokens(one.tokens ?? tokenize(one.text), [...first[post], ...second[post]]);
    const types = [typeOfEachToken(one, tokens), typeOfEachToken(others[post], tokens)];
    for (const [side, tally] of tallies.entries()) {
      for (const type of types[side]) tally.set(type, (tally.get(type) ?? 0) + 1);
    }
    total += tokens.length;
    agreed += types[0].filter((type, token) => type === types[1][token]).length;
  }
  let chance = 0;
  for (const [type, count] of tallies[0]) chance += (count * (tallies[1].get(type) ?? 0)) / total ** 2;
  return {
    posts: ones.length,
    kappa: total > 0 && chance < 1 ? (agreed / total - chance) / (1 - chance) : null,
    f1: spans.gold + spans.predicted > 0 ? spans.f1 : null,
  };
}

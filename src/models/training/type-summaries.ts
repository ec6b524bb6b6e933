import type { Document, Entity } from "../../core/document.ts";
import { matchesOf, scoreEntities } from "../../evaluate/score.ts";
import type { TypeSummary } from "./summary.ts";

/** A post that a model did not learn from, and what the model finds in it. */
export interface HeldOutPost {
  document: Document;
  found: readonly Entity[];
  /** The names that the model did learn, in lower case. */
  learnt: ReadonlySet<string>;
}

/** How well each label was learnt. `taught` has every name of the training posts, in lower case. */
export function summariseTypes(
  labels: readonly string[],
  taught: readonly { label?: string; key: string }[],
  posts: readonly HeldOutPost[],
): TypeSummary[] {
  const gold = posts.map(({ document }) => document.entities ?? []);
  const judged = posts.map(({ document, found }) =>
    found.filter(({ label }) => document.labelled?.includes(label) ?? true),
  );
  const scores = scoreEntities(gold, judged).labels;
  const unseen = posts.flatMap(({ learnt }, at) => {
    const hits = new Set(matchesOf(gold[at], judged[at]).map(([entity]) => entity));
    return gold[at]
      .filter(({ text }) => !learnt.has(text.toLowerCase()))
      .map((name) => ({ ...name, hit: hits.has(name) }));
  });
  return labels.map((label) => {
    const names = unseen.filter((name) => name.label === label);
    const missed = names.flatMap(({ hit, text }) => (hit ? [] : text));
    return {
      label,
      names: new Set(taught.flatMap((name) => (name.label === label ? name.key : []))).size,
      heldOut: scores[label]?.gold ? scores[label] : undefined,
      unseen: { count: names.length, found: names.length - missed.length, missed },
    };
  });
}

// Checks a model that few-shot.ts has trained: on its held-out posts, on posts about other things, and on the user's
// unlabelled posts, where what it finds can join her list.

import type { Entity, TokenizedDocument } from "../../../core/document.ts";
import { groupBy } from "../../../core/util/groups.ts";
import type { Suggestion, TrainingSummary, TypeSummary } from "../../training/summary.ts";
import { summariseTypes } from "../../training/type-summaries.ts";
import { spanOf, textOf } from "../network/rewrite.ts";
import { type FewShotResult, foundIn } from "./few-shot.ts";
import { NO_TYPE } from "./segments.ts";

/** The weight of likeness to the known names in a suggestion's score. The rest is the model's own score. */
const LIKENESS = 0.25;
const MOST_SUGGESTIONS = 200;

/** What the new model finds in a post, without cutting a token. */
type Find = (document: TokenizedDocument) => Entity[];

function typesOf({ head, posts, trials }: FewShotResult): TypeSummary[] {
  const heldOut = foundIn(trials, head).map((found, at) => ({ ...trials[at], found }));
  return summariseTypes(head.labels, posts.flat(), heldOut);
}

function elsewhereIn({ head, unrelated }: FewShotResult, find: Find): TrainingSummary["elsewhere"] {
  const elsewhere = { posts: unrelated.length, finds: [] as string[], oldNames: 0, lost: [] as string[] };
  for (const post of unrelated) {
    const added = find(post[0].document).filter(({ label }) => head.labels.includes(label));
    elsewhere.finds.push(...added.map(({ text }) => text));
    for (const old of post.filter(({ type }) => type !== NO_TYPE)) {
      const span = spanOf(old);
      elsewhere.oldNames++;
      if (added.some(({ start, end }) => start < span.end && end > span.start)) elsewhere.lost.push(textOf(old));
    }
  }
  return elsewhere;
}

/** The model's finds and the lookalikes, ranked by the evidence of both. */
function suggestionsIn({ head, posts, unlabelled, lookalikes }: FewShotResult, find: Find): Suggestion[] {
  const known = new Set(posts.flat().flatMap(({ key, label }) => (label === undefined ? [] : key)));
  const documents = new Set(unlabelled.map(([{ document }]) => document));
  const keyOf = ({ text }: Entity): string => text.toLowerCase();
  const finds = groupBy(
    [...documents].flatMap(find).filter(({ label }) => head.labels.includes(label)),
    keyOf,
  );
  const alike = new Map(lookalikes.map((lookalike) => [lookalike.segments[0].key, lookalike]));
  const suggestions = [...new Set([...finds.keys(), ...alike.keys()])].flatMap((key) => {
    const [best] = (finds.get(key) ?? []).toSorted((a, b) => (b.score ?? 1) - (a.score ?? 1));
    const { label = "", rank = 0, isKnown, segments = [] } = alike.get(key) ?? {};
    const own = segments.filter(({ document }) => documents.has(document));
    if (known.has(key) || (!best && own.length === 0)) return [];
    // The model was taught against a common lookalike, so its score says nothing there.
    const evidence = best?.score ?? (!isKnown && own.some(({ near }) => near) ? rank : 0);
    return {
      name: best?.text ?? textOf(own[0]),
      label: best?.label ?? label,
      score: Math.round(100 * ((1 - LIKENESS) * evidence + LIKENESS * rank)) / 100,
      mentions: Math.max(finds.get(key)?.length ?? 0, own.length),
    };
  });
  return suggestions.sort((a, b) => b.score - a.score || b.mentions - a.mentions).slice(0, MOST_SUGGESTIONS);
}

export function summarise(
  result: FewShotResult,
  find: Find,
  { listed, extending }: Record<"listed" | "extending", boolean>,
): TrainingSummary {
  return {
    types: typesOf(result),
    listed,
    elsewhere: extending && result.unrelated.length > 0 ? elsewhereIn(result, find) : undefined,
    suggestions: suggestionsIn(result, find),
  };
}

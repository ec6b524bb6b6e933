import type { Document, Entity } from "../../core/document.ts";
import { fingerprint } from "../../core/text/fingerprint.ts";
import { matchesOf, type Scores, scoreEntities } from "../../evaluate/score.ts";
import type { Review } from "./protocol.ts";

/** A prediction at least this sure, where the labels say otherwise, is worth a second look. */
const CONFIDENT = 0.8;
const MOST_SUSPECTS = 200;

export interface Example {
  id: number;
  document: Document;
}

/** Trains a model and gives what it finds in `scored`. */
type Learn = (training: Document[], scored: Document[]) => Promise<Entity[][]>;

const goldOf = (examples: readonly Example[]): Entity[][] => examples.map(({ document }) => document.entities ?? []);

export function withoutLabels(examples: readonly Example[]): Document[] {
  return examples.map(({ document }) => ({ ...document, entities: undefined, tags: undefined }));
}

/** Scores what was found in each post on the types that the post was labelled for. */
export function scoreOn(examples: readonly Example[], found: readonly Entity[][]): Scores {
  const judged = examples.map(({ document: { labelled } }, at) =>
    found[at].filter(({ label }) => labelled?.includes(label) ?? true),
  );
  return scoreEntities(goldOf(examples), judged);
}

function suspectsAmong(examples: readonly Example[], found: readonly Entity[][]): Review["suspects"] {
  return examples.flatMap(({ id, document: { entities: gold = [] } }, at) => {
    const agreed = new Set(matchesOf(gold, found[at]).map(([, entity]) => entity));
    const confidence = found[at].reduce(
      (most, entity) => Math.max(most, agreed.has(entity) ? 0 : (entity.score ?? 0)),
      0,
    );
    return confidence >= CONFIDENT ? [{ post: id, confidence, gold, predicted: found[at] }] : [];
  });
}

/**
 * The learning curve at an eighth, a quarter and a half of the training posts, and the labels that deserve a second
 * look. A model repeats the labels that it learnt from, so each half of the posts is judged by the other half's model.
 */
export async function reviewOf(
  training: Example[],
  heldOut: Example[],
  learn: Learn,
): Promise<Pick<Review, "curve" | "suspects">> {
  const shuffled = training
    .map((example) => ({ example, place: fingerprint(example.document.text) }))
    .sort((a, b) => a.place - b.place)
    .map(({ example }) => example);
  const first = (share: number): Example[] => shuffled.slice(0, Math.floor(share * shuffled.length));
  const [half, otherHalf] = [first(1 / 2), shuffled.slice(first(1 / 2).length)];
  const steps = [
    { part: first(1 / 8), judged: [] },
    { part: first(1 / 4), judged: [] },
    { part: half, judged: [...otherHalf, ...heldOut] },
    { part: otherHalf, judged: half, offCurve: true },
  ];
  const curve: Review["curve"] = [];
  let suspects: Review["suspects"] = [];
  for (const { part, judged, offCurve } of steps) {
    if (!goldOf(part).some((entities) => entities.length > 0)) continue;
    const scored = offCurve ? [] : heldOut;
    const documents = part.map(({ document }) => document);
    const found = await learn(documents, withoutLabels([...judged, ...scored]));
    suspects = suspects.concat(suspectsAmong(judged, found));
    if (!offCurve) curve.push({ posts: part.length, f1: scoreOn(heldOut, found.slice(judged.length)).f1 });
  }
  return { curve, suspects: suspects.sort((a, b) => b.confidence - a.confidence).slice(0, MOST_SUSPECTS) };
}

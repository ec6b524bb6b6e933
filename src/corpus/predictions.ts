// Telling a model's predictions from labels. A prediction has a score, and a label has none.
import type { Document } from "../core/document.ts";
import { badInput } from "./problems.ts";

const isScored = ({ entities }: Document): boolean => entities?.some(({ score }) => score !== undefined) ?? false;

/** Marks the predicted posts of one file. Among scored posts, one with no entities is a prediction too. */
export function predictionMarker(): (batch: readonly Document[]) => Document[] {
  let scored = false;
  return (batch) => {
    scored ||= batch.some(isScored);
    return batch.map((post) =>
      scored && (post.entities?.length === 0 || isScored(post)) ? { ...post, predicted: true } : post,
    );
  };
}

/** The post with its entities as labels, whoever made them. */
export function asLabelled({ predicted: _, ...post }: Document): Document {
  return post.entities ? { ...post, entities: post.entities.map(({ score: _score, ...entity }) => entity) } : post;
}

/** Stops a model's output from being learnt from, or scored against, by mistake. */
export function refusePredictions({ predicted, source }: Document): void {
  if (!predicted) return;
  const remedy = "Give labelled posts or, to take these as labels, --accept-predictions.";
  throw badInput("These entities are a model's predictions, not labels.", remedy, source);
}

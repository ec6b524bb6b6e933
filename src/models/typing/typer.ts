// Typing gives a label to a span that is already known. mentions.ts reads the span and its context, features.ts and
// encoder.ts make a row of numbers of it, and one of classifiers/ labels the row. train.ts fits these to examples.ts.

import { type Entity, entityAt, type TokenizedDocument } from "../../core/document.ts";
import { MixtagError } from "../../core/errors.ts";
import { argmax } from "../../core/matrix/matrix.ts";
import type { Host, Model, ModelData } from "../../core/model/model.ts";
import { Classifier, type ClassifierData } from "./classifiers/classifier.ts";
import { type FeatureResources, type Fitted, MentionEncoder } from "./encoder.ts";
import type { Mention } from "./mentions.ts";
import type { TypingRecipe } from "./recipe.ts";

export interface TypingData extends ModelData {
  kind: "typing";
  recipe: TypingRecipe;
  /** The vectors and helper models that its features read. The name is part of the file format. */
  borrowed: FeatureResources;
  fitted: Fitted;
  classifier: ClassifierData<string>;
}

/** A model that finds nothing: it gives a type to each entity that a post comes with, never reading their labels. */
export async function openTyper(data: TypingData, host: Host): Promise<Model> {
  const encoder = await MentionEncoder.open(data.borrowed, host);
  const classifier = new Classifier(data.classifier);
  const { classes } = classifier;

  function mentionsOf(document: TokenizedDocument): Mention[] {
    if (document.entities) return encoder.mentions(document, document.entities);
    const remedy = "Give posts with `entities`, or let it follow a tagger with --retype.";
    throw new MixtagError(
      "input",
      "A typing model labels given spans, and this post has none.",
      remedy,
      document.source,
    );
  }

  function typed(mentions: readonly Mention[]): Entity[] {
    if (mentions.length === 0) return [];
    const scores = classifier.scores(encoder.rows(mentions, data.fitted));
    return mentions.map((mention, row) => {
      const best = argmax(scores, row * classes.length, classes.length);
      return { ...entityAt(mention.post.text, mention, classes[best]), score: scores[row * classes.length + best] };
    });
  }

  if (!data.borrowed.encoder) return { find: (document) => typed(mentionsOf(document)) };
  return {
    async findAll(documents, signal) {
      const mentions = documents.map(mentionsOf);
      await encoder.prepare(mentions.flat(), { signal });
      return mentions.map(typed);
    },
  };
}

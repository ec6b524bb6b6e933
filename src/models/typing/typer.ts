// Typing gives a label to a span that is already known. mentions.ts reads the span and its context, features.ts and
// encoder.ts make a row of numbers of it, and one of classifiers/ labels the row. train.ts fits these to examples.ts.

import { type Entity, entityAt, type TokenizedDocument } from "../../core/document.ts";
import { MixtagError } from "../../core/errors.ts";
import { argmax } from "../../core/matrix/matrix.ts";
import type { Model, ModelData } from "../../core/model/model.ts";
import { Classifier, type ClassifierData } from "./classifiers/classifier.ts";
import { type FeatureResources, type Fitted, MentionEncoder } from "./encoder.ts";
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
export class Typer implements Model {
  private readonly classifier: Classifier<string>;

  private constructor(
    private readonly data: TypingData,
    private readonly encoder: MentionEncoder,
  ) {
    this.classifier = new Classifier(data.classifier);
  }

  static async open(data: TypingData): Promise<Typer> {
    return new Typer(data, await MentionEncoder.open(data.borrowed));
  }

  find(document: TokenizedDocument): Entity[] {
    const { text, entities, source } = document;
    if (!entities) {
      const remedy = "Give posts with `entities`, or let it follow a tagger with --retype.";
      throw new MixtagError("input", "A typing model labels given spans, and this post has none.", remedy, source);
    }
    if (entities.length === 0) return [];
    const { classes } = this.classifier;
    const scores = this.classifier.scores(
      this.encoder.rows(this.encoder.mentions(document, entities), this.data.fitted),
    );
    return entities.map((span, row) => {
      const best = argmax(scores, row * classes.length, classes.length);
      return { ...entityAt(text, span, classes[best]), score: scores[row * classes.length + best] };
    });
  }
}

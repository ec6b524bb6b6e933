// A linear model is a list of steps (recipe.ts), such as word lists, clusters and taggers (steps/). Each step annotates
// a sentence with a layer, which later steps read through feature templates (features/). A tagger step is trained by
// learners/; if another step reads it, it is called a helper. train.ts trains the steps in order, and this file runs
// them.

import type { Entity, TokenizedDocument } from "../../core/document.ts";
import type { Model, ModelData } from "../../core/model/model.ts";
import { Vocabulary } from "../../core/phrases/vocabulary.ts";
import { applyTokenStyle, type TokenStyle } from "../../core/text/token-style.ts";
import type { Sentence } from "./features/sentence.ts";
import { answeringSteps, kindOfStep, type LinearRecipe, readSteps } from "./recipe.ts";
import { sentencesOf, withFinerTokens } from "./sentences.ts";
import type { Step, Steps } from "./step.ts";

export interface PipelineData extends ModelData {
  kind: "linear";
  recipe: LinearRecipe;
  tokenStyle: TokenStyle;
  /** What each step learnt, by its name. */
  trained: Record<string, unknown>;
}

/** A linear model: its recipe's steps, run in order. */
export class Pipeline implements Model {
  private readonly annotators: { name: string; step: Step; wanted: boolean; read: boolean }[];

  private constructor(
    readonly data: PipelineData,
    readonly steps: Steps,
  ) {
    const answering = answeringSteps(data.recipe.steps);
    const read = readSteps(data.recipe.steps);
    this.annotators = [...steps]
      .filter(([, step]) => step.annotate)
      .map(([name, step]) => ({ name, step, wanted: answering.has(name), read: read.has(name) }));
  }

  static async open(data: PipelineData): Promise<Pipeline> {
    const steps = new Map<string, Step>();
    const vocabulary = new Vocabulary();
    for (const spec of data.recipe.steps)
      steps.set(spec.name, await kindOfStep(spec).open(spec, data.trained[spec.name], steps, vocabulary));
    return new Pipeline(data, steps);
  }

  /** The post's sentences, with every step's layer, or if `sparing` with only what the answer needs. */
  annotate(document: TokenizedDocument, sparing = false): Sentence[] {
    const gate = sparing ? this.annotators[this.annotators.length - 1].step.gate : undefined;
    const { tokenStyle, recipe } = this.data;
    const sentences = sentencesOf(
      withFinerTokens(document, applyTokenStyle(tokenStyle, document.text, document.tokens)),
      recipe,
    );
    for (const sentence of sentences) {
      for (const { name, step, wanted, read } of this.annotators) {
        const layer = step.annotate?.(sentence, wanted, read || !sparing) ?? {};
        sentence.layers[name] = layer;
        if (name === gate && !layer.entities?.length) break;
      }
    }
    return sentences;
  }

  find(document: TokenizedDocument): Entity[] {
    const { name } = this.annotators[this.annotators.length - 1];
    // Gold labels must not guide segmentation.
    const sentences = this.annotate(document.entities ? { ...document, entities: undefined } : document, true);
    const entitiesOf = ({ layers }: Sentence): Entity[] => layers[name]?.entities ?? [];
    return sentences.length === 1 ? entitiesOf(sentences[0]) : sentences.flatMap(entitiesOf);
  }

  columns(document: TokenizedDocument): Record<string, string[]> {
    const sentences = this.annotate({ ...document, entities: undefined });
    const shown = this.annotators.slice(0, -1).filter(({ step }) => step.gives === "tags");
    return Object.fromEntries(
      shown.map(({ name }) => {
        const byStart = new Map(
          sentences.flatMap(({ document, layers }) =>
            document.tokens.map(({ start }, t) => [start, layers[name].tags?.[t]] as const),
          ),
        );
        return [name, document.tokens.map(({ start }) => byStart.get(start) ?? "_")];
      }),
    );
  }
}

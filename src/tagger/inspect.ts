import * as z from "zod";
import type { ScoredEntity } from "../core/document.ts";
import { MixtagError } from "../core/errors.ts";
import { parseWith } from "../core/options.ts";
import { tokenize } from "../core/text/tokenize.ts";
import { mainTaggers } from "../models/linear/customise.ts";
import { describeTraining, explainSpan, type TokenExplanation, taggersOf } from "../models/linear/inspect.ts";
import type { LinearData } from "../models/linear/learners/scorer.ts";
import { Pipeline } from "../models/linear/pipeline.ts";
import type { Tagger } from "./tagger.ts";

export const inspectOptions = z.strictObject({
  text: z.string().optional().describe("a post whose entities to explain"),
  span: z
    .string()
    .min(1)
    .optional()
    .describe("explain these words of the post instead, whether they were found or not"),
});

export interface Inspection {
  kind: string;
  labels: readonly string[];
  recipe: { name: string };
  /** Distinct labelled posts that it learnt from. */
  posts: number;
  training: string[];
  /** For each tagger of a linear model, and each of its tags. */
  strongest: Record<string, LinearData["strongest"]>;
  entities?: ScoredEntity[];
  explanations?: TokenExplanation[];
}

/** What a model is made of and, given a text, why a linear one labels it as it does. */
export function inspect(tagger: Tagger, options: z.input<typeof inspectOptions> = {}): Inspection {
  const { text, span } = parseWith(inspectOptions, options);
  const { data, model } = tagger;
  const strongest = Object.fromEntries(taggersOf(data).map(([name, { strongest }]) => [name, strongest]));
  const summary = {
    kind: data.kind,
    labels: data.labels,
    recipe: data.recipe,
    posts: data.fingerprints.length,
    training: describeTraining(data),
    strongest,
  };
  if (text === undefined && span === undefined) return summary;
  if (!(model instanceof Pipeline)) {
    throw new MixtagError(
      "usage",
      `A model of kind "${data.kind}" has no features to explain a span by.`,
      "Train one with --recipe linear.",
    );
  }
  const start = text?.indexOf(span ?? "") ?? -1;
  if (text === undefined || start < 0)
    throw new MixtagError("usage", `The text does not hold "${span}".`, "Give --text a post that holds the span.");
  const entities = tagger.tag(text);
  const document = { text, tokens: tokenize(text) };
  const names = mainTaggers(model.data.recipe).map(({ name }) => name);
  const spans = span === undefined ? entities : [{ start, end: start + span.length }];
  return { ...summary, entities, explanations: spans.flatMap((range) => explainSpan(model, document, range, names)) };
}

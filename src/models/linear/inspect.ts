import type { Span, TokenizedDocument } from "../../core/document.ts";
import type { ModelData } from "../../core/model/model.ts";
import type { LinearData } from "./learners/scorer.ts";
import type { Pipeline, PipelineData } from "./pipeline.ts";
import type { TaggerStep } from "./steps/tagger.ts";

/** Why one tagger gave one token its tag and not the runner-up. */
export interface TokenExplanation {
  step: string;
  token: string;
  tag: string;
  probability: number;
  rival: string;
  /** How much each feature favours `tag` over `rival`, largest effect first. */
  features: [feature: string, effect: number][];
}

/** The trained taggers of a linear model, by step name. Other kinds have none. */
export function taggersOf(data: ModelData): [step: string, tagger: LinearData][] {
  if (data.kind !== "linear") return [];
  const { recipe, trained } = data as PipelineData;
  return recipe.steps.filter(({ type }) => type === "tagger").map(({ name }) => [name, trained[name] as LinearData]);
}

/** A line for each tagger. */
export function describeTraining(data: ModelData): string[] {
  if (data.devF1 !== undefined) return [`dev F1 ${(100 * data.devF1).toFixed(2)}`];
  return taggersOf(data).map(([name, { learner, weights, training, outsideBias }]) => {
    const dev = training.devF1 === undefined ? "" : `, dev F1 ${(100 * training.devF1).toFixed(2)}`;
    const bias = outsideBias === 0 ? "" : `, bias against O ${outsideBias}`;
    return `${name}: ${learner}, ${training.iterations} iterations, loss ${training.loss.toFixed(3)}, ${weights.values.length} weights${bias}${dev}`;
  });
}

/** Explains the tokens that overlap `span`, for each of the taggers named. */
export function explainSpan(
  pipeline: Pipeline,
  document: TokenizedDocument,
  span: Span,
  names: readonly string[],
): TokenExplanation[] {
  return pipeline.annotate(document).flatMap((sentence) =>
    names.flatMap((step) => {
      const scorer = (pipeline.steps.get(step) as TaggerStep).scorer();
      const { lattice, extractor } = scorer;
      const { weights, transitions, outsideBias } = pipeline.data.trained[step] as LinearData;
      const { text, tokens } = sentence.document;
      const { names: tags, size } = lattice.tags;
      const scores = scorer.score(sentence);
      const path = lattice.bestPath(scores, tokens.length).slice();
      const marginals = lattice.marginals(scores, tokens.length);
      const weightOf = (key: number, tag: number): number => {
        const attribute = weights.keys.indexOf(key);
        if (attribute < 0) return 0;
        const at = weights.tags.subarray(weights.starts[attribute], weights.starts[attribute + 1]).indexOf(tag);
        return at < 0 ? 0 : weights.values[weights.starts[attribute] + at];
      };

      return tokens.flatMap(({ start, end }, t): TokenExplanation[] => {
        if (end <= span.start || start >= span.end) return [];
        const tag = path[t];
        const row = marginals.subarray(t * lattice.stride, t * lattice.stride + size);
        const rival = row.reduce(
          (best, value, other) => (other !== tag && (best === tag || value > row[best]) ? other : best),
          tag,
        );
        const moves = transitions.subarray((t > 0 ? path[t - 1] : size) * lattice.stride);
        const onward = (from: number): number =>
          transitions[t + 1 < tokens.length ? from * lattice.stride + path[t + 1] : (size + 1) * lattice.stride + from];
        const exits = (own: number): number =>
          own === 0 ? Number(t + 1 < tokens.length && path[t + 1] > 0) : Number(t === 0 || path[t - 1] === 0);
        const features: [string, number][] = [
          ...extractor
            .describe(sentence, t)
            .map(({ name, key, value }): [string, number] => [
              name,
              value * (weightOf(key, tag) - weightOf(key, rival)),
            ]),
          [t > 0 ? `after ${tags[path[t - 1]]}` : "at the start", moves[tag] - moves[rival]],
          [t + 1 < tokens.length ? `before ${tags[path[t + 1]]}` : "at the end", onward(tag) - onward(rival)],
          ["bias against O", outsideBias * (exits(tag) - exits(rival))],
        ];
        const felt = features.filter(([, effect]) => effect !== 0).sort((a, b) => Math.abs(b[1]) - Math.abs(a[1]));
        return [
          {
            step,
            token: text.slice(start, end),
            tag: tags[tag],
            probability: row[tag],
            rival: tags[rival],
            features: felt,
          },
        ];
      });
    }),
  );
}

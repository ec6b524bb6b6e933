// Scoring, in order: line-up.ts puts predictions on the gold text, select.ts keeps and renames the types asked for, and
// score.ts counts matches. bootstrap.ts, confusion.ts and mistakes.ts add intervals, a matrix and a list of errors.

import { type Document, type Entity, labelsOf } from "../core/document.ts";
import { MixtagError } from "../core/errors.ts";
import type { ModelData } from "../core/model/model.ts";
import { type Control, parseWith } from "../core/options.ts";
import { fingerprint } from "../core/text/fingerprint.ts";
import { batches } from "../core/util/batches.ts";
import { pause } from "../core/util/pause.ts";
import { refusePredictions } from "../corpus/predictions.ts";
import type { Scheme } from "../corpus/schemes.ts";
import { bootstrap, countsByPost, type Difference, type Interval, pairedBootstrap } from "./bootstrap.ts";
import { type Confusion, compareTokens, entityConfusion, pairBySpan } from "./confusion.ts";
import { lineUp, widenToTokens } from "./line-up.ts";
import { type Mistake, mistakesIn } from "./mistakes.ts";
import { evaluateOptions, type MatchOptions, type ScoringOptions } from "./options.ts";
import { type Scores, scoreEntities } from "./score.ts";
import { checkLabels, selectEntities } from "./select.ts";
import { predictedScheme, schemeOf, wellFormed } from "./strict.ts";

/** What scoring needs of a `Tagger`. */
export interface Predictor {
  readonly data: ModelData;
  readonly labels: readonly string[];
  tagAll(posts: readonly Document[]): Promise<Entity[][]>;
}

/** A model to run, or its output: one document for each gold post. */
export type System = Predictor | readonly Document[];

export interface EvaluateOptions extends ScoringOptions, Control {
  model?: Predictor;
  predictions?: readonly Document[];
  /** A second system, for a paired comparison. */
  baseline?: System;
  /** The gold tags' scheme, for strict scoring (default: detected). */
  inputScheme?: Scheme;
}

export interface Evaluation extends Scores {
  /** `lenient` is conlleval's reading of tags. */
  mode: "lenient" | "strict";
  untyped: boolean;
  posts: number;
  tokens: number;
  /** The share of tokens with the right tag. */
  accuracy: number;
  /** Of `f1`, by resampling posts. */
  interval?: Interval;
  baseline?: Difference & { f1: number };
  /** For a model: how many of the posts it was trained on, and `f1` on the others. */
  overlap?: { posts: number; unseenF1: number };
  confusion: { entities: Confusion; tokens: Confusion };
  errors?: Mistake[];
}

const BATCH = 256;

const isModel = (system: System): system is Predictor => !Array.isArray(system);

/** What a model may see of a gold post: no label, and the spans only if its job is to type them. */
function question({ entities = [], tags: _tags, labelled: _labelled, ...post }: Document, model: Predictor): Document {
  if (model.data.kind !== "typing") return post;
  return { ...post, entities: entities.map((entity) => ({ ...entity, label: "" })) };
}

async function runModel(model: Predictor, gold: readonly Document[], control: Control): Promise<Entity[][]> {
  const found: Entity[][] = [];
  for await (const batch of batches(gold, BATCH)) {
    found.push(...(await model.tagAll(batch.map((post) => question(post, model)))));
    control.onProgress?.({ task: "scoring posts", done: found.length, total: gold.length });
    await pause(control.signal);
  }
  return found;
}

/** `scheme` is the gold data's, given when tags are to be read strictly. */
async function predict(
  system: System,
  gold: readonly Document[],
  options: MatchOptions,
  control: Control,
  scheme?: Scheme,
): Promise<Entity[][]> {
  const warn = (message: string): void => control.onWarning?.(message);
  checkLabels(gold, isModel(system) ? system.labels : labelsOf(system), options, warn);
  const found = isModel(system)
    ? await runModel(system, gold, control)
    : lineUp(gold, scheme ? wellFormed(system, predictedScheme(system, scheme)) : system, warn);
  return gold.map((post, at) => selectEntities(post, widenToTokens(post, found[at]), options));
}

/** Refuses posts that nobody labelled, which would otherwise count as having no entities. */
export function checkLabelled(gold: readonly Document[]): void {
  if (gold.length === 0) throw new MixtagError("input", "There are no posts to score.", "Give a labelled corpus.");
  gold.forEach(refusePredictions);
  const bare = gold.find(({ entities }) => !entities);
  if (bare) {
    const remedy = "Score against a labelled corpus, where a post without entities has an empty list or O tags.";
    throw new MixtagError("input", "This post has no labels.", remedy, bare.source);
  }
}

/** For each post, whether it is among those with these fingerprints. */
export function seenAmong(posts: readonly Document[], fingerprints: Iterable<number>): boolean[] {
  const known = new Set(fingerprints);
  return posts.map(({ text }) => known.has(fingerprint(text)));
}

/** Scores a model, or a system's predictions, against labelled posts. */
export async function evaluate(gold: readonly Document[], options: EvaluateOptions): Promise<Evaluation> {
  const { model, predictions, baseline, inputScheme, signal, onProgress, onWarning, ...given } = options;
  const control = { signal, onProgress, onWarning };
  const settings = parseWith(evaluateOptions, given);
  const system = model ?? predictions;
  if (!system || (model && predictions)) {
    throw new MixtagError("usage", "There must be one thing to score.", "Give a model or predictions, not both.");
  }
  checkLabelled(gold);
  if (baseline && settings.samples === 0) {
    throw new MixtagError("usage", "A comparison with a baseline needs resamples.", "Give --samples above 0.");
  }

  const scheme = settings.strict ? (inputScheme ?? schemeOf(gold)) : undefined;
  const posts = scheme ? wellFormed(gold, scheme) : gold;
  const wanted = posts.map((post) => selectEntities(post, post.entities ?? [], settings));
  const found = await predict(system, gold, settings, control, scheme);
  const pairings = wanted.map((entities, post) => pairBySpan(entities, found[post]));
  const { tokens, accuracy, confusion } = compareTokens(gold, wanted, found);
  const result: Evaluation = {
    ...scoreEntities(wanted, found),
    mode: settings.strict ? "strict" : "lenient",
    untyped: settings.untyped ?? false,
    posts: gold.length,
    tokens,
    accuracy,
    confusion: { entities: entityConfusion(pairings.flat()), tokens: confusion },
  };

  const counts = countsByPost(wanted, found);
  if (settings.samples > 0) result.interval = bootstrap(counts, settings);
  if (baseline) {
    const rival = await predict(baseline, gold, settings, control, scheme);
    const comparison = pairedBootstrap(counts, countsByPost(wanted, rival), settings);
    result.baseline = { f1: scoreEntities(wanted, rival).f1, ...comparison };
  }
  if (model) {
    const seen = seenAmong(gold, model.data.fingerprints);
    const unseen = (entities: Entity[][]): Entity[][] => entities.filter((_, post) => !seen[post]);
    const count = seen.filter(Boolean).length;
    result.overlap = { posts: count, unseenF1: scoreEntities(unseen(wanted), unseen(found)).f1 };
    if (count > 0) onWarning?.(`The model was trained on ${count} of these ${gold.length} posts.`);
  }
  if (settings.errors) result.errors = gold.flatMap((post, at) => mistakesIn(post, at, pairings[at]));
  return result;
}

// Scoring, in order: predict.ts runs a model, line-up.ts puts predictions on the gold text, select.ts keeps and renames
// the types asked for, and score.ts counts matches. bootstrap.ts, confusion.ts and mistakes.ts add intervals, a matrix
// and a list of errors.

import type { Document, Entity } from "../core/document.ts";
import { MixtagError } from "../core/errors.ts";
import type { FindOptions } from "../core/model/find-options.ts";
import { type Control, parseWith, refuseUnused } from "../core/options.ts";
import { fingerprint } from "../core/text/fingerprint.ts";
import { Cleaner, postFilters } from "../corpus/clean.ts";
import { refusePredictions } from "../corpus/predictions.ts";
import type { Scheme } from "../corpus/schemes.ts";
import { bootstrap, countsByPost, type Difference, type Interval, pairedBootstrap } from "./bootstrap.ts";
import { type Confusion, compareTokens, entityConfusion, pairBySpan } from "./confusion.ts";
import { widenToTokens } from "./line-up.ts";
import { type Mistake, mistakesIn } from "./mistakes.ts";
import { evaluateOptions, type MatchOptions, type ScoringOptions } from "./options.ts";
import { isModel, type Predictor, predict, type System, typesOffered } from "./predict.ts";
import { type Scores, scoreEntities } from "./score.ts";
import { checkNames, pairTypes, selectEntities, type TypePairing, typesOf } from "./select.ts";
import { predictedScheme, schemeOf, wellFormed } from "./strict.ts";

export interface EvaluateOptions extends ScoringOptions, Control {
  model?: Predictor;
  predictions?: readonly Document[];
  /** A second system, for a paired comparison. The options for finding entities do not apply to it. */
  baseline?: System;
  /** The gold tags' scheme, for strict scoring (default: detected). */
  inputScheme?: Scheme;
  /** The types that the corpus was labelled for, where these posts are too few to show them all. */
  goldTypes?: readonly string[];
}

export interface Evaluation extends Scores {
  /** `lenient` is conlleval's reading of tags. */
  mode: "lenient" | "strict";
  untyped: boolean;
  posts: number;
  tokens: number;
  /** The share of tokens with the right tag. */
  accuracy: number;
  /** How many entities were left out, by type, because the gold posts were not labelled for that type. */
  unscored: Record<string, number>;
  /** Of `f1`, by resampling posts. */
  interval?: Interval;
  baseline?: Difference & { f1: number };
  /** For a model: how many of the posts it was trained on, and `f1` on the others. */
  overlap?: { posts: number; unseenF1: number };
  confusion: { entities: Confusion; tokens: Confusion };
  errors?: Mistake[];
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

const hasTags = (system: System): boolean => !isModel(system) && system.some(({ tags }) => tags);

function checkOptions(gold: readonly Document[], system: System, options: EvaluateOptions): void {
  const { baseline, samples, seed, strict, minScore, values, handles, labels, allLabels } = options;
  if (baseline && samples === 0) {
    throw new MixtagError("usage", "A comparison with a baseline needs resamples.", "Give --samples above 0.");
  }
  if (samples === 0) refuseUnused({ seed }, "with --samples 0");
  if (labels) refuseUnused({ allLabels }, "with --labels");
  if (![gold, system, baseline ?? []].some(hasTags)) refuseUnused({ strict }, "on files without tags");
  if (isModel(system)) return;
  refuseUnused({ values, handles }, "on predictions that are made already", "Give it to `mixtag tag`.");
  const isUnscored = system.some(({ entities }) => entities?.some(({ score }) => score === undefined));
  if (isUnscored) refuseUnused({ minScore }, "on predictions without scores");
}

/** A model that can give none of the gold types would score 0 whatever it found. Predictions may just be all wrong. */
export function checkTypes(system: System, pairing: TypePairing, warn: (message: string) => void): void {
  const { options, respelt, missing, extra, isDisjoint } = pairing;
  if (options.untyped) return;
  if (respelt.length > 0) warn(`Types spelt otherwise were paired, as by --map ${respelt.join(",")}.`);
  if (missing.length === 0 || extra.length === 0) return;
  const cause = `The gold file has ${missing.join(", ")}, and the system has ${extra.join(", ")} instead.`;
  const remedy = `Pair any that mean the same, as in --map ${missing[0]}=${extra[0]}, or use --untyped.`;
  if (isDisjoint && isModel(system)) throw new MixtagError("usage", cause, remedy);
  warn(`${cause} ${remedy}`);
}

/** The system's types that cannot be judged, because the gold file never uses them. */
function unscoredTypes(gold: readonly Document[], system: System, { options, missing, extra }: TypePairing): string[] {
  if (options.allLabels || options.labels || !gold.some(({ entities, plain }) => entities?.length && !plain)) return [];
  // A further type may be the system's name for a gold type that it seems to lack.
  if (missing.length > 0) return [];
  // A typing model is given its spans, and two files of tags are scored as conlleval scores them.
  return (isModel(system) ? system.data.kind === "typing" : hasTags(system) && hasTags(gold)) ? [] : extra;
}

/** The gold posts that pass the filters, and a way to take the same posts out of a system's predictions. */
function filtered(all: readonly Document[], options: ScoringOptions): [Document[], (system: System) => System] {
  const cleaner = new Cleaner(postFilters.parse(options));
  const kept = all.map((post) => cleaner.clean([post]).length > 0);
  const keep = (posts: readonly Document[]): Document[] => posts.filter((_, at) => kept[at]);
  return [keep(all), (system) => (isModel(system) || system.length !== all.length ? system : keep(system))];
}

/** Scores a model, or a system's predictions, against labelled posts. */
export async function evaluate(corpus: readonly Document[], options: EvaluateOptions): Promise<Evaluation> {
  const { model, predictions, baseline, inputScheme, goldTypes, signal, onProgress, onWarning, ...given } = options;
  const control = { signal, onProgress, onWarning };
  const warn = (message: string): void => onWarning?.(message);
  const settings = parseWith(evaluateOptions, given);
  const system = model ?? predictions;
  if (!system || (model && predictions)) {
    throw new MixtagError("usage", "There must be one thing to score.", "Give a model or predictions, not both.");
  }
  const [gold, filter] = filtered(corpus, settings);
  checkLabelled(gold);
  checkOptions(gold, system, options);

  const finding: FindOptions = { minScore: settings.minScore, values: settings.values, handles: settings.handles };
  const types = goldTypes ?? typesOf(corpus);
  const offered = typesOffered(system, finding);
  if (!goldTypes) checkNames([...types, ...offered, ...typesOffered(baseline ?? [])], settings, control);
  const pairing = pairTypes(types, offered, settings);
  checkTypes(system, pairing, warn);

  const scheme = settings.strict ? (inputScheme ?? schemeOf(gold)) : undefined;
  const posts = scheme ? wellFormed(gold, scheme) : gold;
  const wanted = posts.map((post) => selectEntities(post, post.entities ?? [], pairing.options));
  async function scored(
    whose: System,
    paired: TypePairing,
    asked: FindOptions,
  ): Promise<[Entity[][], unscored: Entity[]]> {
    const read = scheme && !isModel(whose) ? wellFormed(whose, predictedScheme(whose, scheme)) : whose;
    const all = await predict(filter(read), gold, asked, control);
    const unscored = unscoredTypes(gold, whose, paired);
    const match: MatchOptions = { ...paired.options, dropLabels: [...(settings.dropLabels ?? []), ...unscored] };
    return [
      gold.map((post, at) => selectEntities(post, widenToTokens(post, all[at]), match)),
      all.flat().filter(({ label }) => unscored.includes(label)),
    ];
  }
  const [found, unscored] = await scored(system, pairing, finding);
  const pairings = wanted.map((entities, post) => pairBySpan(entities, found[post]));
  const { tokens, accuracy, confusion } = compareTokens(gold, wanted, found);
  const result: Evaluation = {
    ...scoreEntities(wanted, found),
    mode: settings.strict ? "strict" : "lenient",
    untyped: settings.untyped ?? false,
    posts: gold.length,
    tokens,
    accuracy,
    unscored: Object.fromEntries(
      [...new Set(unscored.map(({ label }) => label))]
        .sort()
        .map((type) => [type, unscored.filter(({ label }) => label === type).length]),
    ),
    confusion: { entities: entityConfusion(pairings.flat()), tokens: confusion },
  };

  const counts = countsByPost(wanted, found);
  if (settings.samples > 0) result.interval = bootstrap(counts, settings);
  if (baseline) {
    const [rival] = await scored(baseline, pairTypes(types, typesOffered(baseline), settings), {});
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

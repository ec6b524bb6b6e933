// Training from a base model on what users bring: a few posts that all hold the type, or only a list of names. Each pass
// reads a fresh mixture (mixture.ts) of her posts and others (material.ts). Trial runs then calibrate the scores.
import type { Entity, TokenizedDocument } from "../../../core/document.ts";
import { fingerprint } from "../../../core/text/fingerprint.ts";
import { seededRandom } from "../../../core/util/random.ts";
import { Heap } from "../../../core/wasm/heap.ts";
import { Decoder, type Decoding } from "../network/decoder.ts";
import type { Job } from "../network/example.ts";
import { scoresOf } from "../network/trainer.ts";
import { outcomesOf, tune } from "../network/tune.ts";
import { type Adapted, blend, fitFrom } from "./adapt.ts";
import type { HeadData } from "./data.ts";
import { isLarge, LARGE_FOLDS, LEAST_ENTITIES, withTask } from "./held-out.ts";
import { gather, type Material, type Sources } from "./material.ts";
import { mixtureOf, shortfall } from "./mixture.ts";
import { exampleFrom, holdsName, isName, type Post } from "./segments.ts";

/**
 * For a type that the base does not know. The network must move further than one that is only relabelled, and rows that
 * learn slowly leave more to the base's, which unseen names have too.
 */
const NEW_TYPE = { options: { learningRate: 0.003, dropout: 0.3 }, rowRate: 0.05 };
const FOLDS = 3;
/** Trial runs stop once they have held out this many entities. */
const ENOUGH_ENTITIES = 150;
/** Scores are calibrated for text with at least this many posts without names to each post with. */
const CALIBRATION_RATIO = 5;
/** Posts that a list picked are a smaller part of the user's text. */
const LISTED_RATIO = 15;
/** For posts that were picked for their names. Lower scores would fill all other posts with false finds. */
const LEAST_SCORE = 0.4;
/** A hard type scores low even where it is right, so the limit gives way rather than drop more of the right finds. */
const MOST_DROPPED = 0.25;
/** Counter-examples make a network shy. Where nothing can be held out, it gets about the bias that trials choose. */
const USUAL_BIAS = 1;
/** Added to the score of O, this makes it certain. */
const CERTAIN = 30;

export type FewShotJob = Sources & Omit<Job, "examples" | "dev" | "plain">;

/** A held-out post, with the scores of a network that did not learn from it. */
export interface Trial {
  document: TokenizedDocument;
  scores: Float32Array;
  /** The names that the network did learn, in lower case. */
  learnt: ReadonlySet<string>;
}

export interface FewShotResult extends Material {
  head: HeadData;
  trials: Trial[];
}

const namesIn = (posts: readonly Post[]): string[] =>
  posts.flatMap((post) => post.filter(isName).map(({ key }) => key));

const entitiesIn = (trials: readonly Trial[]): number =>
  trials.reduce((total, { document }) => total + (document.entities?.length ?? 0), 0);

/** Copies of a post share a fingerprint, and so a fold. */
function split(posts: readonly Post[], folds: number, fold: number): [training: Post[], heldOut: Post[]] {
  const sides: [Post[], Post[]] = [[], []];
  for (const post of posts) sides[Number(fingerprint(exampleFrom(post).document.text) % folds === fold)].push(post);
  return sides;
}

/** What nobody labelled cannot be judged, so nothing is found there. */
function trialsOf({ network, feed }: Adapted, posts: readonly Post[], learnt: ReadonlySet<string>): Trial[] {
  const examples = posts.map((post) => exampleFrom(post));
  return scoresOf(network, feed, examples).map((scores, at) => {
    const { document, unlabelled = [] } = examples[at];
    for (const token of unlabelled) scores[(token * scores.length) / document.tokens.length] += CERTAIN;
    return { document, scores, learnt };
  });
}

export function foundIn(trials: readonly Trial[], decoding: Decoding): Entity[][] {
  const decoder = new Decoder(new Heap(), decoding);
  return trials.map(({ document, scores }) => decoder.entities(decoder.hold(scores), document));
}

function decodingFrom(labels: string[], trials: readonly Trial[], isPicked: boolean): Decoding {
  const tuned = tune(
    { labels },
    trials.map(({ document }) => document),
    trials.map(({ scores }) => scores),
  );
  if (!isPicked) return tuned;
  if (trials.length === 0) return { labels, outsideBias: USUAL_BIAS };
  const right = foundIn(trials, { ...tuned, leastScore: 0 })
    .flatMap((found, at) => outcomesOf(trials[at].document, found))
    .flatMap(({ score, correct }) => (correct ? score : []))
    .sort((a, b) => a - b);
  return { ...tuned, leastScore: Math.min(LEAST_SCORE, right[Math.floor(MOST_DROPPED * right.length)] ?? 0) };
}

export async function trainFewShot(job: FewShotJob): Promise<FewShotResult> {
  const { base, labels, pool, control } = job;
  const seed = job.options?.seed ?? 0;
  const random = seededRandom(seed);
  const material = gather(job, random);
  const { posts, dev, others } = material;
  const { options, rowRate }: Partial<typeof NEW_TYPE> = material.isFamiliar ? {} : NEW_TYPE;

  const trials: Trial[] = [];
  const spare = [...material.reserved];
  const run = async (training: Post[], heldOut: Post[], task: string): Promise<Adapted> => {
    const examples = mixtureOf(training, others, Math.floor(random() * 2 ** 20));
    const mixed = { labels, pool, examples, options: { ...options, ...job.options }, control: withTask(control, task) };
    const own = training.map((post) => exampleFrom(post));
    const adapted = await fitFrom(base, mixed, own, rowRate);
    const nameless = spare.splice(0, shortfall(heldOut, job.names ? LISTED_RATIO : CALIBRATION_RATIO));
    for (const trial of trialsOf(adapted, [...heldOut, ...nameless], new Set(namesIn(training)))) trials.push(trial);
    return adapted;
  };

  const canSpare = dev.length === 0 && isLarge(posts.map((post) => exampleFrom(post)));
  const [training, heldOut] = canSpare ? split(posts, LARGE_FOLDS, 0) : [posts, dev];
  const needsTrials = heldOut.length === 0 && namesIn(posts).length >= LEAST_ENTITIES;
  const trialRuns: Adapted[] = [];
  for (let fold = 0; needsTrials && fold < FOLDS && entitiesIn(trials) < ENOUGH_ENTITIES; fold++) {
    const [some, held] = split(posts, FOLDS, fold);
    if (some.some(holdsName) && held.length > 0) trialRuns.push(await run(some, held, "calibrating"));
  }
  const last = await run(training, heldOut, "training");
  // Together the trial runs weigh as much as the last, which alone has read every post.
  for (const [at, other] of trialRuns.entries()) blend(last, other, 1 / (trialRuns.length + at + 1));

  const judged = dev.length > 0 || entitiesIn(trials) >= LEAST_ENTITIES ? trials : [];
  const isPicked = dev.length === 0 && shortfall(posts, 1) > 0;
  return { ...material, head: { ...last.head(), ...decodingFrom(labels, judged, isPicked) }, trials: judged };
}

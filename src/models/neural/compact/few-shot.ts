// Training from a base model on what users bring: a few posts that all hold the type, or only a list of names. Each pass
// reads a fresh mixture (mixture.ts) of her posts and others (material.ts). Trial runs then calibrate the scores.
import type { Entity, TokenizedDocument } from "../../../core/document.ts";
import { seededRandom } from "../../../core/util/random.ts";
import { Heap } from "../../../core/wasm/heap.ts";
import { calibrated, fitCalibration, type Prior } from "../network/calibration.ts";
import { Decoder, type Decoding } from "../network/decoder.ts";
import type { Job } from "../network/example.ts";
import { scoresOf } from "../network/trainer.ts";
import { outcomesOf, tune } from "../network/tune.ts";
import { type Adapted, blend, fitFrom, ROW_RATE } from "./adapt.ts";
import type { HeadData } from "./data.ts";
import { entitiesIn, foldsOf, LEAST_ENTITIES, withTask } from "./held-out.ts";
import { gather, type Material, type Sources } from "./material.ts";
import { mixtureOf, shortfall } from "./mixture.ts";
import { exampleFrom, holdsName, isName, type Post } from "./segments.ts";

/** For a type that the base does not know, the network must move further than one that is only relabelled. */
const NEW_TYPE = { learningRate: 0.003, dropout: 0.3 };
/** Rows that learn slowly leave more to the base's, which unseen names have too. More posts can bear faster ones. */
const [LEAST_ROW_RATE, POSTS_AT_LEAST_RATE] = [0.05, 300];
/** Trial runs stop once they have held out this many entities. */
const ENOUGH_ENTITIES = 150;
/** Scores are calibrated for text with at least this many posts without names to each post with. */
const CALIBRATION_RATIO = 5;
/** Posts that a list picked are a smaller part of the user's text. */
const LISTED_RATIO = 15;
/** Counter-examples make a network shy of a new type, and a few posts cannot show by how much. */
const NEW_TYPE_BIAS = 1;
/**
 * How precision rose with the score for six new types, which differed less than the estimates from 50 posts do. The
 * weights that are averaged give lower scores than a trial run's, and this allows for that too.
 */
const NEW_TYPE_PRIOR: Prior = { slope: [0.5, 100], level: [0.25, 16], centre: 2 };
/** For posts that were picked for their names. Lower scores would fill all other posts with false finds. */
const LEAST_SCORE = { novel: 0.35, familiar: 0.4 };
/** A hard type scores low even where it is right, so the limit gives way to a span with this uncalibrated score. */
const ALWAYS_KEPT = { labelled: 0.8, listed: 0.6 };
/** A smaller share of the posts is next to none. */
const FEW = 0.15;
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

/**
 * A post that was picked for its names makes its only likely name right, whatever the base would find in the posts that
 * were passed over. So a find counts only if its post would have been picked without it.
 */
function besideOthers({ entities = [] }: TokenizedDocument, found: readonly Entity[]): Entity[] {
  return found.filter(({ start, end }) => entities.some((name) => name.end <= start || name.start >= end));
}

/** Posts that were written or cut to have one name each leave no such finds, and a fair sample needs no correction. */
function needsCorrection({ posts, isNovel }: Material): boolean {
  const several = posts.filter((post) => post.filter(isName).length > 1);
  return !isNovel && shortfall(posts, FEW) > 0 && several.length >= FEW * posts.length;
}

/** For posts that mostly hold names. The best bias for those would be too high for any others. */
function decodingOfPicked(labels: string[], trials: readonly Trial[], material: Material, kept: number): Decoding {
  const { isNovel } = material;
  const outsideBias = isNovel ? NEW_TYPE_BIAS : 0;
  const corrects = needsCorrection(material);
  const outcomes = foundIn(trials, { labels, outsideBias }).flatMap((found, at) => {
    const { document } = trials[at];
    return outcomesOf(document, corrects && document.entities?.length ? besideOthers(document, found) : found);
  });
  if (trials.length === 0) return { labels, outsideBias };
  const calibration = fitCalibration(outcomes, isNovel ? NEW_TYPE_PRIOR : undefined);
  const least = isNovel ? LEAST_SCORE.novel : LEAST_SCORE.familiar;
  return { labels, outsideBias, calibration, leastScore: Math.min(least, calibrated(kept, calibration)) };
}

export async function trainFewShot(job: FewShotJob): Promise<FewShotResult> {
  const { base, labels, pool, control } = job;
  const seed = job.options?.seed ?? 0;
  const random = seededRandom(seed);
  const material = gather(job, random);
  const { posts, dev, isNovel } = material;
  const options = isNovel ? NEW_TYPE : {};
  const growth = isNovel ? 1 : Math.sqrt(Math.max(posts.length / POSTS_AT_LEAST_RATE, 1));
  const rowRate = Math.min(LEAST_ROW_RATE * growth, ROW_RATE);

  const trials: Trial[] = [];
  const spare = [...material.reserved];
  const run = async (training: Post[], heldOut: Post[], task: string): Promise<Adapted> => {
    const examples = mixtureOf(training, material, Math.floor(random() * 2 ** 20));
    const mixed = { labels, pool, examples, options: { ...options, ...job.options }, control: withTask(control, task) };
    const own = training.map((post) => exampleFrom(post));
    const adapted = await fitFrom(base, mixed, own, rowRate);
    const nameless = spare.splice(0, shortfall(heldOut, job.names ? LISTED_RATIO : CALIBRATION_RATIO));
    for (const trial of trialsOf(adapted, [...heldOut, ...nameless], new Set(namesIn(training)))) trials.push(trial);
    return adapted;
  };

  const folds = dev.length > 0 ? undefined : foldsOf(posts, exampleFrom);
  const { training, heldOut } = folds?.spared ?? { training: posts, heldOut: dev };
  const trialRuns: Adapted[] = [];
  for (const fold of folds && namesIn(posts).length >= LEAST_ENTITIES ? folds.trials : []) {
    if (entitiesIn(trials) < ENOUGH_ENTITIES && fold.training.some(holdsName) && fold.heldOut.length > 0)
      trialRuns.push(await run(fold.training, fold.heldOut, "calibrating"));
  }
  const last = await run(training, heldOut, "training");
  // Together the trial runs weigh as much as the last, which alone has read every post.
  for (const [at, other] of trialRuns.entries()) blend(last, other, 1 / (trialRuns.length + at + 1));

  const judged = dev.length > 0 || entitiesIn(trials) >= LEAST_ENTITIES ? trials : [];
  const isPicked = dev.length === 0 && shortfall(posts, 1) > 0;
  const decoding = isPicked
    ? decodingOfPicked(labels, judged, material, job.names ? ALWAYS_KEPT.listed : ALWAYS_KEPT.labelled)
    : tune(
        { labels },
        judged.map(({ document }) => document),
        judged.map(({ scores }) => scores),
      );
  return { ...material, head: { ...last.head(), ...decoding }, trials: judged };
}

// How many labelled posts each order of the studio's queue needs, with a corpus's own labels standing in for a person.
// Usage: tsx bench/simulate-queue.ts [--recipe NAME] [--seeds 3] [CORPUS…]. Scores are on development sets.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import type { Document } from "../src/core/document.ts";
import { seededRandom, shuffle } from "../src/core/util/random.ts";
import { countsByPost, pairedBootstrap } from "../src/evaluate/bootstrap.ts";
import { addCounts, type Counts, f1Of } from "../src/evaluate/score.ts";
import { readCorpus, train } from "../src/node.ts";
import { POOL } from "../src/server/studio/learner.ts";
import { uncertaintyOf } from "../src/tagger/uncertainty.ts";
import { dataPath, printTable } from "./harness.ts";

/** The numbers of labelled posts at which a model is trained. The first posts are drawn at random in both orders. */
const SIZES = [50, 100, 200, 350, 600];

const CORPORA: Record<string, () => Promise<[pool: Document[], dev: Document[]]>> = {
  "hin-eng-ner": async () => [
    await readCorpus(dataPath("hin-eng-ner/train.conll")),
    await readCorpus(dataPath("hin-eng-ner/dev.conll")),
  ],
  "calcs18-spa-eng": async () => {
    const posts = await readCorpus(dataPath("calcs18-spa-eng/train.txt"));
    return [posts.slice(0, -2500), posts.slice(-2500)];
  },
};

interface Step {
  tokens: number;
  /** For each development post. */
  counts: Counts[];
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { recipe: { type: "string" }, seeds: { type: "string", default: "3" }, cache: { type: "string" } },
});

async function simulate(posts: Document[], dev: Document[], order: string, seed: number): Promise<Step[]> {
  let waiting = shuffle([...posts], seededRandom(seed));
  const labelled: Document[] = [];
  const steps: Step[] = [];
  let next = waiting;
  for (const size of SIZES) {
    const taken = new Set(next.slice(0, size - labelled.length));
    labelled.push(...taken);
    waiting = waiting.filter((post) => !taken.has(post));
    const tagger = await train(labelled, { recipe: values.recipe, seed, threads: 1 });
    const found = await tagger.tagAll(dev.map(({ text, tokens }) => ({ text, tokens })));
    const gold = dev.map(({ entities = [] }) => entities);
    steps.push({ tokens: labelled.flatMap(({ tokens = [] }) => tokens).length, counts: countsByPost(gold, found) });
    next = waiting.slice(0, POOL);
    if (order === "random" || size === SIZES.at(-1)) continue;
    const uncertainties = await uncertaintyOf(tagger, next);
    const ranked = next
      .map((post, at) => ({ post, uncertainty: uncertainties[at] }))
      .sort((a, b) => b.uncertainty - a.uncertainty);
    next = ranked.map(({ post }) => post);
  }
  return steps;
}

/** Each step with the seeds pooled. With --cache FOLDER, finished runs are kept there and not repeated. */
async function pooled(corpus: string, order: string): Promise<Step[]> {
  const [posts, dev] = await CORPORA[corpus]();
  const runs: Step[][] = [];
  for (let seed = 1; seed <= Number(values.seeds); seed++) {
    const file = values.cache && `${values.cache}/${corpus}-${order}-${seed}.json`;
    runs.push(
      file && existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : await simulate(posts, dev, order, seed),
    );
    if (file) writeFileSync(file, JSON.stringify(runs.at(-1)));
  }
  return SIZES.map((_, step) => ({
    tokens: runs.reduce((sum, run) => sum + run[step].tokens, 0) / runs.length,
    counts: dev.map((_, post) => addCounts(runs.map((run) => run[step].counts[post]))),
  }));
}

const f1At = ({ counts }: Step): number => 100 * f1Of(addCounts(counts));

/** The cost at which F1 first reaches `target`, on the straight line between two steps. */
function costToReach(target: number, steps: Step[], costs: number[]): number | string {
  const at = steps.findIndex((step) => f1At(step) >= target);
  if (at <= 0) return at < 0 ? "not reached" : costs[0];
  const share = (target - f1At(steps[at - 1])) / (f1At(steps[at]) - f1At(steps[at - 1]));
  return Math.round(costs[at - 1] + share * (costs[at] - costs[at - 1]));
}

if (values.cache) mkdirSync(values.cache, { recursive: true });
for (const corpus of positionals.length > 0 ? positionals : Object.keys(CORPORA)) {
  const [random, uncertain] = [await pooled(corpus, "random"), await pooled(corpus, "uncertain")];
  const tokens = uncertain.map((step) => step.tokens);
  const rows = SIZES.map((posts, step) => {
    const { difference, interval } = pairedBootstrap(uncertain[step].counts, random[step].counts);
    const [gain, low, high] = [difference, ...interval].map((value) => (100 * value).toFixed(1));
    return {
      posts,
      "F1, random": f1At(random[step]),
      "F1, least certain": f1At(uncertain[step]),
      "gain (95% interval)": `${gain} (${low} to ${high})`,
      "posts to match random": costToReach(f1At(random[step]), uncertain, SIZES),
      "tokens to match random": costToReach(f1At(random[step]), uncertain, tokens),
      "tokens, random": random[step].tokens,
    };
  });
  printTable(corpus, rows);
}

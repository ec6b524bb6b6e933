// Training from the bundled model (or MIXTAG_MODEL): 200 posts beside CRFsuite, an added type, and calibration.
// `--dev` scores the development sets in place of the test sets.
import { modelLabelled } from "../scripts/model-labelled.ts";
import type { Document } from "../src/core/document.ts";
import { seededRandom, shuffle } from "../src/core/util/random.ts";
import { evaluate } from "../src/evaluate/evaluate.ts";
import { outcomesOf } from "../src/models/neural/network/tune.ts";
import { load } from "../src/node/host/models.ts";
import { train } from "../src/node/host/train.ts";
import { readCorpus } from "../src/node/io/corpus.ts";
import type { Tagger } from "../src/tagger/tagger.ts";
import { dataPath, printTable, range } from "./harness.ts";
import { crfsuiteSystem } from "./support/crfsuite-system.ts";

const base = process.env.MIXTAG_MODEL ?? "models/bundled.mixtag";
const onDev = process.argv.includes("--dev");
const [POSTS, DRAWS, BINS] = [200, 3, 10];

const read = (path: string): Promise<Document[]> => readCorpus(dataPath(path));
const calcs = await read("calcs18-spa-eng/train.txt");
const corpora = {
  "calcs18-spa-eng": [calcs.slice(0, -2500), onDev ? calcs.slice(-2500) : await read("calcs18-spa-eng/validation.txt")],
  "hin-eng-ner": [await read("hin-eng-ner/train.conll"), await read(`hin-eng-ner/${onDev ? "dev" : "test"}.conll`)],
};

/** The mean gap between score and precision, over bins of equal width. */
function calibrationError(tagger: Tagger, posts: Document[]): number {
  const outcomes = posts.flatMap((post) => outcomesOf(post, tagger.tag(post)));
  const gaps = new Float64Array(BINS);
  for (const { score, correct } of outcomes)
    gaps[Math.min(Math.floor(score * BINS), BINS - 1)] += score - Number(correct);
  return gaps.reduce((total, gap) => total + Math.abs(gap), 0) / outcomes.length;
}

function draw(posts: Document[], seed: number): Document[] {
  return shuffle(
    posts.filter(({ entities }) => entities?.length),
    seededRandom(seed),
  ).slice(0, POSTS);
}

const few = [];
for (const [corpus, [pool, test]] of Object.entries(corpora)) {
  for (let seed = 1; seed <= DRAWS; seed++) {
    const posts = draw(pool, seed);
    const start = performance.now();
    const model = await train(posts, { base, threads: 1 });
    const seconds = (performance.now() - start) / 1000;
    const { f1, baseline } = await evaluate(test, { model, baseline: (await crfsuiteSystem(posts, test)).answers });
    const lead = range(baseline?.interval ?? []);
    const scores = { mixtag: 100 * f1, CRFsuite: 100 * (baseline?.f1 ?? 0), "lead, 95%": lead };
    few.push({ corpus, draw: seed, ...scores, "calibration error": calibrationError(model, test), seconds });
  }
}
printTable(`F1 from ${POSTS} posts that hold entities`, few);

const bundled = await load(base);
const { dev } = modelLabelled(dataPath());
const [pool, test] = corpora["calcs18-spa-eng"];
const oldF1 = async (model: Tagger): Promise<number> =>
  100 * (await evaluate(dev, { model, labels: [...bundled.labels] })).f1;
const added = [];
for (const label of ["TIME", "EVENT"]) {
  const marked = pool.map((post) => ({
    ...post,
    tags: undefined,
    entities: post.entities?.filter((entity) => entity.label === label),
  }));
  // As a person would label: posts with the type, and others without.
  const posts = [...draw(marked, 1), ...marked.filter(({ entities }) => entities?.length === 0).slice(0, 4 * POSTS)];
  const model = await train(posts, { base, extend: true, threads: 1 });
  const scores = { "its F1": 100 * (await evaluate(test, { model, labels: [label] })).f1 };
  added.push({ "added type": label, ...scores, "old types before": await oldF1(bundled), after: await oldF1(model) });
}
printTable("--extend with a type of calcs18-spa-eng; old types on the model-labelled development posts", added);

printTable("Calibration of the model itself", [
  { posts: "model-labelled development", "calibration error": calibrationError(bundled, dev) },
]);

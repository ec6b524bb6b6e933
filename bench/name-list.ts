// `--names`: a type from 100 names and unlabelled text, beside matching the same list as a gazetteer.
import type { Document, Entity } from "../src/core/document.ts";
import { seededRandom, shuffle } from "../src/core/util/random.ts";
import { type Scores, scoreEntities } from "../src/evaluate/score.ts";
import { load } from "../src/node/host/models.ts";
import type { Tagger } from "../src/tagger/tagger.ts";
import { printTable } from "./harness.ts";
import {
  base,
  FINE_TYPES,
  joinDraws,
  multiconer,
  onDev,
  read,
  SEEDS,
  timedTrain,
  withOnly,
} from "./support/teaching.ts";

const NAMES = 100;
const sentences = await multiconer();
const [even, odd] = [0, 1].map((side) => sentences.filter((_, at) => at % 2 === side));
/** A type, the posts that give its names and then serve without labels, and the test posts. */
const TASKS: [string, Document[], Document[]][] = [
  ...FINE_TYPES.map((type): [string, Document[], Document[]] => [type, even, odd]),
  onDev
    ? ["sportsteam", await read("wnut16/train", "wnut16/dev_2015"), await read("wnut16/dev")]
    : ["sportsteam", await read("wnut16/train", "wnut16/dev_2015", "wnut16/dev"), await read("wnut16/test")],
];

const bundled = await load(base);
const rows = [];
for (const [type, pool, testPosts] of TASKS) {
  const test = withOnly(testPosts, type);
  const gold = test.map(({ entities = [] }) => entities);
  const findAll = (model: Tagger): Entity[][] => test.map((post) => model.tag(post, { labels: [type] }));
  const all = new Set(withOnly(pool, type).flatMap(({ entities = [] }) => entities.map(({ text }) => text)));
  const draws = [];
  for (const seed of SEEDS) {
    const names = { [type]: shuffle([...all], seededRandom(seed)).slice(0, NAMES) };
    const listed = new Set(names[type].map((name) => name.toLowerCase()));
    const unlabelled = pool.map(({ text, tokens }) => ({ text, tokens }));
    const { model, seconds } = await timedTrain(unlabelled, { names, extend: true });
    const found = findAll(model);
    const [ours, list]: Scores[] = [found, findAll(bundled.withLists({ gazetteer: names }))].map((answers) =>
      scoreEntities(gold, answers),
    );
    const unlisted = gold.map((entities) => entities.filter(({ text }) => !listed.has(text.toLowerCase())));
    draws.push({
      F1: 100 * ours.f1,
      "the list's F1": 100 * list.f1,
      lead: 100 * (ours.f1 - list.f1),
      "unlisted names found, %": 100 * scoreEntities(unlisted, found).recall,
      seconds,
    });
  }
  rows.push({ type, ...joinDraws(draws, { seconds: 0, "unlisted names found, %": 0 }) });
}
printTable(`From ${NAMES} names and unlabelled text`, rows);

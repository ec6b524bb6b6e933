// `--extend` from 50 and from 150 posts that all hold the new type: what it learns, and what it does to other posts.
import { asBundled } from "../scripts/bundled/conventions.ts";
import type { Document, Entity } from "../src/core/document.ts";
import { scoreEntities } from "../src/evaluate/score.ts";
import { outcomesOf } from "../src/models/neural/network/tune.ts";
import { load } from "../src/node/host/models.ts";
import type { Tagger } from "../src/tagger/tagger.ts";
import { printTable } from "./harness.ts";
import {
  base,
  calibrationError,
  errorByChance,
  FINE_TYPES,
  holding,
  joinDraws,
  multiconer,
  read,
  SEEDS,
  timedTrain,
  withOnly,
} from "./support/teaching.ts";

/** The words of each type in W-NUT 2017's development set, picked from its vocabulary by a language model. */
const RELATED: Record<string, RegExp> = {
  Food: /\b(?:butter|cake|cereal|cheese|chicken|chips|cream|egg|foods?|jelly|noodles?|peanuts?|pepper|pork|ribs|riceball|sandwich|skittles|sweets|takoyaki|twizzlers|waffles)\b/i,
  "Medication/Vaccine": /\b(?:flonase|lsd|meth|pills|weed)\b/i,
  Disease: /\b(?:aids|cancer|coma|cough|headache|pcos|pox)\b/i,
};

const sentences = await multiconer();
const posts = (await read("wnut17/emerging.dev.conll")).map(asBundled);
const goldOf = (some: Document[]): Entity[][] => some.map(({ entities = [] }) => entities);
const bundled = await load(base);
const oldF1 = (model: Tagger): number =>
  100 *
  scoreEntities(
    goldOf(posts),
    posts.map((post) => model.tag(post, { labels: [...bundled.labels] })),
  ).f1;
const before = oldF1(bundled);

const rows = [];
for (const type of FINE_TYPES) {
  const unrelated = withOnly(posts, type).filter(({ text }) => !RELATED[type]?.test(text));
  for (const size of [50, 150]) {
    const draws = [];
    const pooled = [];
    for (const seed of SEEDS) {
      const drawn = holding(withOnly(sentences, type), seed);
      const { model, seconds } = await timedTrain(drawn.slice(0, size), { extend: true });
      const test = [...drawn.slice(size), ...unrelated];
      const found = test.map((post) => model.tag(post, { labels: [type] }));
      const outcomes = test.flatMap((post, at) => outcomesOf(post, found[at]));
      pooled.push(...outcomes);
      draws.push({
        "its F1": 100 * scoreEntities(goldOf(test), found).f1,
        "old types' loss": before - oldF1(model),
        "false finds in 100 posts": (100 * found.slice(-unrelated.length).flat().length) / unrelated.length,
        "calibration error": calibrationError(outcomes),
        "by chance": errorByChance(outcomes),
        seconds,
      });
    }
    const decimals = { "calibration error": 3, "by chance": 2, seconds: 0 };
    rows.push({
      type,
      posts: size,
      ...joinDraws(draws, decimals),
      "error, pooled": calibrationError(pooled).toFixed(3),
    });
  }
}
printTable(`--extend; the old types score ${before.toFixed(1)} on W-NUT 2017's development set`, rows);

// The encoder recipe with its defaults, trained on some of W-NUT 2017's training posts (`POSTS`, 1,000), beside the
// compact recipe on the same posts and the bundled model. All are scored on the development set, which none is given.
// `EVERY=3` scores every third post. The first run encodes the posts, which takes some minutes; their vectors are then cached.
import { asBundled } from "../scripts/bundled/conventions.ts";
import { seededRandom, shuffle } from "../src/core/util/random.ts";
import { evaluate } from "../src/evaluate/evaluate.ts";
import { load } from "../src/node/host/models.ts";
import { train } from "../src/node/host/train.ts";
import { printTable, range } from "./harness.ts";
import { base, read } from "./support/teaching.ts";

const all = shuffle((await read("wnut17/wnut17train.conll")).map(asBundled), seededRandom(1));
const posts = all.slice(0, Number(process.env.POSTS ?? 1000));
const step = Number(process.env.EVERY ?? 1);
const dev = (await read("wnut17/emerging.dev.conll")).filter((_, at) => at % step === 0).map(asBundled);
const baseline = await load(base);

const rows = [];
for (const options of [{ recipe: "encoder" }, { recipe: "compact", base }]) {
  const scores = await evaluate(dev, { model: await train(posts, { ...options, threads: 1 }), baseline });
  const bundled = { bundled: 100 * (scores.baseline?.f1 ?? 0), "lead, 95%": range(scores.baseline?.interval ?? []) };
  rows.push({ recipe: options.recipe, F1: 100 * scores.f1, ...bundled });
}
printTable(`F1 on W-NUT 2017's development set, from ${posts.length} training posts`, rows);

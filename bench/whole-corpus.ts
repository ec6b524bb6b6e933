// The encoder recipe and its student on whole corpora, beside the compact recipe. `CORPORA=wnut17,calcs18` chooses
// some, and `DRAWS=1` the seeds. The training posts' vectors and the teachers' answers are cached, so only the first run
// is long.

import { evaluate } from "../src/evaluate/evaluate.ts";
import { distill } from "../src/node/api/distill.ts";
import { train } from "../src/node/host/train.ts";
import { percent, printTable, range, workPath } from "./harness.ts";
import { SEEDS } from "./support/teaching.ts";
import { unlabelledFor, WHOLE_CORPORA } from "./support/whole-corpora.ts";

/** Five times as many gain a student under half a point on W-NUT 2016's development set. */
const TAUGHT = 12_000;
const chosen = process.env.CORPORA?.split(",");

for (const [corpus, { read, sources, limit = TAUGHT, ...start }] of Object.entries(WHOLE_CORPORA)) {
  if (chosen && !chosen.includes(corpus)) continue;
  const splits = await read();
  const { train: labelled, dev = [], test } = splits;
  const base = await start.base?.();
  for (const seed of SEEDS) {
    const common = { dev, seed, threads: 1 };
    const compact = await train(labelled, { ...common, base });
    const teacher = await train(labelled, { ...common, base, recipe: "encoder", ...start.transformer?.() });
    const teaching = { teacher, labelled, limit, checkpoint: workPath("soft-targets") };
    const student = await distill(unlabelledFor(splits, sources), { ...common, ...teaching });
    const rows = [];
    for (const [name, model] of Object.entries({ compact, encoder: teacher, student })) {
      const { f1, interval = [], baseline } = await evaluate(test, { model, baseline: compact });
      rows.push({
        model: name,
        development: percent((await evaluate(dev, { model })).f1),
        test: percent(f1),
        "95%": range(interval),
        "lead over compact": model === compact ? "" : range(baseline?.interval ?? []),
      });
    }
    printTable(`F1 from the whole of ${corpus}, with seed ${seed}`, rows);
  }
}

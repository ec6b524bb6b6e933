// The figures of docs/papers.md, each beside CRFsuite's, and of docs/typing.md. All of it takes half an hour the first
// time, and then CRFsuite's answers are kept. ROWS=wnut16,typing runs some of the tables.

import type { Document } from "../src/core/document.ts";
import { pickOptions } from "../src/core/options.ts";
import { alignEntities } from "../src/core/text/align.ts";
import { withoutOverlaps } from "../src/corpus/spans.ts";
import { DEFAULT_BIAS } from "../src/models/linear/steps/tagger.ts";
import { trainOptions } from "../src/models/training/options.ts";
import { usesOf } from "../src/node/host/recipe-options.ts";
import { readRecipe } from "../src/node/io/recipes.ts";
import type { TrainOptions } from "../src/node.ts";
import { dataPath, mixtag, percent, printTable, range } from "./harness.ts";
import { crfsuiteSystem } from "./support/crfsuite-system.ts";
import { CORPORA, read, type Splits } from "./support/paper-corpora.ts";

const { evaluate, train } = mixtag;

const eachLearner = (recipe: string): TrainOptions[] =>
  (["crf", "memm", "mira", "svm"] as const).map((learner) => ({ recipe, learner }));

const TRIALS: Record<keyof typeof CORPORA, TrainOptions[]> = {
  wnut16: [{ recipe: "wnut16" }, { recipe: "wnut16", stage: "published" }, { recipe: "linear" }],
  untyped: [{ recipe: "wnut16", stage: "untyped" }, { recipe: "linear" }],
  calcs18: [{ recipe: "calcs18" }, { recipe: "calcs18", stage: "mentions" }, { recipe: "linear" }],
  "hin-eng-ner": [{ recipe: "fire15" }, ...eachLearner("cmcs-tourism"), { recipe: "linear" }],
  hiner: [{ recipe: "fire15" }, { recipe: "fire15-hindi" }, { recipe: "linear" }],
  "icon-ben-eng": eachLearner("cmcs-tourism"),
  language: [{ recipe: "sequence" }],
};

const isWanted = (name: string): boolean => process.env.ROWS?.split(",").includes(name) ?? true;

for (const [name, trials] of Object.entries(TRIALS).filter(([name]) => isWanted(name))) {
  const { train: corpus, dev, test }: Splits = await CORPORA[name as keyof typeof CORPORA]();
  const peer = await crfsuiteSystem(corpus, test, { resources: dataPath(), dev, bias: DEFAULT_BIAS });
  // It reads the posts with a transformer, which takes half an hour more on one core.
  if (process.env.ACCURATE) trials.push({ recipe: "typing-accurate" });
  const rows = [];
  for (const options of trials) {
    const { recipe, file } = await readRecipe(options.recipe ?? "linear");
    const uses = await usesOf({ recipe, source: { file }, options: trainOptions.strip().parse(options) });
    const shared = pickOptions({ dev, exclude: test, resources: dataPath(), threads: 1 }, uses.options);
    const start = performance.now();
    const model = await train(corpus, { ...options, ...shared });
    const seconds = (performance.now() - start) / 1000;
    const { precision, recall, f1, baseline } = await evaluate(test, {
      model,
      baseline: peer.answers,
      untyped: model.labels.length === 1,
    });
    rows.push({
      system: Object.values(options).join(", "),
      precision: percent(precision),
      recall: percent(recall),
      F1: percent(f1),
      CRFsuite: percent(baseline?.f1 ?? 0),
      "lead, 95%": range(baseline?.interval ?? []),
      "training s": seconds,
      "CRFsuite s": peer.seconds,
    });
  }
  printTable(`${name} (CRFsuite: ${peer.iterations} iterations, bias ${peer.bias})`, rows);
}

if (isWanted("typing")) {
  const [corpus, dev, test] = await Promise.all(
    ["training", "dev", "test"].map((part) => read([`neel2016/NEEL2016-${part}_neel.gs`])),
  );
  const vectors = process.env.MIXTAG_VECTORS;
  const trials: TrainOptions[] = [{ recipe: "typing" }];
  if (vectors) trials.push({ recipe: "typing", vectors }, { recipe: "thesis", vectors, resources: dataPath() });
  const rows = [];
  for (const options of trials) {
    const model = await train(corpus, options);
    const [onDev, onTest] = [await evaluate(dev, { model }), await evaluate(test, { model })];
    rows.push({
      recipe: `${options.recipe}`,
      vectors: options.vectors ?? "bundled",
      "dev accuracy": onDev.f1,
      "dev macro F1": onDev.macroF1,
      "test accuracy": onTest.f1,
      "test macro F1": onTest.macroF1,
    });
  }
  printTable("Typing NEEL 2016's mentions", rows);
}

if (isWanted("raw")) {
  const sectionE = await read(["btc/section-e.json"], { skipInvalid: true });
  const neel = (await read(["neel2016/NEEL2016-training_neel.gs"], { skipInvalid: true })).map((post) => ({
    ...post,
    entities: withoutOverlaps(post.entities ?? []),
  }));
  const seen = new Set(sectionE.map(({ text }) => text.replace(/\s/g, "")));
  const btc = (await read(["btc/btc.train"])).filter(({ text }) => !seen.has(text.replace(/\s/g, "")));
  const model = await train(btc, { recipe: "linear" });
  const rows = [];
  for (const [corpus, posts] of Object.entries({ "btc section E": sectionE, "neel2016 training": neel })) {
    const f1 = async (tokensOf: (post: Document) => Document["tokens"]): Promise<string> => {
      const cut = posts.map((post) => ({ ...post, tokens: tokensOf(post) }));
      // Given the model, `evaluate` would keep the tokens from it.
      const found = await model.tagAll(cut.map(({ text, tokens }) => ({ text, tokens })));
      const predictions = cut.map(({ text }, at) => ({ text, entities: found[at] }));
      return percent((await evaluate(cut, { predictions, untyped: true, allLabels: true })).f1);
    };
    rows.push({
      corpus,
      "given tokens": await f1((post) => alignEntities(post).tokens),
      "raw text": await f1(() => undefined),
    });
  }
  printTable("Untyped F1 of a model trained on btc's tokens", rows);
}

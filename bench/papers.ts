// The figures of docs/papers.md, each beside CRFsuite's. It takes a quarter of an hour;
// ROWS=wnut16,hiner runs the rows of some corpora.

import type { Document } from "../src/core/document.ts";
import { pickOptions } from "../src/core/options.ts";
import { alignEntities } from "../src/core/text/align.ts";
import { withoutOverlaps } from "../src/corpus/spans.ts";
import { trainOptions } from "../src/models/training/options.ts";
import { usesOf } from "../src/node/host/recipe-options.ts";
import { readRecipe } from "../src/node/io/recipes.ts";
import type { TrainOptions } from "../src/node.ts";
import { crfsuiteSystem, dataPath, mixtag, percent, printTable, range } from "./harness.ts";

const { evaluate, readCorpus, train } = mixtag;

interface Splits {
  train: Document[];
  dev?: Document[];
  test: Document[];
}

const read = (paths: string[], options = {}): Promise<Document[]> => readCorpus(paths.map(dataPath), options);

async function splits(training: string[], dev: string, test: string): Promise<Splits> {
  return { train: await read(training), dev: await read([dev]), test: await read([test]) };
}

const conll = (folder: string): Promise<Splits> =>
  splits([`${folder}/train.conll`], `${folder}/dev.conll`, `${folder}/test.conll`);

async function calcs(): Promise<Splits> {
  const all = await read(["calcs18-spa-eng/train.txt"]);
  return { train: all.slice(0, -2500), dev: all.slice(-2500), test: await read(["calcs18-spa-eng/validation.txt"]) };
}

/** Each `ne` token is an entity; the other gold columns are dropped. */
async function iconNames(): Promise<Splits> {
  const names = async (files: string[]): Promise<Document[]> =>
    (
      await read(
        files.map((file) => `icon-ben-eng/${file}.txt`),
        { tagColumn: 2 },
      )
    ).map(({ text, tokens, entities = [] }) => ({
      text,
      tokens,
      entities: entities.filter(({ label }) => /^ne\b/.test(label)).map((entity) => ({ ...entity, label: "ne" })),
    }));
  return {
    train: await names(["4_BN_EN_TRAIN_2015"]),
    test: await names(["1_FB_BN_EN_CR", "2_TWT_BN_EN_CR", "3_WA_BN_EN_CR_CORRECTED"]),
  };
}

const eachLearner = (recipe: string): TrainOptions[] =>
  (["crf", "memm", "mira", "svm"] as const).map((learner) => ({ recipe, learner }));

const EXPERIMENTS: Record<string, [() => Promise<Splits>, TrainOptions[]]> = {
  wnut16: [
    () => splits(["wnut16/train", "wnut16/dev_2015"], "wnut16/dev", "wnut16/test"),
    [{ recipe: "wnut16" }, { recipe: "linear" }],
  ],
  untyped: [
    () => splits(["wnut16/train_notypes", "wnut16/dev_2015_notypes"], "wnut16/dev_notypes", "wnut16/test_notypes"),
    [{ recipe: "wnut16", stage: "untyped" }, { recipe: "linear" }],
  ],
  calcs18: [calcs, [{ recipe: "calcs18" }, { recipe: "calcs18", stage: "mentions" }, { recipe: "linear" }]],
  "hin-eng-ner": [
    () => conll("hin-eng-ner"),
    [{ recipe: "fire15" }, ...eachLearner("cmcs-tourism"), { recipe: "linear" }],
  ],
  hiner: [() => conll("hiner"), [{ recipe: "fire15" }, { recipe: "fire15-hindi" }, { recipe: "linear" }]],
  "icon-ben-eng": [iconNames, eachLearner("cmcs-tourism")],
  language: [
    async () => ({
      train: await read(["lince-lid-spa-eng/train.conll"]),
      test: await read(["lince-lid-spa-eng/dev.conll"]),
    }),
    [{ recipe: "sequence" }],
  ],
};

const isWanted = (name: string): boolean => process.env.ROWS?.split(",").includes(name) ?? true;

for (const [name, [open, trials]] of Object.entries(EXPERIMENTS).filter(([name]) => isWanted(name))) {
  const { train: corpus, dev, test } = await open();
  const peer = await crfsuiteSystem(corpus, test, dataPath());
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
      untyped: "stage" in options,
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
  printTable(name, rows);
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

// The scorer against seqeval and the published figures, on the seven W-NUT 2017 submissions.
import assert from "node:assert/strict";
import { evaluate, readCorpus, type Scores } from "../src/node.ts";
import { dataPath, peer, printTable, seconds } from "./harness.ts";

const PUBLISHED = {
  uh_ritual: "41.86",
  "spinningbytes.txt": "40.78",
  "sjtu_adapt.txt": "40.42",
  arcada: "39.98",
  flytxt: "38.35",
  "mic-cis.txt": "37.06",
  drexel_cci: "26.30",
};

type Report = Record<string, { precision: number; recall: number; "f1-score": number }>;

/** Every type's precision, recall and F1, and their micro and macro averages, must be seqeval's. */
function compare(ours: Scores, { "weighted avg": _, ...theirs }: Report): void {
  const macro = { precision: ours.macroPrecision, recall: ours.macroRecall, f1: ours.macroF1 };
  const rows: Record<string, typeof macro> = { ...ours.labels, "micro avg": ours, "macro avg": macro };
  assert.deepEqual(Object.keys(rows).sort(), Object.keys(theirs).sort());
  for (const [name, { precision, recall, "f1-score": f1 }] of Object.entries(theirs)) {
    const gaps = [rows[name].precision - precision, rows[name].recall - recall, rows[name].f1 - f1];
    assert.ok(Math.hypot(...gaps) < 1e-12, `${name} differs from seqeval's by ${gaps}`);
  }
}

const goldPath = dataPath("wnut17/emerging.test.annotated");
const paths = Object.keys(PUBLISHED).map((name) => dataPath(`wnut17/submissions/${name}`));
const reports = peer<{ lenient: Report; strict: Report; seconds: number }[]>("seqeval_scores.py", goldPath, ...paths);
const gold = await readCorpus(goldPath);
const rows = [];
for (const [at, [system, published]] of Object.entries(PUBLISHED).entries()) {
  const predictions = await readCorpus(paths[at]);
  const [lenient, strict] = [
    await evaluate(gold, { predictions }),
    await evaluate(gold, { predictions, strict: true }),
  ];
  compare(lenient, reports[at].lenient);
  compare(strict, reports[at].strict);
  assert.equal((100 * lenient.f1).toFixed(2), published);
  rows.push({
    system,
    "F1, as published and as seqeval": published,
    "strict F1, as seqeval": (100 * strict.f1).toFixed(2),
    "mixtag ms": 1000 * (await seconds(() => evaluate(gold, { predictions, samples: 0 }))),
    "seqeval ms": 1000 * reports[at].seconds,
  });
}
printTable("Scoring the W-NUT 2017 submissions", rows);

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import type { Document } from "../../src/core/document.ts";
import { BIASES, chooseBias } from "../../src/models/linear/learners/development.ts";
import { contentHash } from "../../src/node/io/content-hash.ts";
import { mixtag, peer, workPath } from "../harness.ts";

interface PeerOptions {
  /** The data folder, whose clusters and word lists join its words, affixes and shapes. */
  resources?: string;
  /** Stops training and tunes the bias, as it does for a linear model. */
  dev?: Document[];
  /** The bias against O if nothing tunes it: one of `BIASES`. */
  bias?: number;
}

interface PeerRun {
  seconds: number;
  iterations: number;
}

/** Trains python-crfsuite and tags `test`. It is slow, so each run's answers are kept. */
export async function crfsuiteSystem(
  posts: Document[],
  test: Document[],
  { resources = "", dev = [], bias = 0 }: PeerOptions = {},
): Promise<PeerRun & { answers: Document[]; bias: number }> {
  const labelled = [posts, dev, test].map((part) => part.map(({ text, entities }) => [text, entities]));
  const key = contentHash(Buffer.from(JSON.stringify([resources, BIASES, labelled])));
  const [trainFile, devFile, testFile, model, record] = ["train", "dev", "test", "model", "json"].map((name) =>
    workPath(`crfsuite-${key.slice(0, 12)}.${name}`),
  );
  if (!existsSync(record)) {
    await mixtag.writeCorpus(posts, trainFile, { to: "conll" });
    await mixtag.writeCorpus(test, testFile, { to: "conll" });
    if (dev.length > 0) await mixtag.writeCorpus(dev, devFile, { to: "conll" });
    const files = [trainFile, dev.length > 0 ? devFile : "", testFile, model];
    writeFileSync(record, JSON.stringify(peer("crfsuite.py", "system", resources, ...files, JSON.stringify(BIASES))));
  }
  const answers = (file: string, index: number): Promise<Document[]> =>
    mixtag.readCorpus(`${file}.${index}`, { from: "conll" });
  const devF1 = async (index: number): Promise<number> =>
    (await mixtag.evaluate(dev, { predictions: await answers(devFile, index), allLabels: true })).f1;
  const chosen =
    dev.length > 0 ? chooseBias(await Promise.all(BIASES.map((_, index) => devF1(index))), bias, dev) : bias;
  const run: PeerRun = JSON.parse(readFileSync(record, "utf8"));
  return { ...run, bias: chosen, answers: await answers(testFile, BIASES.indexOf(chosen)) };
}

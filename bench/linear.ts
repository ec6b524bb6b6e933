// The linear engine beside python-crfsuite. PARTS=command,tagging runs some parts.
import { writeFileSync } from "node:fs";
import type { LinearData } from "../src/models/linear/learners/scorer.ts";
import type { PipelineData } from "../src/models/linear/pipeline.ts";
import {
  BUILD,
  command,
  dataPath,
  mixtag,
  nodeScript,
  peer,
  printTable,
  unlabelledPosts,
  workPath,
} from "./harness.ts";

const { save, train } = mixtag;

type PeerRun = LinearData["training"] & { megabytes: number };

const ITERATIONS = 100;
const PEER_MODEL = workPath("peer.crfsuite");

const trainPeer = (file: string, settings: object): PeerRun =>
  peer("crfsuite.py", "train", file, PEER_MODEL, JSON.stringify(settings));

function attributeFile(corpus: string): string {
  const file = workPath(`${corpus.split("/")[0]}.attributes`);
  peer("crfsuite.py", "attributes", dataPath(corpus), file);
  return file;
}

/** Each from start to exit, reading the attribute file included. Ours is the median of three runs. */
function wholeCommand(): void {
  const file = attributeFile("btc/btc.train");
  const start = performance.now();
  const { megabytes } = trainPeer(file, { max_iterations: ITERATIONS });
  const theirs = (performance.now() - start) / 1000;
  const rows = [1, 2].map((threads) => {
    const settings = ["--from", "crfsuite", "--iterations", `${ITERATIONS}`, "--threads", `${threads}`];
    const runs = [0, 1, 2].map(() => command("train", file, ...settings, "-o", workPath("btc.mixtag")));
    const [, ours] = runs.sort((a, b) => a.seconds - b.seconds);
    return {
      threads,
      "CRFsuite s": theirs,
      "mixtag s": ours.seconds,
      ratio: theirs / ours.seconds,
      "CRFsuite MB": megabytes,
      "mixtag MB": ours.megabytes,
    };
  });
  printTable(`Training a CRF on BTC as a whole command, ${ITERATIONS} iterations`, rows);
}

async function convergence(): Promise<void> {
  const file = attributeFile("wnut16/train");
  const { data } = await train(file, { from: "crfsuite", l2: 1 });
  const runs = {
    CRFsuite: trainPeer(file, { c2: 1 }),
    mixtag: ((data as PipelineData).trained.entities as LinearData).training,
  };
  printTable(
    "Loss at convergence on W-NUT 2016, with c2 = 1",
    Object.entries(runs).map(([trainer, { loss, iterations }]) => ({ trainer, loss: loss.toFixed(2), iterations })),
  );
}

/** Each model in a new process, so that no word is cached. */
async function tagging(): Promise<void> {
  const posts = ["en-semeval", "en-crisislex", "en-tweeteval", "es-en"].flatMap((name) =>
    unlabelledPosts(name, 25_000),
  );
  const [sample, all] = [workPath("linear-posts.txt"), workPath("linear-posts.json")];
  writeFileSync(all, JSON.stringify(posts));
  // CRFsuite keeps no cache, so a sample gives its rate. Nor does that depend on how long it trained.
  writeFileSync(sample, posts.filter((_, index) => index % 5 === 0).join("\n"));
  trainPeer(attributeFile("wnut16/train"), { max_iterations: 10 });
  const them = peer<{ whole: number; decoding: number }>("crfsuite.py", "tag", PEER_MODEL, sample);
  const rows = [];
  for (const name of ["plain", "linear", "fire15", "wnut16"]) {
    const model = workPath(`${name}.mixtag`);
    const options =
      name === "plain" ? { recipe: "bench/support/plain-recipe.json" } : { recipe: name, resources: dataPath() };
    await save(await train(dataPath("wnut16/train"), options), model);
    const [spent] = nodeScript<number[]>("support/tag-speed.mjs", BUILD, all, `[${posts.length}]`, model);
    const rate = posts.length / spent;
    rows.push({
      recipe: name,
      "posts/s": rate,
      "× CRFsuite with features": rate / them.whole,
      "× its decoding alone": rate / them.decoding,
    });
  }
  const peerRates = `${Math.round(them.whole)} posts/s with features, ${Math.round(them.decoding)} decoding alone`;
  printTable(`Tagging ${posts.length} unseen raw posts (python-crfsuite: ${peerRates})`, rows);
}

const PARTS = { command: wholeCommand, convergence, tagging };
for (const [name, part] of Object.entries(PARTS)) if (process.env.PARTS?.includes(name) ?? true) await part();

// The linear engine beside python-crfsuite: training, tagging and memory. PARTS=command,tagging runs some parts.
import { execFileSync } from "node:child_process";
import { appendFileSync, rmSync, writeFileSync } from "node:fs";
import {
  allPosts,
  command,
  dataPath,
  mixtag,
  peer,
  printTable,
  type Usage,
  unlabelledPosts,
  workPath,
} from "./harness.ts";

const { load, save, train } = mixtag;

interface Run {
  seconds: number;
  loss: number;
  iterations: number;
  megabytes: number;
}

const ITERATIONS = 100;
const PEER_MODEL = workPath("peer.crfsuite");

const ours = (file: string, options: object): Run =>
  JSON.parse(
    execFileSync(process.execPath, ["bench/support/train-once.mjs", file, JSON.stringify(options)], {
      encoding: "utf8",
    }),
  );
const theirs = (file: string, algorithm: string, settings: object): Run & Usage =>
  peer("crfsuite.py", "train", file, PEER_MODEL, algorithm, JSON.stringify(settings));

function attributeFile(corpus: string): string {
  const file = workPath(`${corpus.split("/")[0]}.attributes`);
  peer("crfsuite.py", "attributes", dataPath(corpus), file);
  return file;
}

/** Both train on one attribute file, with each number of `threads` of ours. */
function race(
  title: string,
  algorithm: string,
  options: object,
  rounds: [iterations: number, threads: number[]][],
): void {
  const rows = ["calcs18-spa-eng/train.txt", "wnut16/train"].flatMap((corpus) => {
    const file = attributeFile(corpus);
    return rounds.flatMap(([iterations, threadCounts]) => {
      const them = theirs(file, algorithm, { max_iterations: iterations });
      return threadCounts.map((threads) => {
        const us = ours(file, { ...options, iterations, threads });
        return {
          corpus: corpus.split("/")[0],
          iterations,
          threads,
          "CRFsuite s": them.seconds,
          "mixtag s": us.seconds,
          ratio: them.seconds / them.iterations / (us.seconds / us.iterations),
          "CRFsuite MB": them.megabytes,
          "mixtag MB": us.megabytes,
        };
      });
    });
  });
  printTable(title, rows);
}

const training = (): void => race("CRF", "lbfgs", {}, [[ITERATIONS, [1, 2]]]);
const mira = (): void =>
  race("MIRA against passive-aggressive", "pa", { learner: "mira" }, [
    [10, [1]],
    [ITERATIONS, [1]],
  ]);

/** Each from start to exit, reading the attribute file included. */
async function wholeCommand(): Promise<void> {
  const file = attributeFile("btc/btc.train");
  const start = performance.now();
  const them = theirs(file, "lbfgs", { max_iterations: ITERATIONS });
  const theirSeconds = (performance.now() - start) / 1000;
  const rows = [1, 2].map((threads) => {
    const settings = ["--from", "crfsuite", "--iterations", `${ITERATIONS}`, "--threads", `${threads}`];
    const us = command("train", file, ...settings, "-o", workPath("btc.mixtag"));
    return {
      threads,
      "CRFsuite s": theirSeconds,
      "mixtag s": us.seconds,
      ratio: theirSeconds / us.seconds,
      "ratio of CPU time": them.cpuSeconds / us.cpuSeconds,
      "CRFsuite MB": them.megabytes,
      "mixtag MB": us.megabytes,
    };
  });
  printTable(`Training a CRF on BTC as a whole command, ${ITERATIONS} iterations`, rows);
}

function convergence(): void {
  const file = attributeFile("wnut16/train");
  const rows = [
    { l1: 0.1, l2: 0.1 },
    { l1: 0, l2: 1 },
  ].map(({ l1, l2 }) => {
    const [them, us] = [theirs(file, "lbfgs", { c1: l1, c2: l2 }), ours(file, { l1, l2, threads: 1 })];
    const summary = ({ loss, iterations, seconds }: Run): string =>
      `${loss.toFixed(2)} after ${iterations} iterations, ${seconds.toFixed(1)} s`;
    return {
      c1: l1,
      c2: l2,
      CRFsuite: summary(them),
      mixtag: summary(us),
      "difference %": (100 * (us.loss - them.loss)) / them.loss,
    };
  });
  printTable("Loss at convergence on wnut16", rows);
}

async function tagging(): Promise<void> {
  const posts = ["en-semeval", "en-crisislex", "en-tweeteval", "es-en"].flatMap((name) =>
    unlabelledPosts(name, 25_000),
  );
  // CRFsuite keeps no cache, so a sample gives its rate. Nor does that depend on how long it trained.
  writeFileSync(workPath("posts.txt"), posts.filter((_, index) => index % 5 === 0).join("\n"));
  theirs(attributeFile("wnut16/train"), "lbfgs", { max_iterations: 10 });
  const them = peer<{ whole: number; decoding: number }>("crfsuite.py", "tag", PEER_MODEL, workPath("posts.txt"));
  const rows = [];
  for (const recipe of ["bench/support/plain-recipe.json", "linear", "fire15", "wnut16"]) {
    const model = workPath(`${recipe.includes("plain") ? "plain" : recipe}.mixtag`);
    const resources = recipe.includes("plain") ? {} : { resources: dataPath() };
    await save(await train(dataPath("wnut16/train"), { recipe, ...resources }), model);
    // Freshly loaded, so that no word is cached.
    const tagger = await load(model);
    const start = process.cpuUsage();
    for (const post of posts) tagger.tag(post);
    const { user, system } = process.cpuUsage(start);
    const rate = (1e6 * posts.length) / (user + system);
    rows.push({
      recipe,
      "posts/s": rate,
      "× CRFsuite with features": rate / them.whole,
      "× its decoding alone": rate / them.decoding,
    });
  }
  const peerRates = `${Math.round(them.whole)} posts/s with features, ${Math.round(them.decoding)} decoding alone`;
  printTable(`Tagging ${posts.length} unseen raw posts, by CPU time (python-crfsuite: ${peerRates})`, rows);
}

function memory(): void {
  const all = allPosts();
  const file = workPath("many.txt");
  const rows = [1, 10].map((copies) => {
    writeFileSync(file, "");
    // Each copy brings new words, as a real stream would.
    for (let copy = 0; copy < copies; copy++) {
      appendFileSync(
        file,
        all
          .slice(0, 400_000)
          .map((post, index) => `${post} #w${copy}x${index % 50_000}\n`)
          .join(""),
      );
    }
    const { megabytes } = command("tag", file, "--model", workPath("plain.mixtag"), "--threads", "1");
    return { posts: 400_000 * copies, "peak MB": megabytes };
  });
  rmSync(file);
  printTable("Peak memory of `mixtag tag`", rows);
}

const PARTS = { training, command: wholeCommand, mira, convergence, tagging, memory };
for (const [name, part] of Object.entries(PARTS)) if (process.env.PARTS?.includes(name) ?? true) await part();

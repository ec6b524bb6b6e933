// `mixtag serve` beside spaCy behind FastAPI, and under overload. Servers and clients share this machine, on loopback.
import { availableParallelism } from "node:os";
import { batchesOf, CLI, mixtag, PYTHON, printTable, scaled, seconds, unlabelledPosts } from "./harness.ts";
import { applyLoad, type Load, type Server, startServer } from "./support/http-load.ts";

const BATCH = 500;
const CLIENTS = 32;
const cores = availableParallelism();
const posts = unlabelledPosts("en-tweeteval", scaled(60_000));
const [warmUp, timed] = [posts.slice(0, scaled(20_000)), posts.slice(scaled(20_000))];

/** Encoded beforehand, so that the clients take little from the servers. */
function bodies(texts: string[], size: number): [posts: number, body: Buffer][] {
  return batchesOf(texts, size).map((batch) => [batch.length, Buffer.from(JSON.stringify({ texts: batch }))]);
}

const percentile = (sorted: number[] = [], share = 0.5): number => sorted[Math.floor(share * (sorted.length - 1))] ?? 0;

/** Requests a second, where all must succeed. */
function rate({ sent, replies, seconds }: Load): number {
  if (replies[200]?.length !== sent)
    throw new Error(`Only ${replies[200]?.length ?? 0} of ${sent} requests succeeded.`);
  return sent / seconds;
}

/** Runs `work` on a fresh server, so that no timed post has been seen before. */
async function using<Result>(starting: Promise<Server>, work: (url: string) => Promise<Result>): Promise<Result> {
  const server = await starting;
  return work(server.url).finally(server.stop);
}

async function measure(url: string, size: number, clients: number): Promise<Load> {
  await applyLoad(url, bodies(warmUp, size).values(), clients, 2);
  return applyLoad(url, bodies(timed, size).values(), clients, 3);
}

const serve = (...flags: string[]): Promise<Server> =>
  startServer(process.execPath, [CLI, "serve", "--port", "0", ...flags]);

function spacy(): Promise<Server> {
  const args = `-m uvicorn spacy_service:app --app-dir bench/peers --host 127.0.0.1 --port 0 --workers ${cores} --no-access-log`;
  return startServer(PYTHON, args.split(" "), (log) => log.split("startup complete").length > cores);
}

const single = await using(serve(), (url) => measure(url, 1, CLIENTS));
const peer = await using(spacy(), (url) => measure(url, 1, CLIENTS));
printTable(
  `Single posts over HTTP, ${CLIENTS} clients`,
  Object.entries({ "mixtag serve": single, [`spaCy en_core_web_lg, FastAPI, ${cores} workers`]: peer }).map(
    ([server, run]) => ({
      server,
      "requests/s": rate(run),
      "× spaCy": rate(run) / rate(peer),
      "median ms": percentile(run.replies[200]),
      "99th percentile ms": percentile(run.replies[200], 0.99),
    }),
  ),
);

const tagger = await mixtag.load();
async function tagInProcess(texts: string[]): Promise<void> {
  for (const batch of batchesOf(texts, BATCH)) await tagger.tagAll(batch);
}
await tagInProcess(warmUp);
const library = timed.length / (await seconds(() => tagInProcess(timed)));
const served = BATCH * rate(await using(serve("--threads", "1"), (url) => measure(url, BATCH, 4)));
printTable(
  `Batches of ${BATCH} posts, one tagging thread`,
  Object.entries({ library, "mixtag serve": served }).map(([through, speed]) => ({
    through,
    "posts/s": speed,
    "% of library": (100 * speed) / library,
  })),
);

function* forever<Item>(items: Item[]): Generator<Item> {
  for (;;) yield* items;
}

const overload = await using(serve(), async (url) => {
  const all = bodies(posts, 200);
  // Fills the word cache first, which is bounded but would otherwise look like growth.
  await applyLoad(url, all.values(), 4, 10);
  const batches = forever(all);
  const rows = [];
  for (let round = 1; round <= scaled(6); round++) {
    const { sent, replies, lost } = await applyLoad(url, batches, 256, 3);
    const memory = (await (await fetch(`${url}/metrics`)).text()).match(/^process_resident_memory_bytes (\d+)/m);
    const [tagged, refused] = [replies[200]?.length ?? 0, replies[429]?.length ?? 0];
    if (tagged + refused !== sent) process.exitCode = 1;
    rows.push({
      round,
      sent,
      "answered 200": tagged,
      "answered 429": refused,
      lost,
      "median ms of a 429": percentile(replies[429]),
      "server MB": Number(memory?.[1]) / 1e6,
    });
  }
  return rows;
});
printTable(
  "Overload: 256 clients send 200 posts each without pause, in rounds of 3 s, against a queue of 10,000",
  overload,
);

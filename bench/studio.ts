// The studio's server at 20,000 and 200,000 posts: import, and what a person waits for while labelling.
import { randomUUID } from "node:crypto";
import { rmSync, statSync } from "node:fs";
import { parseCorpus, studio } from "../src/node.ts";
import { median, printTable, seconds, studioCaller, unlabelledPosts, workPath } from "./harness.ts";

const REPEATS = 21;
const posts = ["en-tweeteval", "en-semeval", "hi-en", "es-en"].flatMap((name) => unlabelledPosts(name));

async function medianMs(work: () => Promise<unknown>): Promise<number> {
  const times: number[] = [];
  for (let repeat = 0; repeat < REPEATS; repeat++) times.push(1000 * (await seconds(work)));
  return median(times);
}

const rows = [];
for (const count of [20_000, 200_000]) {
  const path = workPath("bench.studio");
  rmSync(path, { force: true });
  const server = await studio(path, { port: 0, manual: true });
  const call = studioCaller(server.url);
  const text = posts.slice(0, count).join("\n");
  const form = new FormData();
  form.set("file", new File([text], "posts.txt"));
  let post = 0;
  rows.push({
    posts: count,
    "read alone, s": await seconds(() => parseCorpus(text, { name: "posts.txt" })),
    "import, s": await seconds(() => call("import", form)),
    "file, MB": statSync(path).size / 1e6,
    "next ten posts, ms": await medianMs(() => call("queue", { person: "A", order: "uncertain" })),
    "durable save, ms": await medianMs(() =>
      call("saves", { id: randomUUID(), post: ++post, person: "A", kind: "label", base: null }),
    ),
    "status, ms": await medianMs(() => call("status")),
    "search without a match, ms": await medianMs(() => call("posts?text=qqqzzzqqq")),
  });
  await server.close();
  rmSync(path);
}
printTable("Studio", rows);

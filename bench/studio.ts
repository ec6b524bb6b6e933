// The studio's server at the usual size and at ten times that: import, and what a person waits for while labelling.
import { randomUUID } from "node:crypto";
import { rmSync, statSync } from "node:fs";
import { median, mixtag, printTable, scaled, seconds, studioCaller, unlabelledPosts, workPath } from "./harness.ts";

const REPEATS = 21;
const posts = ["en-tweeteval", "en-semeval", "hi-en", "es-en"].flatMap((name) => unlabelledPosts(name));

async function medianMs(work: () => Promise<unknown>): Promise<number> {
  const times: number[] = [];
  for (let repeat = 0; repeat < REPEATS; repeat++) times.push(1000 * (await seconds(work)));
  return median(times);
}

const rows = [];
for (const count of [15_000, 150_000].map(scaled)) {
  const path = workPath("bench.studio");
  rmSync(path, { force: true });
  const server = await mixtag.studio(path, { port: 0, manual: true });
  const call = studioCaller(server.url);
  const text = Array.from({ length: count }, (_, at) => posts[at % posts.length]).join("\n");
  const form = new FormData();
  form.set("file", new File([text], "posts.txt"));
  let post = 0;
  rows.push({
    posts: count,
    "read alone, s": await seconds(() => mixtag.parseCorpus(text, { name: "posts.txt" })),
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

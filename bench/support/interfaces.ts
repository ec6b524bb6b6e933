// The four ways to reach a tagger. Each times a fresh one, whose word cache is empty.
import { writeFileSync } from "node:fs";
import { batchesOf, CLI, command, median, mixtag, seconds, workPath } from "../harness.ts";
import { applyLoad, startServer } from "./http-load.ts";
import { withPage } from "./page.ts";

export interface Case {
  model: string;
  gazetteer?: string;
  retype?: string;
  values?: boolean;
  tokens?: boolean;
}

export interface Timing {
  /** Milliseconds from nothing to the first post's answer. */
  first: number;
  /** Posts a second after that. */
  rate: number;
}

export type Interface = (posts: string[], options: Case) => Promise<Timing>;

const BATCH = 500;

const flagsOf = (options: Partial<Case>): string[] =>
  Object.entries(options).flatMap(([name, value]) =>
    value === true ? [`--${name}`] : value ? [`--${name}`, value] : [],
  );

async function library(posts: string[], { model, values, tokens, ...lists }: Case): Promise<Timing> {
  const start = performance.now();
  const tagger = await mixtag.load(model, lists);
  await tagger.tagAll([posts[0]], { values });
  const first = performance.now() - start;
  const time = await seconds(async () => {
    for (const batch of batchesOf(posts, BATCH))
      await tagger.tagAll(tokens ? batch.map((post) => tagger.withTokens(post)) : batch, { values });
  });
  return { first, rate: posts.length / time };
}

async function commandLine(posts: string[], options: Case): Promise<Timing> {
  const flags = [...flagsOf(options), "--threads", "1"];
  const start = median([1, 2, 3].map(() => command("tag", "--text", posts[0], ...flags).seconds));
  writeFileSync(workPath("interfaces.txt"), posts.join("\n"));
  const { seconds } = command("tag", workPath("interfaces.txt"), ...flags);
  return { first: 1000 * start, rate: posts.length / (seconds - start) };
}

async function http(posts: string[], { values, tokens, ...options }: Case): Promise<Timing> {
  const bodies = (batches: string[][]): [number, Buffer][] =>
    batches.map((texts) => [texts.length, Buffer.from(JSON.stringify({ texts, values, tokens }))]);
  const start = performance.now();
  const server = await startServer(process.execPath, [
    CLI,
    "serve",
    "--port",
    "0",
    "--threads",
    "1",
    ...flagsOf(options),
  ]);
  try {
    await applyLoad(server.url, bodies([[posts[0]]]).values(), 1, Number.POSITIVE_INFINITY);
    const first = performance.now() - start;
    const { sent, replies, seconds } = await applyLoad(
      server.url,
      bodies(batchesOf(posts, BATCH)).values(),
      2,
      Number.POSITIVE_INFINITY,
    );
    if (replies[200]?.length !== sent) throw new Error("Some requests failed.");
    return { first, rate: posts.length / seconds };
  } finally {
    await server.stop();
  }
}

const PAGE = `import { load } from "mixtag";
window.time = async ([posts, { model, retype, gazetteer, values, tokens }]) => {
  const start = performance.now();
  let tagger = await load(model);
  if (retype) tagger = tagger.withTyper(await load(retype));
  if (gazetteer) tagger = tagger.withLists({ gazetteer: { NAME: (await (await fetch(gazetteer)).text()).split("\\n") } });
  tagger.tag(posts[0], { values });
  const ready = performance.now();
  await tagger.tagAll(tokens ? posts.map((post) => tagger.withTokens(post)) : posts, { values });
  return { first: ready - start, rate: (1000 * posts.length) / (performance.now() - ready) };
};`;

function browser(posts: string[], options: Case): Promise<Timing> {
  const files = Object.entries(options).filter(([, value]) => typeof value === "string");
  const served = { ...options, ...Object.fromEntries(files.map(([name]) => [name, `/${name}`])) };
  return withPage(PAGE, Object.fromEntries(files), (visit) => visit(`window.time(${JSON.stringify([posts, served])})`));
}

export const INTERFACES: Record<string, Interface> = { library, command: commandLine, HTTP: http, browser };

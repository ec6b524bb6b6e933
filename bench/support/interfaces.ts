// The four ways to reach a tagger. Each times a fresh one, whose word cache is empty.
import { writeFileSync } from "node:fs";
import { basename, isAbsolute } from "node:path";
import { batchesOf, CLI, command, median, mixtag, seconds, workPath } from "../harness.ts";
import { applyLoad, startServer } from "./http-load.ts";
import { withPage } from "./page.ts";

export interface Case {
  /** A ready model's name, or an absolute path. */
  model?: string;
  gazetteer?: string;
  retype?: string;
  values?: boolean;
  handles?: boolean;
  link?: boolean;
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

const flagsOf = (options: Case): string[] =>
  Object.entries(options).flatMap(([name, value]) =>
    value === true ? [`--${name}`] : value ? [`--${name}`, value] : [],
  );

async function library(posts: string[], { model, gazetteer, retype, tokens, ...options }: Case): Promise<Timing> {
  const start = performance.now();
  const tagger = await mixtag.load(model, { gazetteer, retype, ...(model === "accurate" && { threads: 1 }) });
  await tagger.tagAll([posts[0]], options);
  const first = performance.now() - start;
  const time = await seconds(async () => {
    for (const batch of batchesOf(posts, BATCH))
      await tagger.tagAll(tokens ? batch.map((post) => tagger.withTokens(post)) : batch, options);
  });
  return { first, rate: posts.length / time };
}

async function commandLine(posts: string[], options: Case): Promise<Timing> {
  const flags = [...flagsOf(options), "--threads", "1"];
  const once = (): number => command("tag", "--text", posts[0], ...flags).seconds;
  const first = once();
  // A short start varies the most.
  const start = first < 1 ? median([first, once(), once()]) : first;
  writeFileSync(workPath("interfaces.txt"), posts.join("\n"));
  const { seconds } = command("tag", workPath("interfaces.txt"), ...flags);
  return { first: 1000 * start, rate: posts.length / (seconds - start) };
}

async function http(posts: string[], { model, gazetteer, retype, ...options }: Case): Promise<Timing> {
  const bodies = (batches: string[][]): [number, Buffer][] =>
    batches.map((texts) => [texts.length, Buffer.from(JSON.stringify({ texts, ...options }))]);
  const start = performance.now();
  const server = await startServer(process.execPath, [
    CLI,
    "serve",
    "--port",
    "0",
    "--threads",
    "1",
    ...flagsOf({ model, gazetteer, retype }),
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
window.time = async ([posts, { model, retype, gazetteer, tokens, ...options }]) => {
  const start = performance.now();
  let tagger = await load(model);
  if (retype) tagger = tagger.withTyper(await load(retype));
  if (gazetteer) tagger = tagger.withLists({ gazetteer: { NAME: (await (await fetch(gazetteer)).text()).split("\\n") } });
  await tagger.tagAll([posts[0]], options);
  const ready = performance.now();
  await tagger.tagAll(tokens ? posts.map((post) => tagger.withTokens(post)) : posts, options);
  return { first: ready - start, rate: (1000 * posts.length) / (performance.now() - ready) };
};`;

const filesOf = (options: Case): [option: string, path: string][] =>
  Object.entries(options).filter(([, value]) => typeof value === "string" && isAbsolute(value));

/** Gives `use` the interfaces by name. One page, which serves the files of all the `cases`, is built for it. */
export function withInterfaces(cases: Case[], use: (ways: Record<string, Interface>) => Promise<void>): Promise<void> {
  const files = Object.fromEntries(cases.flatMap(filesOf).map(([, path]) => [basename(path), path]));
  return withPage(PAGE, files, (visit) => {
    const browser: Interface = (posts, options) => {
      const addresses = Object.fromEntries(filesOf(options).map(([option, path]) => [option, `/${basename(path)}`]));
      return visit(`window.time(${JSON.stringify([posts, { ...options, ...addresses }])})`);
    };
    return use({ Library: library, Command: commandLine, HTTP: http, Browser: browser });
  });
}

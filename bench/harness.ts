import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { seededRandom, shuffle } from "../src/core/util/random.ts";

export const PYTHON = process.env.PYTHON ?? "python3";
export const BUILD = resolve(".");
export const cliOf = (folder: string): string =>
  join(folder, JSON.parse(readFileSync(join(folder, "package.json"), "utf8")).bin.mixtag);
export const CLI = cliOf(BUILD);

function releaseAt(folder: string): { name: string; folder: string } {
  const { version } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  return { name: `mixtag ${version}, as released`, folder: resolve(folder) };
}

/** A built checkout of an earlier release, which is timed in the same run. */
export const RELEASED = process.env.MIXTAG_RELEASED ? releaseAt(process.env.MIXTAG_RELEASED) : undefined;
export const BUILDS = [{ name: "mixtag", folder: BUILD }, ...(RELEASED ? [RELEASED] : [])];
/** The built package, as users get it. */
export const mixtag: typeof import("../src/node.ts") = await import(resolve("dist/node.js"));

/** A path in the data folder (see docs/benchmarks.md). */
export function dataPath(path = ""): string {
  return resolve(process.env.MIXTAG_DATA ?? "../shared/data", path);
}

/** A path for a benchmark's own files. */
export function workPath(name: string): string {
  mkdirSync(".cache/bench", { recursive: true });
  return resolve(".cache/bench", name);
}

/** Every unlabelled post, file by file. */
export const allPosts = (): string[] =>
  readdirSync(dataPath("unlabelled"))
    .filter((file) => file.endsWith(".txt"))
    .flatMap((file) => unlabelledPosts(file.replace(".txt", "")));

/** Distinct posts in four languages, in a fixed random order. */
export function mixedPosts(count: number): string[] {
  const sources = ["en-semeval", "en-tweeteval", "en-crisislex", "es-en", "hi-en", "bn-en"];
  return shuffle([...new Set(sources.flatMap((name) => unlabelledPosts(name)))], seededRandom(1)).slice(0, count);
}

/** A count of posts or runs, times SCALE: 0.05 tries a benchmark out quickly, and 4 asks for larger sizes. */
export const scaled = (count: number): number => Math.ceil(count * Number(process.env.SCALE ?? 1));

/** Half a million distinct names from the public lists. */
export function manyNames(): string[] {
  const lists = [
    ...readdirSync(dataPath("lexicons/wikidata")).map((name) => `wikidata/${name}`),
    ...["film.film", "sports.pro_athlete", "people.person.lastnames", "people.family_name"].map(
      (name) => `wnut16/${name}`,
    ),
  ];
  const listed = lists.flatMap((path) => readFileSync(dataPath(`lexicons/${path}`), "utf8").split(/\r?\n/));
  return [...new Set(listed)].filter(Boolean).slice(0, 500_000);
}

export function unlabelledPosts(name: string, count = Number.POSITIVE_INFINITY): string[] {
  return readFileSync(dataPath(`unlabelled/${name}.txt`), "utf8")
    .trimEnd()
    .split("\n")
    .slice(0, count);
}

/** Wall-clock seconds. */
export async function seconds(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

/** Runs a script of bench/peers/ on one thread, unless it asks for more, and parses the JSON that it prints. */
export function peer<Result>(script: string, ...args: string[]): Result {
  const env = { ...process.env, OMP_NUM_THREADS: "1", OPENBLAS_NUM_THREADS: "1" };
  return JSON.parse(
    execFileSync(PYTHON, ["-B", join("bench/peers", script), ...args], { encoding: "utf8", env, maxBuffer: 2 ** 30 }),
  );
}

/** Runs a script of bench/ in a new process and parses the JSON that it prints. */
export function nodeScript<Result>(script: string, ...args: string[]): Result {
  return JSON.parse(execFileSync(process.execPath, [join("bench", script), ...args], { encoding: "utf8" }));
}

export interface Usage {
  seconds: number;
  /** Of all threads, in the program and in the kernel. */
  cpuSeconds: number;
  megabytes: number;
}

const REPORT =
  "data:text/javascript,process.on('exit',()=>console.error('\\n'+JSON.stringify(process.resourceUsage())))";

function usageOf(start: number, status: number | null, stderr: string): Usage {
  const seconds = (performance.now() - start) / 1000;
  if (status !== 0) throw new Error(stderr);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stderr.trim().split("\n").at(-1) ?? "");
  return { seconds, cpuSeconds: (userCPUTime + systemCPUTime) / 1e6, megabytes: maxRSS * 1024e-6 };
}

/** Runs the command from start to exit, with its output thrown away. */
export function command(...args: string[]): Usage {
  const start = performance.now();
  const { status, stderr } = spawnSync(process.execPath, ["--import", REPORT, CLI, ...args], {
    encoding: "utf8",
    stdio: ["ignore", "ignore", "pipe"],
  });
  return usageOf(start, status, stderr);
}

/** Like `command`, for the build in `folder`. Several may run at once. */
export async function commandOf(folder: string, ...args: string[]): Promise<Usage> {
  const start = performance.now();
  const child = spawn(process.execPath, ["--import", REPORT, cliOf(folder), ...args], {
    stdio: ["ignore", "ignore", "pipe"],
  });
  const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, "close")]);
  return usageOf(start, status, stderr);
}

export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The median of each figure that each timer gives. They take turns, so that a slow spell falls on all alike. */
export async function medians(
  runs: number,
  timers: Record<string, () => number[] | Promise<number[]>>,
): Promise<Record<string, number[]>> {
  const series = Object.entries(timers).map(([name, timer]) => ({ name, timer, results: [] as number[][] }));
  for (let run = 0; run < runs; run++) for (const { timer, results } of series) results.push(await timer());
  return Object.fromEntries(
    series.map(({ name, results }) => [name, results[0].map((_, at) => median(results.map((result) => result[at])))]),
  );
}

export const counted = (count: number): string => count.toLocaleString("en");
export const percent = (share: number): string => (100 * share).toFixed(1);
export const range = (shares: readonly number[]): string => shares.map(percent).join(" to ");

/** Prints rows as a Markdown table, numbers to three significant digits. */
export function printTable(title: string, rows: Record<string, string | number>[]): void {
  if (rows.length === 0) return;
  const cell = (value: string | number): string =>
    typeof value === "number" ? value.toLocaleString("en", { maximumSignificantDigits: 3 }) : value;
  const columns = [...new Set(rows.flatMap(Object.keys))];
  const lines = [columns, columns.map(() => "---"), ...rows.map((row) => columns.map((name) => cell(row[name] ?? "")))];
  console.log(`\n### ${title}\n\n${lines.map((line) => `| ${line.join(" | ")} |`).join("\n")}`);
}

/** Cuts items into batches of `size`; the last may be shorter. */
export function batchesOf<Item>(items: readonly Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));
}

/** Calls the API of the studio at `url`: a GET, or with a body a POST. */
export function studioCaller(url: string): <Reply>(route: string, body?: FormData | object) => Promise<Reply> {
  return async (route, body) => {
    const init = body && { method: "POST", body: body instanceof FormData ? body : JSON.stringify(body) };
    const response = await fetch(`${url}/api/${route}`, init);
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  };
}

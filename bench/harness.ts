import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";

export const PYTHON = process.env.PYTHON ?? "python3";
export const CLI = resolve("dist/cli.js");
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

/** Runs a script of bench/peers/ on one thread and parses the JSON that it prints. */
export function peer<Result>(script: string, ...args: string[]): Result {
  const env = { ...process.env, OMP_NUM_THREADS: "1", OPENBLAS_NUM_THREADS: "1" };
  return JSON.parse(
    execFileSync(PYTHON, [join("bench/peers", script), ...args], { encoding: "utf8", env, maxBuffer: 2 ** 30 }),
  );
}

export interface Usage {
  seconds: number;
  /** Of all threads, in the program and in the kernel. */
  cpuSeconds: number;
  megabytes: number;
}

/** Runs the command from start to exit, with its output thrown away. */
export function command(...args: string[]): Usage {
  const report =
    "data:text/javascript,process.on('exit',()=>console.error('\\n'+JSON.stringify(process.resourceUsage())))";
  const start = performance.now();
  const { status, stderr } = spawnSync(process.execPath, ["--import", report, CLI, ...args], {
    encoding: "utf8",
    stdio: ["ignore", "ignore", "pipe"],
  });
  const seconds = (performance.now() - start) / 1000;
  if (status !== 0) throw new Error(stderr);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stderr.trim().split("\n").at(-1) ?? "");
  return { seconds, cpuSeconds: (userCPUTime + systemCPUTime) / 1e6, megabytes: maxRSS * 1024e-6 };
}

export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1];
export const percent = (share: number): string => (100 * share).toFixed(1);
export const range = (shares: readonly number[]): string => shares.map(percent).join(" to ");

/** Prints rows as a Markdown table, numbers to three significant digits. */
export function printTable(title: string, rows: Record<string, string | number>[]): void {
  const cell = (value: string | number): string =>
    typeof value === "number" ? value.toLocaleString("en", { maximumSignificantDigits: 3 }) : value;
  const columns = Object.keys(rows[0]);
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

// Fails if folders import each other, directly or through others. Imports of types count.
// In each folder, every subfolder is one node and every file another.
import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import ts from "typescript";

const ROOTS = ["src", "studio", "scripts", "bench", "test"];

/** From each node to those that it imports, each with an import that shows it. */
const edges = new Map<string, Map<string, string>>();

function addImport(file: string, target: string): void {
  const [from, to] = [file.split("/"), target.split("/")];
  const depth = from.findIndex((part, at) => part !== to[at]) + 1;
  const [source, sink] = [from, to].map((parts) => parts.slice(0, depth).join("/") + (parts[depth] ? "/" : ""));
  edges.set(source, (edges.get(source) ?? new Map()).set(sink, `${file} imports ${target}`));
}

/** The imports along a shortest way from `start` back to itself. */
function cycleThrough(start: string): string[] | undefined {
  const ways = new Map<string, string[]>([[start, []]]);
  for (const [node, way] of ways) {
    for (const [next, example] of edges.get(node) ?? []) {
      if (next === start) return [...way, example];
      if (!ways.has(next)) ways.set(next, [...way, example]);
    }
  }
  return undefined;
}

for (const root of ROOTS) {
  for (const name of readdirSync(root, { recursive: true, encoding: "utf8" }).filter((path) => /\.tsx?$/.test(path))) {
    const file = posix.join(root, name.replaceAll("\\", "/"));
    for (const { fileName } of ts.preProcessFile(readFileSync(file, "utf8")).importedFiles) {
      if (fileName.startsWith(".")) addImport(file, posix.join(posix.dirname(file), fileName));
    }
  }
}

for (const folder of [...edges.keys()].filter((node) => node.endsWith("/"))) {
  const cycle = cycleThrough(folder);
  if (!cycle) continue;
  console.error([`${folder} is in a cycle:`, ...cycle].join("\n  "));
  process.exitCode = 1;
}

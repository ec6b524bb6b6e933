// `npm run bench` runs every benchmark, each in a process of its own; `npm run bench -- NAME…` runs some.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";

const all = readdirSync("bench")
  .filter((file) => file.endsWith(".ts") && !["run.ts", "harness.ts"].includes(file))
  .map((file) => file.slice(0, -3));
for (const name of process.argv.length > 2 ? process.argv.slice(2) : all) {
  const { status } = spawnSync(process.execPath, ["--import", "tsx", `bench/${name}.ts`], { stdio: "inherit" });
  if (status !== 0) process.exitCode = 1;
}

// Compiles kernels/ twice, for private and for shared memory, and embeds both so that no loader needs a file.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";

const FLAGS =
  "-O3 --noAssert --disableWarning 112 --runtime stub --use abort= --enable simd --importMemory --maximumMemory 65536";
const CACHE = "node_modules/.cache/mixtag-kernels";

/** Compiling takes seconds, so a binary is kept under a hash of its sources and flags. */
async function compile(flags: string): Promise<string> {
  const hash = createHash("sha256").update(flags).update(readFileSync("node_modules/assemblyscript/package.json"));
  for (const source of readdirSync("kernels")) hash.update(readFileSync(`kernels/${source}`));
  const file = `${CACHE}/${hash.digest("hex")}.wasm`;
  if (!existsSync(file)) {
    const { default: asc } = await import("assemblyscript/asc");
    const draft = `${file}.${process.pid}`;
    mkdirSync(CACHE, { recursive: true });
    const { error } = await asc.main(["kernels/index.ts", "-o", draft, ...flags.split(" ")], {
      stderr: process.stderr,
    });
    if (error) throw error;
    renameSync(draft, file);
  }
  return readFileSync(file, "base64");
}

writeFileSync(
  "src/core/wasm/binaries.ts",
  `// Made by scripts/build-kernels.ts.
export const privateMemory: string = "${await compile(FLAGS)}";
export const sharedMemory: string = "${await compile(`${FLAGS} --enable threads --sharedMemory`)}";
`,
);

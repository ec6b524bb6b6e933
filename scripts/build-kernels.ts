// Compiles kernels/ twice, for private and for shared memory, and embeds both so that no loader needs a file.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import asc from "assemblyscript/asc";

const FLAGS =
  "-O3 --noAssert --disableWarning 112 --runtime stub --use abort= --enable simd --importMemory --maximumMemory 65536";

async function compile(flags: string): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), "mixtag-"));
  const file = join(folder, "kernels.wasm");
  const { error } = await asc.main(["kernels/index.ts", "-o", file, ...flags.split(" ")], { stderr: process.stderr });
  if (error) throw error;
  const binary = readFileSync(file, "base64");
  rmSync(folder, { recursive: true });
  return binary;
}

const privateMemory = await compile(FLAGS);
const sharedMemory = await compile(`${FLAGS} --enable threads --sharedMemory`);
writeFileSync(
  "src/wasm/binaries.ts",
  `// Made by scripts/build-kernels.ts.
export const privateMemory: string = "${privateMemory}";
export const sharedMemory: string = "${sharedMemory}";
`,
);

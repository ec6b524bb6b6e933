// Compiles kernels/ twice, for private and for shared memory, and embeds both so that no loader needs a file.
// Their TypeScript signatures are written beside them.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import ts from "typescript";

const ENTRY = "kernels/index.ts";
const FLAGS =
  "-O3 --noAssert --disableWarning 112 --runtime stub --use abort= --enable simd --importMemory --maximumMemory 65536";
const CACHE = "node_modules/.cache/mixtag-kernels";

/** Compiling takes seconds, so a binary is kept under a hash of its sources and flags. */
async function compile(flags: string): Promise<Buffer> {
  const hash = createHash("sha256").update(flags).update(readFileSync("node_modules/assemblyscript/package.json"));
  for (const source of readdirSync("kernels")) hash.update(readFileSync(`kernels/${source}`));
  const file = `${CACHE}/${hash.digest("hex")}.wasm`;
  if (!existsSync(file)) {
    const { default: asc } = await import("assemblyscript/asc");
    const draft = `${file}.${process.pid}`;
    mkdirSync(CACHE, { recursive: true });
    const { error } = await asc.main([ENTRY, "-o", draft, ...flags.split(" ")], {
      stderr: process.stderr,
    });
    if (error) throw error;
    renameSync(draft, file);
  }
  return readFileSync(file);
}

/** A method for each function that kernels/index.ts exports. Every WebAssembly value, addresses too, is a number. */
function signatures(): string[] {
  const program = ts.createProgram([ENTRY], { noLib: true, types: [] });
  const checker = program.getTypeChecker();
  const source = program.getSourceFile(ENTRY);
  const module = source && checker.getSymbolAtLocation(source);
  if (!module) throw new Error(`${ENTRY} exports nothing.`);
  return checker.getExportsOfModule(module).flatMap((symbol) => {
    const kernel = checker.getTypeOfSymbol(symbol).getCallSignatures()[0]?.declaration;
    if (!kernel || !ts.isFunctionDeclaration(kernel)) return [];
    const comments = ts.getJSDocCommentsAndTags(kernel).map((comment) => comment.getText());
    const parameters = kernel.parameters.map(({ name }) => `${name.getText()}: number`);
    const result = kernel.type?.kind === ts.SyntaxKind.VoidKeyword ? "void" : "number";
    return [...comments, `${symbol.name}(${parameters.join(", ")}): ${result};`];
  });
}

const privateMemory = await compile(FLAGS);
const sharedMemory = await compile(`${FLAGS} --enable threads --sharedMemory`);
// For src/workerd.ts.
writeFileSync("src/kernels.wasm", privateMemory);
writeFileSync(
  "src/core/wasm/binaries.ts",
  `// Made by scripts/build-kernels.ts.
export type Kernels = {
  ${signatures().join("\n  ")}
};
export const privateMemory: string = "${privateMemory.toString("base64")}";
`,
);
writeFileSync(
  "src/core/wasm/shared-binary.ts",
  `// Made by scripts/build-kernels.ts.\nexport const sharedMemory: string = "${sharedMemory.toString("base64")}";\n`,
);

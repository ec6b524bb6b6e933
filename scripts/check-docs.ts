// Runs the examples in the README and the docs as a new user would.
//   npx tsx scripts/check-docs.ts FOLDER [PAGE…]      FOLDER is where the package is installed
// Each page gets a folder of sample files (docs/samples.ts), in which its sh and ts blocks run in order. A ts block is a
// whole program, and must also pass the type checker. A fence marked "sh not-run" or "ts not-run" is skipped.
import { cpSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import ts from "typescript";
import { type Block, blocksOf } from "./docs/blocks.ts";
import { SAMPLE_MODELS, writeSamples } from "./docs/samples.ts";
import { runShell, startsServer } from "./docs/shell.ts";

interface Page {
  name: string;
  folder: string;
  blocks: Block[];
}

const checkout = fileURLToPath(new URL("..", import.meta.url));
const [installed, ...chosen] = process.argv.slice(2);
if (!installed) throw new Error("Usage: check-docs.ts FOLDER [PAGE…]");

// Inside the user's folder, so that `import "mixtag"` finds the installed package.
const work = mkdtempSync(resolve(installed, "docs-"));
const samples = join(work, "samples");
const env = { ...process.env, PATH: [resolve(installed, "node_modules/.bin"), process.env.PATH].join(delimiter) };
const COMPILER: ts.CompilerOptions = {
  strict: true,
  target: ts.ScriptTarget.ES2023,
  module: ts.ModuleKind.NodeNext,
  types: ["node"],
  typeRoots: [join(checkout, "node_modules/@types")],
  skipLibCheck: true,
};

function fail(message: string): void {
  console.error(`FAILED ${message}\n`);
  process.exitCode = 1;
}

function preparePage(name: string): Page {
  const folder = join(work, name.replaceAll("/", "-"));
  cpSync(samples, folder, { recursive: true });
  return { name, folder, blocks: blocksOf(join(checkout, name)) };
}

/** Checks each ts block against the installed declarations, and leaves it beside its source as JavaScript. */
function compile(pages: Page[]): void {
  const pageOf = new Map<string, string>();
  for (const { name, folder, blocks } of pages) {
    for (const { line, code } of blocks.filter(({ language }) => language === "ts")) {
      const path = join(folder, `line-${line}.mts`);
      // Blank lines make the line numbers those of the page.
      writeFileSync(path, "\n".repeat(line - 1) + code);
      pageOf.set(path, name);
    }
  }
  const program = ts.createProgram([...pageOf.keys()], COMPILER);
  for (const { file, start = 0, messageText } of ts.getPreEmitDiagnostics(program)) {
    const where = file ? `${pageOf.get(file.fileName)}:${file.getLineAndCharacterOfPosition(start).line + 1}` : "types";
    fail(`${where}\n${ts.flattenDiagnosticMessageText(messageText, "\n")}`);
  }
  program.emit();
}

/** Blocks that listen on a port take turns. */
let lastServer: Promise<unknown> = Promise.resolve();

function runBlock({ language, line, code }: Block, cwd: string): Promise<void> {
  const run = (): Promise<void> => runShell(language === "sh" ? code : `node line-${line}.mjs`, { cwd, env });
  if (!startsServer(code)) return run();
  const running = lastServer.then(run, run);
  lastServer = running;
  return running;
}

async function runPage({ name, folder, blocks }: Page): Promise<void> {
  const started = Date.now();
  for (const block of blocks) {
    await runBlock(block, folder).catch((error: Error) => fail(`${name}:${block.line}\n${error.message}`));
  }
  console.log(`${name}: ran ${blocks.length} blocks in ${Math.round((Date.now() - started) / 1000)} s`);
}

try {
  await writeSamples(join(checkout, "examples"), samples);
  await runShell(SAMPLE_MODELS, { cwd: samples, env });
  const docs = readdirSync(join(checkout, "docs")).filter((name) => name.endsWith(".md"));
  const names = chosen.length > 0 ? chosen : ["README.md", ...docs.map((name) => `docs/${name}`), "examples/README.md"];
  const pages = names.map(preparePage);
  compile(pages);
  // The lanes share one iterator, so each page is taken once.
  const waiting = pages.values();
  const lane = async (): Promise<void> => {
    for (const page of waiting) await runPage(page);
  };
  await Promise.all(Array.from({ length: availableParallelism() }, lane));
} finally {
  rmSync(work, { recursive: true });
}

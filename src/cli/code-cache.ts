// Compiling is a third of a short command's time, so V8's bytecode is kept between runs, as Node 22 can do for itself.
// The cache's file is the source and then its bytecode. V8 refuses bytecode of another version, but knows a source only
// by its length.
import { mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import Module, { createRequire } from "node:module";
import { join } from "node:path";
import { Script } from "node:vm";
import { cacheFolder } from "../node/io/cache-folder.ts";

const cacheFile = (): string => join(cacheFolder(), `command-${process.arch}-${process.version}.bin`);

function bytecodeOf(source: Buffer): Buffer | undefined {
  try {
    // Bytecode is run unchecked, so another user's is not taken.
    if (process.getuid && statSync(cacheFile()).uid !== process.getuid()) return undefined;
    const kept = readFileSync(cacheFile());
    return source.equals(kept.subarray(0, source.length)) ? kept.subarray(source.length) : undefined;
  } catch {
    return undefined;
  }
}

function keep(source: Buffer, script: Script): void {
  try {
    mkdirSync(cacheFolder(), { recursive: true });
    const draft = `${cacheFile()}.${process.pid}`;
    try {
      writeFileSync(draft, Buffer.concat([source, script.createCachedData()]), {
        flag: "wx",
        mode: 0o600,
        flush: true,
      });
      renameSync(draft, cacheFile());
    } finally {
      rmSync(draft, { force: true });
    }
  } catch {
    // Without a place for the cache, the command is only slower.
  }
}

/** Loads a CommonJS file from its cached bytecode, so that `require` finds it loaded. */
export function preload(file: string): void {
  const source = readFileSync(file);
  const cachedData = bytecodeOf(source);
  const script = new Script(`(function (exports, require, module) {${source}\n})`, { filename: file, cachedData });
  // By the end of a run, the functions that it called are compiled too.
  if (!cachedData || script.cachedDataRejected) process.once("exit", (status) => status === 0 && keep(source, script));
  const [require, module] = [createRequire(file), new Module(file)];
  require.cache[file] = module;
  script.runInThisContext()(module.exports, require, module);
  module.loaded = true;
}

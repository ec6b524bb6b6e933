// What a bundler leaves behind when it copies mixtag's code into a program: the package's files, and native packages.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { MixtagError } from "../../core/errors.ts";

const KEEP_OUT = "keep mixtag out of the bundle (in esbuild, `--external:mixtag`) and install it beside the program";

/** The path of a file or folder that ships in the package, such as `models/bundled.mixtag` or a worker in `dist/`. */
export function packageFile(path: string): string {
  // This module runs from dist/ once built, and from src/node/io/ under the tests. In a CommonJS bundle it has no URL.
  const here: string | undefined = import.meta.url;
  const file =
    here?.startsWith("file:") && join(dirname(fileURLToPath(here)), here.endsWith(".ts") ? "../../.." : "..", path);
  if (file && existsSync(file)) return file;
  const remedy = path.startsWith("models/")
    ? `Ship a copy of node_modules/mixtag/${path} and give \`load\` its path, or ${KEEP_OUT}.`
    : `To use it, ${KEEP_OUT}.`;
  throw new MixtagError("resource", `mixtag cannot find its own ${path}, which bundlers leave behind.`, remedy);
}

/** The packages that are optional or hold native code. */
interface Unbundled {
  bullmq: typeof import("bullmq");
  ioredis: typeof import("ioredis");
  libsql: { default: typeof import("libsql") };
  "onnxruntime-node": typeof import("onnxruntime-node");
}

/** Imports a package where it is installed. Bundlers cannot follow a name in a variable, so none tries to carry it. */
export function importUnbundled<Name extends keyof Unbundled>(name: Name): Promise<Unbundled[Name]> {
  return import(/* webpackIgnore: true */ /* @vite-ignore */ name);
}

// The package's own files, which a bundler leaves behind when it copies mixtag's code into a program.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { MixtagError } from "../../core/errors.ts";

/** Defined by tsdown.config.ts. Tests and scripts run this module from src/node/io/ instead of dist/. */
declare const IN_DIST: true | undefined;
const ROOT = typeof IN_DIST === "undefined" ? "../../.." : "..";
/** The entry of the threads that run jobs. Their pool fails obscurely in a bundle, so callers look for this first. */
export const JOB_THREAD = "dist/start-job-thread.cjs";
const MODELS = "models/";

const KEEP_OUT =
  "install mixtag beside the program and keep it out of the bundle " +
  "(esbuild: `--external:mixtag`; Next.js: `serverExternalPackages`)";

/** The path of a file or folder that ships in the package, such as `models/bundled.mixtag` or a worker in `dist/`. */
export function packageFile(path: string): string {
  // A CommonJS bundle has no URL.
  if (import.meta.url?.startsWith("file:")) {
    // Next.js and serverless hosts read these lines to learn which files to deploy. Next.js cannot follow a path through
    // a function, and the others need the folder spelt out.
    const here = dirname(fileURLToPath(import.meta.url));
    if (existsSync(join(here, ROOT, path))) {
      return path.startsWith(MODELS) ? join(here, ROOT, "models", path.slice(MODELS.length)) : join(here, ROOT, path);
    }
  }
  const remedy = path.endsWith(".mixtag")
    ? `Ship a copy of node_modules/mixtag/${path} and give \`load\` its path, or ${KEEP_OUT}.`
    : `To use it, ${KEEP_OUT}.`;
  throw new MixtagError("resource", `mixtag cannot find its own ${path}, which bundlers leave behind.`, remedy);
}

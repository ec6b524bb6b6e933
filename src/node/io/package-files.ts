import { fileURLToPath } from "node:url";

/** The path of a file that ships in the package, such as `models/bundled.mixtag` or a worker in `dist/`. */
export function packageFile(path: string): string {
  // This module runs from dist/ once built, and from src/node/io/ under the tests and scripts.
  const root = import.meta.url.endsWith(".ts") ? "../../../" : "../";
  return fileURLToPath(new URL(root + path, import.meta.url));
}

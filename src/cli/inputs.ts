import { MixtagError } from "../core/errors.ts";
import { STANDARD } from "../node/io/streams.ts";

/** The files named or, with none, standard input. A bare command in a terminal would only seem to hang. */
export function filesOrPipe(files: string[], remedy: string): string[] {
  if (files.length > 0) return files;
  if (process.stdin.isTTY) throw new MixtagError("usage", "There is nothing to read.", remedy);
  return [STANDARD];
}

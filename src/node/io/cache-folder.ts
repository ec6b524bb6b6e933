import { homedir } from "node:os";
import { join } from "node:path";

/** Holds compiled code and graphs, cached vectors and what is known of files. Anything in it can be deleted. */
export function cacheFolder(): string {
  return process.env.MIXTAG_CACHE ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "mixtag");
}

import { existsSync } from "node:fs";
import { join } from "node:path";

/** A transformer's files, by their paths within a folder or a commit of the hub. */
export interface Repository {
  name: string;
  /** The commit, for a repository on the hub. */
  revision?: string;
  /** Why the hub did not answer, if only the cached files are known. It is then the cause of any file that is missing. */
  unreachable?: Error;
  has(path: string): boolean;
  /** Where on disk a file that it has is, once it has been downloaded. */
  fetch(path: string): Promise<string>;
}

export function folderRepository(name: string): Repository {
  return { name, has: (path) => existsSync(join(name, path)), fetch: async (path) => join(name, path) };
}

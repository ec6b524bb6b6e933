import { posix } from "node:path";
import published from "./catalogue.json" with { type: "json" };

export interface PublishedFile {
  /** Its place under the resources folder. */
  file: string;
  /** `owner/repository/commit/path` on GitHub. */
  source: string;
  bytes: number;
  sha256: string;
}

export interface DataSet {
  about: string;
  credit: string;
  /** As the source states them. */
  terms: string;
  files: PublishedFile[];
}

export type Catalogue = Readonly<Record<string, DataSet>>;

/** The public data that `mixtag data get` can fetch, by name. */
export const DATA_SETS: Catalogue = published;

/** The data set that holds a file or folder, given relative to the resources folder. */
export function dataNameOf(resource: string): string | undefined {
  const path = posix.normalize(resource.replaceAll("\\", "/")).replace(/\/$/, "");
  const holds = ({ file }: PublishedFile): boolean => file === path || file.startsWith(`${path}/`);
  return Object.keys(DATA_SETS).find((name) => DATA_SETS[name].files.some(holds));
}

/** What to tell a user who lacks `resource` in the folder `resources`. */
export function remedyForMissing(resource: string, resources: string): string {
  const name = dataNameOf(resource);
  if (!name) return "Put the file there, or name another folder with --resources.";
  return `Fetch it with \`mixtag data get ${name} --resources ${resources}\`.`;
}

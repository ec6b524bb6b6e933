import type { TagOptions } from "../../../tagger/options.ts";
import type { Post } from "../../../tagger/tagger.ts";
import type { JobContext } from "./job.ts";
import { openShared } from "./shared-model.ts";

export interface TagInput {
  /** The hash of a shared model. */
  model: string;
  posts: Post[];
  options?: TagOptions;
}

/** Each post's entities as JSON, which crosses between threads several times faster than objects do. */
export async function run({ model, posts, options }: TagInput, { open }: JobContext): Promise<string[]> {
  const found = await (await open(model, openShared)).tagAll(posts, options);
  return found.map((entities) => JSON.stringify(entities));
}

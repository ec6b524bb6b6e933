import type { Entity } from "../../corpus/document.ts";
import type { TagOptions } from "../../tagger/options.ts";
import type { Post } from "../../tagger/tagger.ts";
import { load } from "../models.ts";
import type { JobContext } from "./job.ts";

export interface TagInput {
  /** The hash of a shared model. */
  model: string;
  posts: Post[];
  options?: TagOptions;
}

export async function run({ model, posts, options }: TagInput, { open }: JobContext): Promise<Entity[][]> {
  return (await open(model, load)).tagAll(posts, options);
}

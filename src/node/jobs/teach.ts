import { teach } from "../../distill/lessons.ts";
import type { TokenizedDocument } from "../../model/model.ts";
import { load } from "../models.ts";
import type { JobContext } from "./job.ts";

export interface TeachInput {
  /** The hashes of shared models. */
  teachers: string[];
  posts: TokenizedDocument[];
}

/** The teachers' mean probabilities for the posts. */
export async function run({ teachers, posts }: TeachInput, { open }: JobContext): Promise<Uint8Array> {
  return teach(await Promise.all(teachers.map((teacher) => open(teacher, load))), posts);
}

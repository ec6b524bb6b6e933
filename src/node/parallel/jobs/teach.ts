import type { TokenizedDocument } from "../../../core/document.ts";
import { teach } from "../../../models/neural/distill/soft-targets.ts";
import { load } from "../../host/models.ts";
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

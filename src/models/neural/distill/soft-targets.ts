// What teachers say about posts: for each token, the probability of each tag, in 255ths.

import type { TokenizedDocument } from "../../../core/document.ts";
import { MixtagError } from "../../../core/errors.ts";
import type { ModelData, OpenModel } from "../../../core/model/model.ts";
import type { TagSet } from "../../../core/sequence/tag-set.ts";
import { alignEntities } from "../../../core/text/align.ts";
import { tagsOf } from "../network/decoder.ts";

export const CERTAIN = 255;

/** Teachers are averaged tag by tag, so they must agree on what the tags are. */
export function checkTeachers(teachers: readonly ModelData[]): void {
  const describe = ({ labels, plain }: ModelData): string => `${labels.join(", ")}${plain ? " for every token" : ""}`;
  const other = teachers.find((teacher) => describe(teacher) !== describe(teachers[0]));
  if (!other) return;
  const cause = `One teacher has the labels ${describe(teachers[0])}, and another has ${describe(other)}.`;
  throw new MixtagError("usage", cause, "Give teachers that were trained on the same labels.");
}

/** For a model that gives only entities: a span's score goes to its tags, and the rest to O. */
async function marginalsOfEntities(teacher: OpenModel, posts: readonly TokenizedDocument[], tags: TagSet) {
  const { find, findAll } = teacher.model;
  const found =
    (await findAll?.call(teacher.model, posts)) ?? posts.map((post) => find?.call(teacher.model, post) ?? []);
  return posts.map((post, index) => {
    const marginals = new Float32Array(post.tokens.length * tags.size);
    const path = new Int32Array(post.tokens.length);
    const scores = new Float32Array(post.tokens.length);
    const { spans } = alignEntities({ ...post, entities: found[index] });
    tags.encode(spans, path);
    for (const [at, { first, last }] of spans.entries()) scores.fill(found[index][at].score ?? 1, first, last + 1);
    for (const [token, tag] of path.entries()) {
      if (tags.scheme !== "plain") marginals[token * tags.size] = 1 - scores[token];
      marginals[token * tags.size + tag] += scores[token];
    }
    return marginals;
  });
}

function marginalsOf(teacher: OpenModel, posts: readonly TokenizedDocument[], tags: TagSet) {
  const { model } = teacher;
  if (model.marginalsAll) return model.marginalsAll(posts);
  if (model.marginals) return posts.map((post) => model.marginals?.(post) as Float32Array);
  return marginalsOfEntities(teacher, posts, tags);
}

/** The teachers' mean probabilities, [all the posts' tokens × tags]. */
export async function teach(teachers: readonly OpenModel[], posts: readonly TokenizedDocument[]): Promise<Uint8Array> {
  const tags = tagsOf(teachers[0].data);
  const sums = new Float32Array(posts.reduce((total, { tokens }) => total + tokens.length, 0) * tags.size);
  for (const teacher of teachers) {
    let at = 0;
    for (const marginals of await marginalsOf(teacher, posts, tags)) for (const value of marginals) sums[at++] += value;
  }
  return Uint8Array.from(sums, (sum) => Math.round((CERTAIN * sum) / teachers.length));
}

/** Gives each post its own part of `targets`, as `teach` laid it out. */
export function withSoftTargets(posts: readonly TokenizedDocument[], targets: Uint8Array, tags: TagSet) {
  let end = 0;
  return posts.map((document) => {
    const start = end;
    end += document.tokens.length * tags.size;
    return { document, soft: targets.subarray(start, end) };
  });
}

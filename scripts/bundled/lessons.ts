// Trains the bundled model's teachers, a pair for English and a pair for all the rest, and has them read the posts.

import type { TokenizedDocument } from "../../src/core/document.ts";
import { TagSet } from "../../src/core/sequence/tag-set.ts";
import { withSoftTargets } from "../../src/models/neural/distill/soft-targets.ts";
import { withHandlesMasked } from "../../src/models/neural/distill/student.ts";
import type { DenseExample, HeadData } from "../../src/models/neural/encoder/head.ts";
import type { Example } from "../../src/models/neural/network/example.ts";
import { isEnglish, LABELS, labelledPosts, ORIGINS, unlabelledParts } from "./sources.ts";
import { Classroom, ENCODERS } from "./teacher.ts";
import { once } from "./work.ts";

export const [train, dev] = [await labelledPosts("train"), await labelledPosts("dev")];
export const isOwn = ({ fields }: TokenizedDocument): boolean => !/^(?:wnut|btc)/.test(`${fields?.origin}`);

async function trainTeacher(classroom: Classroom, english: boolean, seed: number): Promise<HeadData> {
  const examplesOf = (posts: TokenizedDocument[]): Promise<DenseExample[]> =>
    classroom.examples(posts.map(withHandlesMasked));
  const examples = await examplesOf(train.filter(({ fields }) => !english || isEnglish(fields?.origin)));
  // The model-labelled posts follow the model's own guidelines, so each pass reads them twice, and half of a corpus
  // that is further from the teacher's job.
  const inPass = (pass: number): DenseExample[] =>
    examples.flatMap((example, index) => {
      if (isOwn(example.document)) return [example, example];
      return (english && example.document.fields?.origin === "wnut17") || (index + pass) % 2 === 0 ? [example] : [];
    });
  return classroom.train(LABELS, inPass, { iterations: 6, seed });
}

/** The first `tenths` of the posts of every source that these teachers read, with their probabilities. */
export async function lessonsOf(name: keyof typeof ENCODERS, tenths: number): Promise<Example[]> {
  const english = name === "english";
  const classroom = await Classroom.open(ENCODERS[name]);
  const heads: HeadData[] = [];
  for (const seed of [1, 2])
    heads.push(await once(`teacher-${name}-${seed}`, () => trainTeacher(classroom, english, seed)));
  const lessons: Example[][] = [];
  for (const origin of ORIGINS.filter((origin) => isEnglish(origin) === english)) {
    for (const [part, posts] of (await unlabelledParts(origin)).slice(0, tenths).entries()) {
      const lesson = await once(`lesson-${origin}-${part}`, () => classroom.teach(heads, posts.map(withHandlesMasked)));
      lessons.push(withSoftTargets(posts, lesson, new TagSet(LABELS)));
    }
  }
  return lessons.flat();
}

import type { CompactData } from "../compact/data.ts";
import { type CompactJob, trainCompact } from "../compact/train.ts";
import type { Document } from "../corpus/document.ts";
import { fingerprintsOf } from "../corpus/fingerprint.ts";
import type { ModelData, TokenizedDocument } from "../model/model.ts";
import { tagsOf } from "../neural/decoder.ts";
import { type Example, exampleOf } from "../neural/example.ts";
import { HashtagSplitter } from "../text/hashtags.ts";
import { applyTokenStyle, type TokenStyle } from "../text/token-style.ts";
import { seededRandom } from "../util/random.ts";
import { Augmenter } from "./augment.ts";
import type { Augmentation } from "./options.ts";

/** What a student takes over from its teachers. */
export type TeacherData = Pick<ModelData, "labels" | "plain" | "social" | "segmenter" | "fingerprints"> & {
  tokenStyle?: TokenStyle;
};

export interface StudentJob extends Omit<CompactJob, "examples" | "labels" | "plain"> {
  teachers: readonly TeacherData[];
  /** Posts with the teachers' probabilities. */
  lessons: readonly Example[];
  /** Posts with gold labels. */
  labelled: readonly Example[];
  augmentation: Augmentation;
  /** Names to swap in, by label, besides those of the posts. */
  substitutes?: Record<string, readonly string[]>;
}

/** Cuts posts into the tokens that this teacher, and so its student, reads. */
export function readerFor({ social, segmenter, tokenStyle = [] }: TeacherData): (post: Document) => TokenizedDocument {
  const splitter = new HashtagSplitter(segmenter);
  return (post) => {
    const { text, tokens } = exampleOf({ text: post.text, tokens: post.tokens }).document;
    const cut = applyTokenStyle(tokenStyle, text, social ? splitter.split(text, tokens) : tokens);
    return exampleOf({ text, entities: post.entities, labelled: post.labelled, tokens: cut }).document;
  };
}

/** Trains a compact model on lessons and gold labels, varied afresh on every pass. */
export async function trainStudent(job: StudentJob): Promise<CompactData> {
  const { labels, plain, social, segmenter, tokenStyle } = job.teachers[0];
  const originals = [...job.lessons, ...job.labelled];
  const augmenter = new Augmenter(originals, tagsOf({ labels, plain }), job.augmentation, job.substitutes);
  let latest = { pass: -1, examples: originals };
  const examples = (pass: number): Example[] => {
    if (pass !== latest.pass) {
      const random = seededRandom((job.options?.seed ?? 0) * 1000 + pass);
      latest = { pass, examples: originals.map((example) => augmenter.vary(example, random)) };
    }
    return latest.examples;
  };
  const student = await trainCompact({ ...job, labels, plain, examples });
  const inherited = [...job.teachers, ...(job.base ? [job.base] : [])].map(({ fingerprints }) => fingerprints);
  const gold = job.labelled.map(({ document }) => document);
  const taken = { social, segmenter, tokenStyle };
  return { ...student, ...taken, recipe: { name: "distill" }, fingerprints: fingerprintsOf(gold, ...inherited) };
}

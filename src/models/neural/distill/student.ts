import { type Document, entityAt, type Span, type TokenizedDocument } from "../../../core/document.ts";
import type { ModelData } from "../../../core/model/model.ts";
import { fingerprintsOf } from "../../../core/text/fingerprint.ts";
import { tokenize } from "../../../core/text/tokenize.ts";
import { kindOf } from "../../../core/text/words.ts";
import { seededRandom } from "../../../core/util/random.ts";
import { cutterOf } from "../compact/cuts.ts";
import type { CompactData, Cuts } from "../compact/data.ts";
import { type CompactJob, trainCompact } from "../compact/train.ts";
import { tagsOf } from "../network/decoder.ts";
import { type Example, exampleOf } from "../network/example.ts";
import { Augmenter } from "./augment.ts";
import type { Augmentation } from "./options.ts";

/** What a student takes over from its teachers. */
export type TeacherData = Pick<ModelData, "labels" | "plain" | "social" | "segmenter" | "fingerprints"> & Cuts;

export interface StudentJob extends Omit<CompactJob, "examples" | "labels" | "plain"> {
  teachers: readonly TeacherData[];
  /** Posts with the teachers' probabilities. */
  taught: readonly Example[];
  /** Posts with gold labels. */
  labelled: readonly Example[];
  augmentation: Augmentation;
  /** Names to swap in, by label, besides those of the posts. */
  substitutes?: Record<string, readonly string[]>;
}

/** Cuts posts into the tokens that this teacher, and so its student, reads. */
export function tokenizerFor(
  teacher: Omit<TeacherData, "labels" | "fingerprints">,
): (post: Document) => TokenizedDocument {
  const cut = cutterOf({ ...teacher, splitsHashtags: teacher.splitsHashtags || teacher.social });
  return ({ text, tokens = tokenize(text), entities, labelled }) =>
    exampleOf(cut({ text, tokens, entities, labelled })).document;
}

/** A social model reads every handle as `@user`, so it learns from them in that form. */
export function withHandlesMasked(post: TokenizedDocument): TokenizedDocument {
  const moved = new Map<number, number>();
  let [text, read] = ["", 0];
  const tokens = post.tokens.map(({ start, end }) => {
    const word = post.text.slice(start, end);
    text += post.text.slice(read, start);
    moved.set(start, text.length);
    text += kindOf(word) === "handle" ? "@user" : word;
    moved.set(end, text.length);
    read = end;
    return move({ start, end });
  });
  function move({ start, end }: Span): Span {
    return { start: moved.get(start) ?? start, end: moved.get(end) ?? end };
  }
  return {
    ...post,
    text,
    tokens,
    entities: post.entities?.map((entity) => entityAt(text, move(entity), entity.label)),
  };
}

/** Trains a compact model on taught and gold labels, varied afresh on every pass. */
export async function trainStudent(job: StudentJob): Promise<CompactData> {
  const { labels, plain, social, segmenter, tokenStyle, splitsHashtags } = job.teachers[0];
  const asRead = (example: Example): Example =>
    social ? { ...example, document: withHandlesMasked(example.document) } : example;
  const originals = [...job.taught, ...job.labelled].map(asRead);
  const augmenter = new Augmenter(originals, tagsOf({ labels, plain }), job.augmentation, job.substitutes);
  let latest = { pass: -1, examples: originals };
  const examples = (pass: number): Example[] => {
    if (pass !== latest.pass) {
      const random = seededRandom((job.options?.seed ?? 0) * 1000 + pass);
      latest = { pass, examples: originals.map((example) => augmenter.vary(example, random)) };
    }
    return latest.examples;
  };
  const student = await trainCompact({ ...job, labels, plain, examples, dev: job.dev?.map(asRead) });
  const inherited = [...job.teachers, ...(job.base ? [job.base] : [])].map(({ fingerprints }) => fingerprints);
  const gold = job.labelled.map(({ document }) => document);
  const taken = { social, segmenter, tokenStyle, splitsHashtags };
  return { ...student, ...taken, recipe: { name: "distill" }, fingerprints: fingerprintsOf(gold, ...inherited) };
}

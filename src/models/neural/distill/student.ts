import { type Document, entityAt, type Span, type TokenizedDocument } from "../../../core/document.ts";
import type { ModelData } from "../../../core/model/model.ts";
import { fingerprintsOf } from "../../../core/text/fingerprint.ts";
import { BYTES_PER_WORD, commonest } from "../../../core/text/segmenter.ts";
import { tokenize } from "../../../core/text/tokenize.ts";
import { kindOf } from "../../../core/text/words.ts";
import { seededRandom } from "../../../core/util/random.ts";
import { cutterOf } from "../compact/cuts.ts";
import type { CompactData, Cuts } from "../compact/data.ts";
import { withEarlyExit } from "../compact/early-exit.ts";
import { type CompactJob, trainCompact } from "../compact/train.ts";
import { type Decoding, tagsOf } from "../network/decoder.ts";
import { type Example, exampleOf } from "../network/example.ts";
import { Augmenter } from "./augment.ts";
import { recurringNames } from "./found-names.ts";
import type { Augmentation } from "./options.ts";
import { CERTAIN } from "./soft-targets.ts";

const DEFAULT_SIZE = 25;
/** The most of a model that its hashtag segmenter may take. */
const SEGMENTER_SHARE = 0.06;
/** A listed name takes about 20 bytes, so these take at most a tenth of a model. */
const RECURRING_PER_BYTE = 0.005;
/** Room for the part of the file that is not arrays. */
const JSON_BYTES = 40_000;
/** Its multiples spread evenly over the interval from 0 to 1. */
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

/** What a student takes over from its teachers. */
export type TeacherData = Pick<ModelData, "labels" | "plain" | "social" | "segmenter" | "fingerprints"> &
  Cuts &
  Pick<Decoding, "scripts">;

export interface StudentJob extends Omit<CompactJob, "examples" | "labels" | "plain" | "maxBytes" | "recurring"> {
  teachers: readonly TeacherData[];
  /** Posts with the teachers' probabilities. */
  taught: readonly Example[];
  /** Posts with gold labels. */
  labelled: readonly Example[];
  augmentation: Augmentation;
  /** The share of the taught posts without names that each pass reads. */
  nameless?: number;
  /** Megabytes of the whole model. */
  maxSize?: number;
  /** The calibration and least score to take where there are no development posts. */
  calibrated?: Omit<Decoding, "labels">;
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
  if (!/[@＠]/.test(post.text)) return post;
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

/** Whether the teachers think it likely enough that some token is in a name. */
function mayHoldName({ soft }: Example, tags: number): boolean {
  if (!soft) return true;
  for (let outside = 0; outside < soft.length; outside += tags) if (soft[outside] < 0.8 * CERTAIN) return true;
  return false;
}

/**
 * Trains a compact model on soft targets and gold labels, varied afresh on every pass. A list of `names` whose title is
 * a label also gives names to swap into the posts.
 */
export async function trainStudent(job: StudentJob): Promise<CompactData> {
  const { labels, plain, social, tokenStyle, splitsHashtags, scripts } = job.teachers[0];
  const { nameless = 1, names = {} } = job;
  const asRead = (example: Example): Example =>
    social ? { ...example, document: withHandlesMasked(example.document) } : example;
  const originals = [...job.taught, ...job.labelled].map(asRead);
  const dev = job.dev?.map(asRead);
  const tags = tagsOf({ labels, plain });
  const substitutes = Object.fromEntries(Object.entries(names).filter(([title]) => labels.includes(title)));
  const augmenter = new Augmenter(originals, tags, job.augmentation, substitutes, tokenStyle);
  let latest = { pass: -1, examples: originals };
  const examples = (pass: number): Example[] => {
    if (pass !== latest.pass) {
      const random = seededRandom((job.options?.seed ?? 0) * 1000 + pass);
      // Each pass takes the next turn of the posts without names.
      const read = originals.filter(
        (example, at) =>
          plain || (at * GOLDEN_RATIO + pass * nameless) % 1 < nameless || mayHoldName(example, tags.size),
      );
      latest = { pass, examples: read.map((example) => augmenter.vary(example, random)) };
    }
    return latest.examples;
  };
  const inherited = [...job.teachers, ...(job.base ? [job.base] : [])].map(({ fingerprints }) => fingerprints);
  const gold = job.labelled.map(({ document }) => document);
  const fingerprints = fingerprintsOf(gold, ...inherited);
  const size = 1e6 * (job.maxSize ?? DEFAULT_SIZE);
  const segmenter = job.teachers[0].segmenter && commonest(job.teachers[0].segmenter, SEGMENTER_SHARE * size);
  const maxBytes = size - fingerprints.byteLength - BYTES_PER_WORD * (segmenter?.costs.length ?? 0) - JSON_BYTES;
  const student = await trainCompact({
    ...job,
    maxBytes,
    recurring: job.base || plain ? [] : recurringNames(originals, tags, RECURRING_PER_BYTE * size),
    labels,
    plain,
    tokenStyle,
    examples,
    dev,
  });
  const model = {
    ...student,
    ...{ social, segmenter, tokenStyle, splitsHashtags },
    readers: student.readers.map((head) => ({ ...head, ...(!dev?.length && job.calibrated), scripts })),
    recipe: { name: "distill" },
    fingerprints,
  };
  const [posts, heldOut] = [latest.examples, dev ?? []].map((some) => some.map(({ document }) => document));
  return withEarlyExit(model, posts, heldOut);
}

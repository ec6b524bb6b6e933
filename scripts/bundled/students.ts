// Distils models/accurate.mixtag into the default or the small model, with the public `distill`.
// Usage: tsx scripts/bundled/students.ts bundled|small

import { existsSync } from "node:fs";
import { join } from "node:path";
import { progressPrinter } from "../../src/cli/terminal.ts";
import { type Document, entityAt } from "../../src/core/document.ts";
import { TagSet } from "../../src/core/sequence/tag-set.ts";
import { seededRandom } from "../../src/core/util/random.ts";
import { CHUNK, checkpointFile, type DistillOptions, distill } from "../../src/node/api/distill.ts";
import { save } from "../../src/node/host/models.ts";
import { contentHash } from "../../src/node/io/content-hash.ts";
import { readBytes } from "../../src/node/io/files.ts";
import { writeAtomically } from "../../src/node/io/streams.ts";
import { encodeVectors, quantise } from "../../src/vectors/quantise.ts";
import { WordVectors } from "../../src/vectors/vectors.ts";
import { LABELS } from "../model-written.ts";
import { linesOf } from "../post-sources.ts";
import { writtenLists } from "./lists.ts";
import { attestedSpellings, romanised } from "./romanise.ts";
import { dev, lists, pairs, tokenized, train, unlabelled } from "./sources.ts";
import { required, TEACHER, WORK } from "./work.ts";

const STUDENTS: Record<string, Partial<DistillOptions>> = {
  bundled: { maxSize: 31.8, width: 96, iterations: 3, nameless: 0.2, names: lists },
  small: { maxSize: 4.95, width: 48, iterations: 3, names: writtenLists() },
};
const INDIC = /[\u0900-\u09ff]{3}/;
const ACCURATE = "models/accurate.mixtag";
const CHECKPOINT = join(WORK, "soft-targets");

/** On a processor the teacher needs half a day for the posts, so what fine-tune.py read of them goes into the checkpoint. */
async function fillCheckpoint(): Promise<void> {
  const targets = await readBytes(join(TEACHER, "targets.u8"));
  const teachers = [contentHash(await readBytes(ACCURATE))];
  const { size } = new TagSet(LABELS);
  let start = 0;
  for (let first = 0; first < unlabelled.length; first += CHUNK) {
    const posts = unlabelled.slice(first, first + CHUNK).map((text) => tokenized({ text }));
    const end = posts.reduce((at, { tokens }) => at + tokens.length * size, start);
    await writeAtomically(checkpointFile(CHECKPOINT, { teachers, posts }), targets.subarray(start, end));
    start = end;
  }
  if (start !== targets.length)
    throw new Error("targets.u8 is not of these posts. Run export.ts and fine-tune.py again.");
}

/**
 * The teacher is far better in Devanagari and Bengali script than in Hinglish and Banglish. So the sentences in those
 * scripts, with their labels or else the teacher's, are learnt in Roman letters too.
 */
async function romanisedPosts(): Promise<Document[]> {
  const targets = await readBytes(join(TEACHER, "targets.u8"));
  const tags = new TagSet(LABELS);
  const posts = train.filter(({ text }) => INDIC.test(text));
  let row = 0;
  for (const text of unlabelled) {
    const { tokens } = tokenized({ text });
    const rows = targets.subarray(row * tags.size, (row + tokens.length) * tags.size);
    row += tokens.length;
    if (!INDIC.test(text)) continue;
    const path = Int32Array.from(tokens, (_, token) => {
      const shares = rows.subarray(token * tags.size, (token + 1) * tags.size);
      return shares.indexOf(Math.max(...shares));
    });
    const entities = tags
      .decode(path, path.length)
      .map(({ first, last, label }) => entityAt(text, { start: tokens[first].start, end: tokens[last].end }, label));
    if (entities.length > 0) posts.push({ text, entities });
  }
  const [attested, random] = [attestedSpellings(pairs), seededRandom(1)];
  return posts.map((post) => romanised(post, attested, random));
}

async function teacherVectors(): Promise<string> {
  const file = join(WORK, "teacher-vectors");
  if (existsSync(file)) return file;
  const words = linesOf("words.txt", TEACHER);
  const values = new Float32Array(new Int8Array(await readBytes(join(TEACHER, "vectors.i8"))));
  await writeAtomically(
    file,
    await encodeVectors(quantise(new WordVectors(words, values.length / words.length, values))),
  );
  return file;
}

const [name] = process.argv.slice(2);
if (!existsSync(CHECKPOINT) && existsSync(join(TEACHER, "targets.u8"))) await fillCheckpoint();
const student = await distill(
  unlabelled.map((text) => ({ text })),
  {
    teacher: ACCURATE,
    checkpoint: CHECKPOINT,
    labelled: [...train, ...train, ...(await romanisedPosts())],
    dev,
    vectors: [await teacherVectors(), required("VECTORS", "the file that scripts/export-vectors.py writes")],
    ...{
      lower: 0.2,
      upper: 0.04,
      swap: 0.25,
      nameless: 0.3,
      batch: 2048,
      learningRate: 0.002,
      dropout: 0.06,
      threads: 1,
    },
    ...STUDENTS[name],
    onProgress: progressPrinter(),
  },
);
await save(student, `models/${name}.mixtag`);

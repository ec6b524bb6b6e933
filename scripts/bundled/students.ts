// Distils models/accurate.mixtag into the default or the small model, with the public `distill`.
// Usage: tsx scripts/bundled/students.ts bundled|small

import { existsSync } from "node:fs";
import { join } from "node:path";
import { progressPrinter } from "../../src/cli/terminal.ts";
import type { Document } from "../../src/core/document.ts";
import { Heap } from "../../src/core/wasm/heap.ts";
import { CERTAIN } from "../../src/models/neural/distill/soft-targets.ts";
import { Decoder } from "../../src/models/neural/network/decoder.ts";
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
import { INDIC, romanisedCopies } from "./romanise.ts";
import { dev, lists, pairs, tokenized, train, unlabelled } from "./sources.ts";
import { BUNDLED, SMALL } from "./student-settings.ts";
import { once, required, TEACHER, WORK } from "./work.ts";

const STUDENTS: Record<string, Partial<DistillOptions>> = {
  bundled: { ...BUNDLED, names: lists },
  small: { ...SMALL, names: writtenLists() },
};
const ACCURATE = "models/accurate.mixtag";
const CHECKPOINT = join(WORK, "soft-targets");
/** What a probability that was rounded to 0 is taken for, in 255ths. */
const ROUNDED_AWAY = 0.02;

/**
 * On a processor the teacher needs days for the posts, so what fine-tune.py read of them goes into the checkpoint,
 * through the lattice as `accurate` itself would give it. Returns the posts in Indian scripts, with their names.
 */
async function fillCheckpoint(): Promise<Document[]> {
  const shares = await readBytes(join(TEACHER, "targets.u8"));
  const teachers = [contentHash(await readBytes(ACCURATE))];
  const decoder = new Decoder(new Heap(), { labels: LABELS });
  const { stride, tags } = decoder.lattice;
  const indic: Document[] = [];
  let read = 0;
  for (let first = 0; first < unlabelled.length; first += CHUNK) {
    const posts = unlabelled.slice(first, first + CHUNK).map((text) => tokenized({ text }));
    const marginals = posts.map((post) => {
      const scores = new Float32Array(post.tokens.length * stride);
      for (let row = 0; row < scores.length; row += stride)
        for (let tag = 0; tag < tags.size; tag++) scores[row + tag] = Math.log(shares[read++] + ROUNDED_AWAY);
      const held = decoder.hold(scores);
      if (INDIC.test(post.text)) indic.push({ text: post.text, entities: decoder.entities(held, post) });
      return Uint8Array.from(decoder.marginals(held, post.tokens.length).map((share) => CERTAIN * share + 0.5));
    });
    await writeAtomically(checkpointFile(CHECKPOINT, { teachers, posts }), Buffer.concat(marginals));
  }
  if (read !== shares.length)
    throw new Error("targets.u8 is not of these posts. Run export.ts and fine-tune.py again.");
  return indic.filter(({ entities = [] }) => entities.length > 0);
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
const { indic } = await once("indic", async () => ({ indic: await fillCheckpoint() }));
// The teacher is far better in Devanagari and Bengali script than in Hinglish and Banglish, so those are learnt both ways.
const romanised = romanisedCopies([...train, ...indic], pairs);
const student = await distill(
  unlabelled.map((text) => ({ text })),
  {
    teacher: ACCURATE,
    checkpoint: CHECKPOINT,
    labelled: [...train, ...train, ...romanised],
    dev,
    vectors: [await teacherVectors(), required("VECTORS", "the file that scripts/export-vectors.py writes")],
    ...STUDENTS[name],
    onProgress: progressPrinter(),
  },
);
await save(student, `models/${name}.mixtag`);

import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import type { CompactData } from "../compact/data.ts";
import type { Document } from "../corpus/document.ts";
import { fingerprint, fingerprintsOf } from "../corpus/fingerprint.ts";
import { type ReadOptions, readOptions } from "../corpus/options.ts";
import { checkTeachers, splitLesson } from "../distill/lessons.ts";
import { augmentOptions, distillOptions } from "../distill/options.ts";
import { mostInstructiveFirst } from "../distill/select.ts";
import { readerFor, trainStudent } from "../distill/student.ts";
import { MixtagError } from "../errors.ts";
import { decodeModel } from "../model/file.ts";
import type { ModelData, TokenizedDocument } from "../model/model.ts";
import { tagsOf } from "../neural/decoder.ts";
import type { Example } from "../neural/example.ts";
import { networkOptions } from "../neural/options.ts";
import { type Control, parseWith } from "../options.ts";
import { Tagger } from "../tagger/tagger.ts";
import { checkLabels } from "../train/train.ts";
import { mapInOrder } from "../util/in-order.ts";
import { contentHash } from "./content-hash.ts";
import { readBytes, writeAtomically } from "./files.ts";
import { nodeHost } from "./host.ts";
import { openRunner } from "./jobs/open.ts";
import { runnerOptions } from "./jobs/options.ts";
import { readModel } from "./models.ts";
import { type Corpus, documentsOf } from "./train.ts";
import { readVectors } from "./vectors.ts";

/** Posts in one job, and so the most that a killed thread loses. */
const CHUNK = 512;

const settingsSchema = z.strictObject({ ...distillOptions.shape, ...runnerOptions.shape, ...readOptions.shape });
type Settings = z.output<typeof settingsSchema>;

/** A model, or its path or address. */
export type Teacher = Tagger | string;

export type DistillOptions = z.input<typeof settingsSchema> &
  Omit<ReadOptions, "ignoreLabels"> & {
    /** Several teachers are averaged. */
    teacher: Teacher | readonly Teacher[];
    /** Labelled posts to learn from as well, such as those that the teacher was trained on. */
    labelled?: Corpus;
    /** Held-out labelled posts, for the bias against O and to calibrate scores. */
    dev?: Corpus;
  };

async function openTeacher(teacher: Teacher): Promise<{ bytes: Uint8Array; data: ModelData }> {
  if (typeof teacher !== "string") return { bytes: await teacher.toBytes(), data: teacher.data };
  const bytes = await readModel(teacher);
  return { bytes, data: await decodeModel(bytes, { file: teacher }) };
}

/** Has the teachers read the posts, except those whose answers the checkpoint holds already. */
async function takeLessons(
  teachers: readonly { bytes: Uint8Array; data: ModelData }[],
  posts: readonly TokenizedDocument[],
  settings: Settings,
  control: Control,
): Promise<Example[]> {
  const tags = tagsOf(teachers[0].data);
  const runner = await openRunner(settings, control);
  try {
    const hashes = await Promise.all(teachers.map(({ bytes }) => runner.share(bytes)));
    const lessonFrom = async (first: number): Promise<Example[]> => {
      const input = { teachers: hashes, posts: posts.slice(first, first + CHUNK) };
      const file = settings.checkpoint && join(settings.checkpoint, contentHash(JSON.stringify(input)));
      const size = input.posts.reduce((total, { tokens }) => total + tokens.length * tags.size, 0);
      let lesson = file && existsSync(file) ? await readBytes(file) : undefined;
      if (lesson?.length !== size) {
        lesson = await runner.run("teach", input, { signal: control.signal });
        if (file) await writeAtomically(file, lesson);
      }
      return splitLesson(input.posts, lesson, tags);
    };
    const starts = Array.from({ length: Math.ceil(posts.length / CHUNK) }, (_, chunk) => chunk * CHUNK);
    const lessons: Example[] = [];
    for await (const chunk of mapInOrder(starts, runner, lessonFrom)) {
      lessons.push(...chunk);
      control.onProgress?.({ task: "teaching, posts", done: lessons.length, total: posts.length });
    }
    return lessons;
  } finally {
    await runner.close();
  }
}

/** Trains a compact model to give what its teachers give on unlabelled posts. `save` writes it to a file. */
export async function distill(unlabelled: Corpus, options: DistillOptions): Promise<Tagger> {
  const { teacher = [], labelled = [], dev = [], signal, onProgress, onWarning, onProblem, ...given } = options ?? {};
  const control = { signal, onProgress, onWarning };
  const settings = parseWith(settingsSchema, given);
  const teachers = await Promise.all([teacher].flat().map(openTeacher));
  if (teachers.length === 0) throw new MixtagError("usage", "There is no teacher.", "Name a model with `teacher`.");
  const models = teachers.map(({ data }) => data);
  checkTeachers(models);

  const read = readerFor(models[0]);
  const tags = tagsOf(models[0]);
  async function examplesOf(corpus: Corpus): Promise<Example[]> {
    return (await documentsOf(corpus, control)).map((post) => {
      checkLabels(post, false);
      for (const { label } of post.entities ?? []) tags.opening(label);
      return { document: read(post) };
    });
  }
  const [gold, heldOut] = [await examplesOf(labelled), await examplesOf(dev)];

  const reserved = new Set(fingerprintsOf(heldOut.map(({ document }) => document)));
  const reading = { ...readOptions.parse(settings), ...control, onProblem, ignoreLabels: true };
  const posts = (await documentsOf(unlabelled, reading)).filter(({ text }) => !reserved.has(fingerprint(text)));
  const texts = posts.map(({ text }) => text);
  const chosen: Document[] = settings.limit
    ? mostInstructiveFirst(texts)
        .slice(0, settings.limit)
        .map((index) => posts[index])
    : posts;
  const taught = chosen.map(({ text, tokens }) => read({ text, tokens })).filter(({ tokens }) => tokens.length > 0);
  if (taught.length === 0) {
    throw new MixtagError("input", "There are no posts to learn from.", "Give some thousands of unlabelled posts.");
  }
  const start = settings.vectors
    ? { vectors: [await readVectors(settings.vectors)], texts }
    : { base: (await decodeModel(await nodeHost.bundledModel())) as CompactData };

  const lessons = await takeLessons(teachers, taught, settings, control);
  const team = await nodeHost.team(settings.threads);
  try {
    const student = await trainStudent({
      ...start,
      teachers: models,
      lessons,
      labelled: gold,
      dev: heldOut,
      augmentation: augmentOptions.strip().parse(settings),
      options: networkOptions.strip().parse(settings),
      team,
      control,
    });
    return await Tagger.open(student, nodeHost);
  } finally {
    team.close();
  }
}

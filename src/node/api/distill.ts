import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import type { Document, TokenizedDocument } from "../../core/document.ts";
import { MixtagError } from "../../core/errors.ts";
import { decodeModel } from "../../core/model/file.ts";
import type { ModelData } from "../../core/model/model.ts";
import { type Control, givenNames, otherOptions, parseWith, refuseUnused } from "../../core/options.ts";
import { fingerprint, fingerprintsOf } from "../../core/text/fingerprint.ts";
import { withoutFalseSpaces } from "../../core/text/unspaced.ts";
import { mapInOrder } from "../../core/util/in-order.ts";
import { cleanOptions } from "../../corpus/clean.ts";
import { type ReadOptions, readOptions } from "../../corpus/options.ts";
import type { Knowledge } from "../../models/neural/compact/lexicon.ts";
import { compactBase } from "../../models/neural/compact/recipe.ts";
import { augmentOptions, distillOptions } from "../../models/neural/distill/options.ts";
import { mostInstructiveFirst } from "../../models/neural/distill/select.ts";
import { checkTeachers, withSoftTargets } from "../../models/neural/distill/soft-targets.ts";
import { type StudentJob, tokenizerFor, trainStudent } from "../../models/neural/distill/student.ts";
import { calibrationFrom } from "../../models/neural/encoder/fast-model.ts";
import type { EncoderData } from "../../models/neural/encoder/model.ts";
import { tagsOf } from "../../models/neural/network/decoder.ts";
import type { Example } from "../../models/neural/network/example.ts";
import { checkLabels } from "../../models/train.ts";
import { developmentSet } from "../../models/training/development-set.ts";
import { networkOptions } from "../../models/training/options.ts";
import { namesOnly } from "../../rules/options.ts";
import { Tagger } from "../../tagger/tagger.ts";
import { hostWith, nodeHost } from "../host/host.ts";
import { readModel, readModelData } from "../host/models.ts";
import { type Corpus, cleanCorpora, documentsOf, readTogether } from "../host/train.ts";
import { contentHash } from "../io/content-hash.ts";
import { readBytes } from "../io/files.ts";
import { readLists } from "../io/name-files.ts";
import { writeAtomically } from "../io/streams.ts";
import { readVectors } from "../io/vectors.ts";
import type { TeachInput } from "../parallel/jobs/teach.ts";
import { openRunner } from "../parallel/open.ts";
import { checkRunnerOptions, runnerOptions } from "../parallel/options.ts";

/** Posts in one job, and so the most that a killed thread loses. */
export const CHUNK = 512;

const settingsSchema = z.strictObject({
  ...distillOptions.shape,
  ...cleanOptions.shape,
  ...runnerOptions.shape,
  ...readOptions.shape,
});
/** These describe the labelled files, and the other options for reading describe the unlabelled ones. */
const labelOptions = readOptions.pick({
  tagColumn: true,
  inputScheme: true,
  tagNames: true,
  inputOffsets: true,
  misaligned: true,
  acceptPredictions: true,
});
type Settings = z.output<typeof settingsSchema>;

/** A model, or any name that `load` takes. */
export type Teacher = Tagger | string;

export type DistillOptions = Omit<z.input<typeof settingsSchema>, "vectors" | "names"> &
  Omit<ReadOptions, "ignoreLabels"> & {
    /** Several teachers are averaged. */
    teacher: Teacher | readonly Teacher[];
    /** Labelled posts to learn from as well, such as those that the teacher was trained on. */
    labelled?: Corpus;
    /** Held-out labelled posts, for the bias against O and to calibrate scores. */
    dev?: Corpus;
    vectors?: string | readonly string[];
    /** Files of names, or names by the title of their list. */
    names?: readonly string[] | Record<string, readonly string[]>;
  };

async function openTeacher(
  teacher: Teacher,
  { queue }: Settings,
  control: Control,
): Promise<{ bytes: Uint8Array; data: ModelData }> {
  if (typeof teacher !== "string") return { bytes: await teacher.toBytes(), data: teacher.data };
  const bytes = await readModel(teacher, control);
  const data = await decodeModel(bytes, { file: teacher });
  // A transformer is downloaded and compiled here, once and with progress, rather than by every thread.
  if (!queue) await Tagger.open(data, hostWith(control));
  return { bytes, data };
}

/** An encoder model's own compact model already knows its labels, and how far to trust its scores for them. */
async function startOf(
  { base }: Settings,
  teacher: ModelData,
  control: Control,
): Promise<Pick<StudentJob, "base" | "calibrated">> {
  const own = base === undefined && teacher.kind === "encoder" ? (teacher as EncoderData).cascade?.fast : undefined;
  if (own) return { base: own, calibrated: calibrationFrom(own) };
  return { base: compactBase(await readModelData(base ?? "bundled", control), base) };
}

/** Where a checkpoint keeps the soft targets of one job. */
export function checkpointFile(folder: string, input: TeachInput): string {
  return join(folder, contentHash(JSON.stringify(input)));
}

/** Has the teachers read the posts, except those whose answers the checkpoint holds already. */
async function softTargetsOf(
  teachers: readonly { bytes: Uint8Array; data: ModelData }[],
  posts: readonly TokenizedDocument[],
  settings: Settings,
  control: Control,
): Promise<Example[]> {
  const tags = tagsOf(teachers[0].data);
  const runner = await openRunner(settings, control);
  try {
    const hashes = await Promise.all(teachers.map(({ bytes }) => runner.share(bytes)));
    const chunkFrom = async (first: number): Promise<Example[]> => {
      const input = { teachers: hashes, posts: posts.slice(first, first + CHUNK) };
      const file = settings.checkpoint && checkpointFile(settings.checkpoint, input);
      const size = input.posts.reduce((total, { tokens }) => total + tokens.length * tags.size, 0);
      let targets = file && existsSync(file) ? await readBytes(file) : undefined;
      if (targets?.length !== size) {
        targets = await runner.run("teach", input, { signal: control.signal });
        if (file) await writeAtomically(file, targets);
      }
      return withSoftTargets(input.posts, targets, tags);
    };
    const starts = Array.from({ length: Math.ceil(posts.length / CHUNK) }, (_, chunk) => chunk * CHUNK);
    const examples: Example[] = [];
    for await (const chunk of mapInOrder(starts, runner, chunkFrom)) {
      examples.push(...chunk);
      control.onProgress?.({ task: "teaching, posts", done: examples.length, total: posts.length });
    }
    return examples;
  } finally {
    await runner.close();
  }
}

/** Trains a compact model to give what its teachers give on unlabelled posts. `save` writes it to a file. */
export async function distill(unlabelled: Corpus, options: DistillOptions): Promise<Tagger> {
  const { teacher = [], labelled = [], dev = [], signal, onProgress, onWarning, onProblem, ...given } = options ?? {};
  const control = { signal, onProgress, onWarning };
  const lists = Array.isArray(given.names) ? undefined : (given.names as Knowledge["names"]);
  const settings = parseWith(settingsSchema, {
    ...given,
    vectors: given.vectors && [given.vectors].flat(),
    names: lists ? [] : given.names,
  });
  if (!settings.vectors && (settings.names || settings.maxSize)) {
    const cause = "--names and --max-size shape a new word table, and without --vectors the bundled model's is kept.";
    throw new MixtagError("usage", cause, "Add --vectors, or leave them out.");
  }
  if (settings.vectors) refuseUnused({ base: settings.base }, "with --vectors, which start a new model");
  checkRunnerOptions(settings, true);
  const { dropRetweets, dropDuplicates } = settings;
  const labelling = { ...labelOptions.parse(settings), ...cleanOptions.parse(settings) };
  if (givenNames({ labelled, dev }).length === 0) {
    refuseUnused({ ...labelling, dropRetweets: false, dropDuplicates: false }, "without --labelled or --dev");
  }
  const teachers = await Promise.all([teacher].flat().map((one) => openTeacher(one, settings, control)));
  if (teachers.length === 0) throw new MixtagError("usage", "There is no teacher.", "Name a model with `teacher`.");
  const models = teachers.map(({ data }) => data);
  checkTeachers(models);

  const read = tokenizerFor(models[0]);
  const tags = tagsOf(models[0]);
  const corpora = await readTogether({ ...labelOptions.parse(settings), ...control }, async (how) => [
    await documentsOf(labelled, how),
    await documentsOf(dev, how),
  ]);
  const [training, held] = cleanCorpora(corpora, labelling, control);
  const examplesOf = (corpus: readonly Document[]): Example[] =>
    corpus.map((post) => {
      checkLabels(post, false);
      for (const { label } of post.entities ?? []) tags.opening(label);
      return { document: read(withoutFalseSpaces(post)) };
    });
  const [gold, heldOut] = [
    examplesOf(training),
    examplesOf(developmentSet({ documents: training, dev: held, control })),
  ];

  const reserved = new Set(fingerprintsOf(heldOut.map(({ document }) => document)));
  const reading = {
    ...otherOptions(readOptions.parse(settings), labelOptions),
    ...control,
    onProblem,
    ignoreLabels: true,
  };
  const [all] = cleanCorpora([await documentsOf(unlabelled, reading)], { dropRetweets, dropDuplicates }, control);
  const posts = all.filter(({ text }) => !reserved.has(fingerprint(text)));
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
    ? {
        vectors: await Promise.all(settings.vectors.map((file) => readVectors(file))),
        names: lists ?? (settings.names && namesOnly((await readLists({ gazetteer: settings.names })).gazetteer ?? {})),
        texts,
        maxSize: settings.maxSize,
      }
    : await startOf(settings, models[0], control);

  const examples = await softTargetsOf(teachers, taught, settings, control);
  const pool = await nodeHost.pool(settings.threads);
  try {
    const student = await trainStudent({
      ...start,
      teachers: models,
      taught: examples,
      labelled: gold,
      dev: heldOut,
      nameless: settings.nameless,
      augmentation: augmentOptions.strip().parse(settings),
      options: networkOptions.strip().parse(settings),
      pool,
      control,
    });
    // Only a teacher's network is taught, so what stands around it is handed on.
    const { gazetteer, listedLinks, ignore, retype } = models[0];
    return await Tagger.open({ ...student, gazetteer, listedLinks, ignore, retype }, nodeHost);
  } finally {
    pool.close();
  }
}

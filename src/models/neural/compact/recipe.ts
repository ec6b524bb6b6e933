// `mixtag train` for compact models: from the bundled model or another, from scratch, or as an extension.

import * as z from "zod";
import { type Document, entityAt, labelsOf } from "../../../core/document.ts";
import { MixtagError } from "../../../core/errors.ts";
import { decodeModel } from "../../../core/model/file.ts";
import { type ModelData, modelOfKind } from "../../../core/model/model.ts";
import { parseWith, pickOptions, refuseUnused } from "../../../core/options.ts";
import { fingerprintsOf } from "../../../core/text/fingerprint.ts";
import { isSameType, twinsIn } from "../../../evaluate/type-names.ts";
import type { Trainer, TrainingJob } from "../../training/job.ts";
import { networkOf, networkOptions, optionsIn } from "../../training/options.ts";
import { type Cutter, cutsOf, cutterOf, exampleIn } from "./cuts.ts";
import type { CompactData, Cuts } from "./data.ts";
import { trainFewShot } from "./few-shot.ts";
import { trainCalibrated } from "./held-out.ts";
import type { Knowledge } from "./lexicon.ts";
import { CompactModel } from "./model.ts";
import { piecesOf } from "./pieces.ts";
import type { Reader } from "./segments.ts";
import { summarise } from "./summarise.ts";
import type { CompactJob } from "./train.ts";

export const compactRecipe = networkOptions.extend({
  name: z.string(),
  kind: z.literal("compact"),
  description: z.string().optional(),
  scratch: z.boolean().optional().describe("start from no model"),
  background: z.boolean().optional().describe("from a base: whether the package's posts serve as counter-examples"),
  names: z.string().optional().describe("from scratch: a folder of name lists, under --resources"),
  texts: z.string().optional().describe("from scratch: a folder of unlabelled posts, under --resources"),
});

type CompactRecipe = z.output<typeof compactRecipe>;

/** A corpus this small is learnt in batches too short to share among threads. */
const FEW_POSTS = 1000;
/** An added type is often a kind of an old one, as teams are organisations, so it wins wherever it is likely. */
const EXTENSION_SURE = 0.5;

async function baseOf({ options, resources, host }: TrainingJob): Promise<CompactData> {
  const data = await (options.base === undefined
    ? decodeModel(await host.bundledModel())
    : resources.model(options.base));
  return compactBase(data, options.base);
}

/** Refuses to start from any other kind of model. */
export function compactBase(data: ModelData, file = "the bundled model"): CompactData {
  if (data.kind === "compact") return data as CompactData;
  const cause = `Training cannot go on from ${modelOfKind(data.kind)}.`;
  throw new MixtagError("model", cause, "Give a compact one, or make one from it with `mixtag distill`.", { file });
}

async function knowledgeOf({ options, resources }: TrainingJob, recipe: CompactRecipe): Promise<Knowledge> {
  const filesOf = async (folder?: string): Promise<[path: string, lines: string[]][]> => {
    const isWanted = folder !== undefined && (options.resources !== undefined || resources.has(folder));
    const paths = isWanted ? await resources.list(folder) : [];
    return Promise.all(paths.map(async (path) => [path, (await resources.text(path)).split(/\r?\n/)]));
  };
  return {
    vectors: options.vectors === undefined ? [] : [await resources.vectors(options.vectors, { limit: 500_000 })],
    names: Object.fromEntries(await filesOf(recipe.names)),
    texts: (await filesOf(recipe.texts)).flatMap(([, lines]) => lines),
  };
}

/** The posts as if no other labels than these existed. */
function withLabels(documents: readonly Document[], labels: readonly string[]): Document[] {
  return documents.map(({ entities, labelled, ...post }) => ({
    ...post,
    entities: entities?.filter(({ label }) => labels.includes(label)),
    labelled: labels.every((label) => labelled?.includes(label)) ? undefined : labelled,
  }));
}

/** A model that takes posts in the tokens that they have. */
function finderOf(data: CompactData): Reader["find"] {
  const model = new CompactModel({ ...data, tokenStyle: [], splitsHashtags: false });
  return (document) => model.find(document);
}

function readerOf(base: CompactData, cut: Cutter): Reader {
  const pieces: Reader["pieces"] = (post) =>
    piecesOf(exampleIn(post, cut)).flatMap(({ document }) => (document.tokens.length > 0 ? document : []));
  return { pieces, find: finderOf(base) };
}

type Common = Pick<CompactJob, "labels" | "options" | "pool" | "control">;

/** Of the `found` labels, those that an extension adds. */
function newLabels({ documents, control }: TrainingJob, base: CompactData, found: string[]): string[] {
  const labels = found.filter((label) => !base.labels.some((old) => isSameType(old, label)));
  if (base.plain || documents[0]?.plain) {
    throw new MixtagError(
      "usage",
      "Only entity types can be added, not a tag for every token.",
      "Train without --extend.",
    );
  }
  if (labels.length === 0) {
    throw new MixtagError(
      "input",
      `The model already has ${found.join(", ")}.`,
      "Label a new type, or train without --extend.",
    );
  }
  if (labels.length < found.length) {
    const old = found.filter((label) => !labels.includes(label));
    control.onWarning?.(`--extend leaves the old types as they are, so the labels ${old.join(", ")} were not used.`);
  }
  return labels;
}

/** A language model's answers, or a list beside labelled posts, often have both `Food` and `FOOD`. */
function refuseTwoSpellings(labels: readonly string[]): void {
  const [first, second] = twinsIn(labels) ?? [];
  if (second === undefined) return;
  const remedy = `If they are one type, give --map ${second}=${first}, or label the list alike. If not, rename one.`;
  throw new MixtagError("input", `The labels ${first} and ${second} differ only in how they are typed.`, remedy);
}

/** How the model will cut posts. Where only a list labels them, they are cut as the base cuts them. */
function cutsFor({ documents, names, options }: TrainingJob, base: CompactData): Cuts {
  const listed = Object.entries(names ?? {}).flatMap(([label, list]) =>
    list.map((text) => ({ text, entities: [entityAt(text, { start: 0, end: text.length }, label)] })),
  );
  if (!options.extend && documents.length > 0) return cutsOf(documents);
  // A new type in Chinese or Thai cannot be found without this cut.
  const added = cutsOf([...documents, ...listed]).tokenStyle?.filter((name) => name === "characters") ?? [];
  const tokenStyle = [...new Set([...(base.tokenStyle ?? []), ...added])];
  return { tokenStyle, splitsHashtags: base.splitsHashtags || base.social };
}

/** Entity types, from a base. In an extension the base's networks stay as they are, and a new one finds the new types. */
async function trainFromBase(job: TrainingJob, base: CompactData, common: Common): Promise<CompactData> {
  const { extend = false } = job.options;
  const { labels } = common;
  const { words, phrases, segmenter } = base;
  const cuts = cutsFor(job, base);
  const result = await trainFewShot({
    ...common,
    base,
    extending: extend,
    reader: readerOf(base, cutterOf({ ...cuts, segmenter })),
    documents: withLabels(job.documents, labels),
    dev: withLabels(job.dev, labels),
    unlabelled: job.unlabelled ?? [],
    background: (job.recipe.background !== false && (await job.host.background?.())) || [],
    names: job.names && (pickOptions(job.names, labels) as Record<string, string[]>),
  });
  const fingerprints = fingerprintsOf(job.documents, base.fingerprints);
  const model: CompactData = extend
    ? {
        ...base,
        tokenStyle: cuts.tokenStyle,
        labels: [...base.labels, ...labels],
        readers: [...base.readers, { ...result.head, sureScore: EXTENSION_SURE }],
        fingerprints,
      }
    : {
        kind: "compact",
        labels,
        recipe: base.recipe,
        fingerprints,
        words,
        phrases,
        segmenter,
        readers: [result.head],
        ...cuts,
      };
  job.onSummary?.(summarise(result, finderOf(model), { listed: job.names !== undefined, extending: extend }));
  return model;
}

/** From no model, or with a tag for every token. No other posts can serve as counter-examples there. */
async function trainAlone(
  job: TrainingJob,
  start: Pick<CompactJob, "base"> & Knowledge,
  common: Common,
): Promise<CompactData> {
  const { plain } = job.documents[0];
  const cuts = cutsOf(job.documents);
  const cut = cutterOf({ ...cuts, segmenter: start.base?.segmenter });
  const [examples, dev] = [job.documents, job.dev].map((documents) =>
    withLabels(documents, common.labels).map((post) => exampleIn(post, cut)),
  );
  return {
    ...(await trainCalibrated({ ...common, ...start, tokenStyle: cuts.tokenStyle, plain, examples, dev })),
    ...cuts,
  };
}

async function trainFromRecipe(job: TrainingJob): Promise<CompactData> {
  const recipe = parseWith(compactRecipe, job.recipe, job.source);
  const { documents, names = {}, unlabelled = [], options } = job;
  const found = [...new Set([...labelsOf(documents), ...Object.keys(names)])].sort();
  if (documents.length + unlabelled.length === 0) {
    throw new MixtagError("input", "There are no posts to train on.", "Give a corpus that is not empty.");
  }
  if (found.length === 0) {
    throw new MixtagError(
      "input",
      "No post has an entity.",
      "Label some, or check that the right column holds the tags.",
    );
  }
  const base = recipe.scratch ? undefined : await baseOf(job);
  const labels = base && options.extend ? newLabels(job, base, found) : found;
  const isPlain = base?.plain || documents[0]?.plain;
  if (isPlain) refuseUnused({ names: job.names, unlabelled }, "with a tag for every token");
  else refuseTwoSpellings(labels);
  const start = base ? { base } : await knowledgeOf(job, recipe);
  const pool = await job.host.pool(options.threads ?? (documents.length < FEW_POSTS ? 1 : undefined));
  try {
    const common = { labels, options: networkOf(recipe, options), pool, control: job.control };
    return {
      ...(await (base && !isPlain ? trainFromBase(job, base, common) : trainAlone(job, start, common))),
      recipe,
    };
  } finally {
    pool.close();
  }
}

export const trainer: Trainer = {
  uses({ recipe, source }) {
    const { scratch, background, names, texts } = parseWith(compactRecipe, recipe, source);
    if (scratch && background !== undefined) {
      throw new MixtagError("input", "Training from scratch reads no background.", "Leave it out.", source);
    }
    const files = [names, texts].filter((folder) => folder !== undefined);
    if (!scratch && files.length > 0) {
      throw new MixtagError(
        "input",
        "Only training from scratch reads names and texts.",
        'Add "scratch": true.',
        source,
      );
    }
    return {
      options: [
        ...optionsIn(compactRecipe),
        "dev",
        ...(scratch ? ["vectors"] : ["base", "extend", "names", "unlabelled"]),
      ],
      files,
    };
  },
  train: trainFromRecipe,
};

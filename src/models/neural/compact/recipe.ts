// `mixtag train` for compact models: from the bundled model or another, from scratch, or as an extension.

import * as z from "zod";
import { type Document, labelsOf } from "../../../core/document.ts";
import { MixtagError } from "../../../core/errors.ts";
import { decodeModel } from "../../../core/model/file.ts";
import type { ModelData } from "../../../core/model/model.ts";
import { parseWith } from "../../../core/options.ts";
import { tokenize } from "../../../core/text/tokenize.ts";
import type { Trainer, TrainingJob } from "../../training/job.ts";
import { networkOf, networkOptions, optionsIn } from "../../training/options.ts";
import { type Example, exampleOf } from "../network/example.ts";
import { type Cutter, cutterOf, learnCuts } from "./cuts.ts";
import type { CompactData, Cuts } from "./data.ts";
import { trainCalibrated } from "./held-out.ts";
import type { Knowledge } from "./lexicon.ts";
import type { CompactJob } from "./train.ts";

export const compactRecipe = networkOptions.extend({
  name: z.string(),
  kind: z.literal("compact"),
  description: z.string().optional(),
  scratch: z.boolean().optional().describe("start from no model"),
  names: z.string().optional().describe("from scratch: a folder of name lists, under --resources"),
  texts: z.string().optional().describe("from scratch: a folder of unlabelled posts, under --resources"),
});

type CompactRecipe = z.output<typeof compactRecipe>;

/** A corpus this small is learnt in batches too short to share among threads. */
const FEW_POSTS = 1000;
/** A new type has no old tag to start from, so its network must move further than one that is only relabelled. */
const EXTENSION_RATE = 0.005;

async function baseOf({ options, resources, host }: TrainingJob): Promise<CompactData> {
  const data = await (options.base === undefined
    ? decodeModel(await host.bundledModel())
    : resources.model(options.base));
  return compactBase(data, options.base);
}

/** Refuses to start from any other kind of model. */
export function compactBase(data: ModelData, file = "the bundled model"): CompactData {
  if (data.kind === "compact") return data as CompactData;
  const cause = `Training cannot go on from a ${data.kind} model.`;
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

/** Examples with only the entities of `labels`. */
function examplesFrom(documents: readonly Document[], cut: Cutter, labels: readonly string[]): Example[] {
  return documents.map((document) => {
    const entities = document.entities?.filter(({ label }) => labels.includes(label));
    return exampleOf(cut({ ...document, entities, tokens: document.tokens ?? tokenize(document.text) }));
  });
}

const cutsOf = ({ documents }: TrainingJob): Cuts => learnCuts(documents.map((post) => exampleOf(post).document));

type Common = Pick<CompactJob, "options" | "pool" | "control">;

/** The base's networks stay exactly as they are, and a new one finds the new types. */
async function extend(job: TrainingJob, base: CompactData, common: Common): Promise<CompactData> {
  const found = labelsOf(job.documents);
  const labels = found.filter((label) => !base.labels.includes(label));
  if (base.plain || job.documents[0].plain) {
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
    job.control.onWarning?.(
      `--extend leaves the old types as they are, so the labels ${old.join(", ")} were not used.`,
    );
  }
  // The base keeps its own cuts, but a new type in Chinese or Thai cannot be found without this one.
  const added = cutsOf(job).tokenStyle?.filter((name) => name === "characters") ?? [];
  const tokenStyle = [...new Set([...(base.tokenStyle ?? []), ...added])];
  const cut = cutterOf({ ...base, tokenStyle, splitsHashtags: base.splitsHashtags || base.social });
  const [examples, dev] = [job.documents, job.dev].map((documents) => examplesFrom(documents, cut, labels));
  const options = { learningRate: EXTENSION_RATE, ...common.options };
  const { readers, fingerprints } = await trainCalibrated({ ...common, options, base, labels, examples, dev });
  return {
    ...base,
    tokenStyle,
    labels: [...base.labels, ...labels],
    readers: [...base.readers, ...readers],
    fingerprints,
  };
}

async function trainAfresh(
  job: TrainingJob,
  start: Pick<CompactJob, "base"> & Knowledge,
  common: Common,
): Promise<CompactData> {
  const labels = labelsOf(job.documents);
  const { plain } = job.documents[0];
  const cuts = cutsOf(job);
  const cut = cutterOf({ ...cuts, segmenter: start.base?.segmenter });
  const [examples, dev] = [job.documents, job.dev].map((documents) => examplesFrom(documents, cut, labels));
  return {
    ...(await trainCalibrated({ ...common, ...start, tokenStyle: cuts.tokenStyle, labels, plain, examples, dev })),
    ...cuts,
  };
}

async function trainFromRecipe(job: TrainingJob): Promise<CompactData> {
  const recipe = parseWith(compactRecipe, job.recipe, job.source);
  if (job.documents.length === 0) {
    throw new MixtagError("input", "There are no posts to train on.", "Give a labelled corpus that is not empty.");
  }
  if (labelsOf(job.documents).length === 0) {
    throw new MixtagError(
      "input",
      "No post has an entity.",
      "Label some, or check that the right column holds the tags.",
    );
  }
  const { threads } = job.options;
  const start: Pick<CompactJob, "base"> & Knowledge = recipe.scratch
    ? await knowledgeOf(job, recipe)
    : { base: await baseOf(job) };
  const pool = await job.host.pool(threads ?? (job.documents.length < FEW_POSTS ? 1 : undefined));
  try {
    const common = { options: networkOf(recipe, job.options), pool, control: job.control };
    return {
      ...(await (job.options.extend && start.base ? extend(job, start.base, common) : trainAfresh(job, start, common))),
      recipe,
    };
  } finally {
    pool.close();
  }
}

export const trainer: Trainer = {
  uses({ recipe, source }) {
    const { scratch, names, texts } = parseWith(compactRecipe, recipe, source);
    const files = [names, texts].filter((folder) => folder !== undefined);
    if (!scratch && files.length > 0) {
      throw new MixtagError(
        "input",
        "Only training from scratch reads names and texts.",
        'Add "scratch": true.',
        source,
      );
    }
    return { options: [...optionsIn(compactRecipe), "dev", ...(scratch ? ["vectors"] : ["base", "extend"])], files };
  },
  train: trainFromRecipe,
};

import * as z from "zod";
import { labelsOf } from "../../../core/document.ts";
import { MixtagError } from "../../../core/errors.ts";
import { TagSet } from "../../../core/sequence/tag-set.ts";
import { learnerOptions } from "../../training/options.ts";
import type { Sentence } from "../features/sentence.ts";
import { parseTemplates, sourcesOf, type Template, templateOf } from "../features/template.ts";
import { type LinearData, LinearScorer } from "../learners/scorer.ts";
import { type Step, type StepKind, stepFields } from "../step.ts";

export const taggerSpec = z.strictObject({
  ...stepFields,
  type: z.literal("tagger"),
  /** Templates, in named groups. */
  features: z.record(z.string(), z.array(z.string())),
  /** The templates that an SVM also takes two at a time. */
  pairs: z.array(z.string()).optional(),
  ...learnerOptions.shape,
  /** Multiplies `l2`, for a feature that n tokens have, by n to this power. Names are learnt mostly from rare features. */
  l2Exponent: z.number().min(0).max(1).optional(),
  crfsuite: z.boolean().optional(),
  scheme: z.enum(["bio", "io"]).optional(),
  /** Without it, a step that gives the answer has its bias tuned on the development set. */
  outsideBias: z.number().optional(),
  /** Makes it a helper, trained on a corpus of its own. */
  corpus: z
    .strictObject({
      files: z.array(z.string()).min(1),
      read: z.record(z.string(), z.unknown()).optional(),
      /** Corpora whose posts are left out, such as a benchmark's test set. */
      exclude: z.array(z.string()).optional(),
      /** Keeps the posts that it shares with the main training set, and tags those out of fold. */
      keepShared: z.boolean().optional(),
    })
    .optional(),
  /** Renames labels; "*" stands for every other. */
  map: z.record(z.string(), z.string()).optional(),
  /** In a plain sequence, a token with one of these labels takes the next token's, if that is not one of them. */
  followNext: z.array(z.string()).optional(),
  /** Keeps only these labels, after `map`. */
  only: z.array(z.string()).optional(),
  /** Trains only on posts that hold an entity. */
  onlyWithEntities: z.boolean().optional(),
});

export type TaggerSpec = z.output<typeof taggerSpec>;

/** The bias against O when nothing tunes it: new posts hold more unseen names than the training set suggests. */
export const DEFAULT_BIAS = 1;
const DEFAULT_PAIRS = 10;
/** Training on a smaller corpus ends before a helper thread could start. */
const SENTENCES_FOR_THREADS = 1000;

/** The recipe's templates. An SVM also gets their pairs, which stand in for YamCha's quadratic kernel. */
function templatesOf(
  { features, pairs, learner, crfsuite }: TaggerSpec,
  isSingle: (template: Template) => boolean,
): Template[] {
  const templates = parseTemplates(Object.values(features).flat());
  if (learner !== "svm" || crfsuite) return templates;
  const nearby = templates.filter(
    (template) => template.atoms.length === 1 && Math.abs(template.atoms[0].offset) < 2 && isSingle(template),
  );
  const names = new Set(templates.map(({ name }) => name));
  const paired = pairs ? parseTemplates(pairs).filter(({ name }) => names.has(name)) : nearby.slice(0, DEFAULT_PAIRS);
  const joined = paired.flatMap((first, index) =>
    paired.slice(index + 1).map(({ atoms }) => templateOf([...first.atoms, ...atoms])),
  );
  return [...templates, ...joined.filter(({ name }) => !names.has(name))];
}

/** The sentences with the labels that this step is to learn. */
function relabel(sentences: readonly Sentence[], { map, only, followNext }: TaggerSpec): readonly Sentence[] {
  if (!(map || only || followNext)) return sentences;
  const rename = (label: string): string => (map && Object.hasOwn(map, label) ? map[label] : (map?.["*"] ?? label));
  return sentences.map(({ document, layers }) => {
    const entities = (document.entities ?? [])
      .map((entity, index, all) => {
        const next = all[index + 1];
        const follows = followNext?.includes(entity.label) && next && !followNext.includes(next.label);
        return { ...entity, label: rename(follows ? next.label : entity.label) };
      })
      .filter(({ label }) => only?.includes(label) ?? true);
    return {
      document: { ...document, entities, labelled: document.labelled?.map(rename), plain: document.plain && !only },
      layers,
    };
  });
}

export type TaggerStep = Step & { scorer(): LinearScorer };

/** A linear model on the lattice. */
export const tagger: StepKind<TaggerSpec, LinearData> = {
  reads: ({ features }) => parseTemplates(Object.values(features).flat()).flatMap(sourcesOf),
  needs: ({ corpus }) => [...(corpus?.files ?? []), ...(corpus?.exclude ?? [])],
  learns: () => true,

  async train(spec, { steps, job, answers, ...given }) {
    const relabelled = relabel(given.sentences, spec);
    const sentences = spec.onlyWithEntities
      ? relabelled.filter(({ document }) => document.entities?.length)
      : relabelled;
    const labels = labelsOf(sentences.map(({ document }) => document));
    if (labels.length === 0) {
      const source = given.sentences[0]?.document.source;
      const cause = `The ${sentences.length} posts that step "${spec.name}" learns from hold no entity.`;
      throw new MixtagError(
        "input",
        cause,
        "Give a corpus with labels, and check that the right column is read.",
        source && { file: source.file },
      );
    }
    const plain = sentences.every(({ document }) => document.plain);
    const { fitLinear } = await import("../learners/fit.ts");
    const pool = await job.host.pool(sentences.length < SENTENCES_FOR_THREADS ? 1 : job.options.threads);
    try {
      return await fitLinear({
        name: spec.name,
        sentences,
        dev: relabel(given.dev, spec),
        tags: new TagSet(labels, plain ? "plain" : spec.scheme),
        templates: templatesOf(spec, (template) =>
          sourcesOf(template).every((name) => !/marks|numbers/.test(steps.get(name)?.gives ?? "")),
        ),
        steps,
        settings: { ...spec, seed: job.options.seed },
        outsideBias: plain
          ? 0
          : (spec.outsideBias ?? (answers && !spec.crfsuite && !spec.onlyWithEntities ? DEFAULT_BIAS : 0)),
        tuneBias: answers && !plain && spec.outsideBias === undefined,
        pool,
        control: job.control,
      });
    } finally {
      pool.close();
    }
  },

  open(_spec, data, steps, vocabulary): TaggerStep {
    // Laying out the weights takes time and memory, which a model that is trained only to be saved never needs.
    const earlier = new Map(steps);
    let built: LinearScorer | undefined;
    const scorer = (): LinearScorer => {
      built ??= new LinearScorer(data, earlier, vocabulary);
      return built;
    };
    return {
      gives: "tags",
      labels: data.labels,
      plain: data.scheme === "plain",
      scorer,
      annotate(sentence, wanted, read) {
        const { text, tokens } = sentence.document;
        const { lattice } = scorer();
        const scores = scorer().score(sentence);
        const entities = wanted ? lattice.entities(scores, text, tokens) : undefined;
        if (!read) return { entities };
        const path = wanted ? lattice.lastPath : lattice.bestPath(scores, tokens.length);
        const tags: string[] = [];
        for (let t = 0; t < tokens.length; t++) tags.push(lattice.tags.names[path[t]]);
        return { tags, entities };
      },
    };
  },
};

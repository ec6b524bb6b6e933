import type { Document, TokenizedDocument } from "../../core/document.ts";
import { MixtagError } from "../../core/errors.ts";
import { parseWith } from "../../core/options.ts";
import { Vocabulary } from "../../core/phrases/vocabulary.ts";
import { alignEntities } from "../../core/text/align.ts";
import { fingerprint, fingerprintsOf } from "../../core/text/fingerprint.ts";
import { applyTokenStyle, learnTokenStyle, type TokenStyle } from "../../core/text/token-style.ts";
import { tokenize } from "../../core/text/tokenize.ts";
import { matchTypes } from "../training/development-set.ts";
import type { Trainer, TrainingJob } from "../training/job.ts";
import { customise, usesOf } from "./customise.ts";
import type { Sentence } from "./features/sentence.ts";
import type { PipelineData } from "./pipeline.ts";
import { answeringSteps, kindOfStep, type LinearRecipe, linearRecipe, type StepSpec, stepsBehind } from "./recipe.ts";
import { sentencesOf, withFinerTokens } from "./sentences.ts";
import type { Step, StepTraining } from "./step.ts";
import { mergeLists, type OwnLists } from "./steps/merged-lists.ts";
import type { TaggerSpec } from "./steps/tagger.ts";

/** The post with tokens that no entity cuts. */
function aligned(document: Document): TokenizedDocument {
  const tokenized = { ...document, tokens: document.tokens ?? tokenize(document.text) };
  return withFinerTokens(tokenized, alignEntities(tokenized).tokens);
}

const printOf = ({ document }: Sentence): number => fingerprint(document.text);

/** Trains a recipe's steps in order, each on what the earlier ones say about the corpus. */
class PipelineTrainer {
  readonly steps = new Map<string, Step>();
  readonly trained: Record<string, unknown> = {};
  readonly tokenStyle: TokenStyle;
  /** Every post whose labels a step has learnt. */
  readonly learnt: Document[];
  private readonly sentences: Sentence[];
  private readonly dev: Sentence[];
  private readonly answering: Set<string>;

  constructor(
    private readonly recipe: LinearRecipe,
    private readonly job: TrainingJob,
  ) {
    const documents = job.documents.map(aligned);
    this.tokenStyle = documents.some(({ attributes }) => attributes) ? [] : learnTokenStyle(documents);
    this.sentences = this.sentencesOf(documents);
    this.dev = this.sentencesOf(job.dev.map(aligned));
    this.learnt = [...job.documents];
    this.answering = answeringSteps(recipe.steps);
  }

  async train(): Promise<void> {
    const { steps } = this.recipe;
    const last = steps[steps.length - 1];
    // Given a corpus, the last step learns from it even if it names one of its own.
    const isHelper = (spec: StepSpec): spec is TaggerSpec =>
      "corpus" in spec && !!spec.corpus && (spec !== last || this.job.documents.length === 0);
    const learners = steps.filter((spec) => kindOfStep(spec).learns?.(spec) && !isHelper(spec));
    if (learners.length > 0 && this.sentences.length === 0) {
      throw new MixtagError("input", "There are no posts to train on.", "Give a labelled corpus that is not empty.");
    }
    const read = stepsBehind(steps, isHelper(last) ? [last] : learners);
    for (const spec of steps) {
      const sentences = isHelper(spec) ? await this.helperSentences(spec) : this.sentences;
      const dev = spec === last || !isHelper(spec) ? this.dev : [];
      if (isHelper(spec) && dev.length > 0)
        matchTypes(
          sentences.map(({ document }) => document),
          this.job.dev,
        );
      const [data, step] = await this.fit(spec, { sentences, dev });
      if (read.includes(spec)) {
        const overlaps = learners.includes(spec) || (isHelper(spec) && spec.corpus?.keepShared);
        await this.annotateMain(spec, step, overlaps ? sentences : []);
      }
      this.trained[spec.name] = data;
      this.steps.set(spec.name, step);
    }
  }

  private async fit(
    spec: StepSpec,
    corpus: Pick<StepTraining, "sentences" | "dev">,
  ): Promise<[data: unknown, step: Step]> {
    const kind = kindOfStep(spec);
    const data = await kind.train?.(spec, {
      ...corpus,
      steps: this.steps,
      job: this.job,
      answers: this.answering.has(spec.name),
    });
    return [data, await kind.open(spec, data, this.steps, new Vocabulary())];
  }

  private annotate(name: string, step: Step, sentences: readonly Sentence[]): void {
    if (step.annotate)
      for (const sentence of sentences) sentence.layers[name] = step.annotate(sentence, this.answering.has(name), true);
  }

  /** A post that the step `learntFrom` is annotated by a copy of the step that never saw it, nor any duplicate of it. */
  private async annotateMain(spec: StepSpec, step: Step, learntFrom: readonly Sentence[]): Promise<void> {
    const { folds } = this.recipe;
    const learntPrints = learntFrom.map(printOf);
    const seen = new Set(learntPrints);
    const foldOf = new Map([...seen].sort((a, b) => a - b).map((print, rank) => [print, rank % folds]));
    const mainFolds = this.sentences.map((sentence) => (seen.size > 0 ? foldOf.get(printOf(sentence)) : undefined));
    this.annotate(spec.name, step, [
      ...this.dev,
      ...this.sentences.filter((_, index) => mainFolds[index] === undefined),
    ]);
    for (let fold = 0; fold < folds; fold++) {
      const held = this.sentences.filter((_, index) => mainFolds[index] === fold);
      if (held.length === 0) continue;
      const sentences = learntFrom.filter((_, index) => foldOf.get(learntPrints[index]) !== fold);
      // In a tiny corpus the other folds may hold no entity; the step then has nothing to say about this one.
      if (!sentences.some(({ document }) => document.entities?.length))
        for (const { layers } of held) layers[spec.name] = {};
      else this.annotate(spec.name, (await this.fit(spec, { sentences, dev: [] }))[1], held);
    }
  }

  /** A helper's corpus, cleared of the main corpus's posts and annotated by the steps that the helper reads. */
  private async helperSentences(spec: TaggerSpec): Promise<Sentence[]> {
    const { job } = this;
    const { files, read, exclude = [], keepShared } = spec.corpus as NonNullable<TaggerSpec["corpus"]>;
    const excluded = exclude.length > 0 ? await job.resources.corpus(exclude) : [];
    const barred = new Set(
      fingerprintsOf([...job.dev, ...job.exclude, ...excluded, ...(keepShared ? [] : job.documents)]),
    );
    const documents = (await job.resources.corpus(files, read)).filter(({ text }) => !barred.has(fingerprint(text)));
    for (const document of documents) this.learnt.push(document);
    const sentences = this.sentencesOf(documents.map(aligned));
    for (const { name } of stepsBehind(this.recipe.steps, [spec]))
      this.annotate(name, this.steps.get(name) as Step, sentences);
    return sentences;
  }

  private sentencesOf(documents: readonly TokenizedDocument[]): Sentence[] {
    return documents.flatMap((document) => {
      const style = document.plain ? [] : this.tokenStyle;
      return sentencesOf(
        withFinerTokens(document, applyTokenStyle(style, document.text, document.tokens)),
        this.recipe,
      );
    });
  }
}

export async function trainPipeline(job: TrainingJob): Promise<PipelineData> {
  const recipe = customise(parseWith(linearRecipe, job.recipe, job.source), job);
  const pipeline = new PipelineTrainer(recipe, job);
  await pipeline.train();
  const { name } = recipe.steps[recipe.steps.length - 1];
  const { labels, plain } = pipeline.steps.get(name) as Step;
  if (!labels)
    throw new MixtagError(
      "input",
      `The last step, "${name}", finds no entities.`,
      "End with a tagger, lists, values or a merge.",
      job.source,
    );
  const { tokenStyle, trained, learnt } = pipeline;
  const inherited = recipe.steps.flatMap((spec) => kindOfStep(spec).fingerprints?.(trained[spec.name]) ?? []);
  const lists = recipe.steps.filter(({ type }) => type === "lists");
  return {
    kind: "linear",
    labels,
    plain,
    recipe,
    fingerprints: fingerprintsOf(learnt, ...inherited),
    tokenStyle,
    trained: { ...trained, ...mergeLists(lists.map(({ name }) => [name, trained[name] as OwnLists])) },
  };
}

export const trainer: Trainer = {
  uses: ({ recipe, source, options }) => usesOf(parseWith(linearRecipe, recipe, source), options),
  train: trainPipeline,
};

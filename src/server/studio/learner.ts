import { type Document, type Entity, labelsOf } from "../../core/document.ts";
import { seenAmong } from "../../evaluate/evaluate.ts";
import type { LearnInput, LearnOutput } from "../../node/parallel/jobs/learn.ts";
import type { Runner } from "../../node/parallel/runner.ts";
import type { Models } from "./models.ts";
import { labelledPages } from "./posts.ts";
import { type Detail, documentOf, type PostRow, type Project } from "./project.ts";
import type { Run, Status } from "./protocol.ts";
import { type Example, reviewOf, scoreOn, withoutLabels } from "./review.ts";
import { bundledAmong, inTypes } from "./taxonomy.ts";

/** Training starts again after this many changes, or after a tenth as many as it last learnt from if that is more. */
const FEWEST_CHANGES = 10;
/** It also starts after this many posts with a type that no model knows well: one learnt from under `KNOWN_WELL`. */
const FEWEST_OF_NEW_TYPE = 5;
const KNOWN_WELL = 50;
/** Unlabelled posts that each new model ranks: a random sample, so the cost does not grow with the project. */
export const POOL = 5000;

/** A review's models read only posts like those that they learnt from, so they do without the costly background. */
const REVIEW_RECIPE = { kind: "compact", background: false };

export type LearnerOptions = Omit<LearnInput["options"], "extend" | "recipe"> & { recipe?: string; manual?: boolean };

/** The labelled posts at one revision. */
interface Corpus {
  revision: number;
  typesVersion: number;
  typeNames: string[];
  training: Example[];
  heldOut: Example[];
  /** The types that training posts hold. */
  learnt: string[];
}

/** Trains on another thread, one job at a time, and keeps the newest model with its scores in the project. */
export class Learner {
  activity: Status["activity"];
  error?: string;
  needsEntities = false;
  private trainingWanted = false;
  private reviewWanted = false;
  /** The revision of the last training that was begun, whether or not it worked. */
  private attempted: number;
  /** Posts saved with each type since then. */
  private readonly fresh = new Map<string, number>();
  private working?: Promise<void>;
  /** Cancels the work in hand. */
  private cancel = new AbortController();
  private closed = false;

  constructor(
    private readonly project: Project,
    private readonly models: Models,
    private readonly runner: Runner,
    readonly options: LearnerOptions,
  ) {
    this.attempted = project.get("run")?.revision ?? 0;
  }

  /** Call after labels have changed, with the types of the post that was saved, if any. */
  noteChange(types: readonly string[] = []): void {
    if (this.options.manual) return;
    const { project, fresh } = this;
    const run = project.get("run");
    const bundled = bundledAmong(project.typeNames);
    const isNew = (type: string): boolean =>
      !bundled.includes(type) && (run?.types.find(({ name }) => name === type)?.posts ?? 0) < KNOWN_WELL;
    for (const type of new Set(types.filter(isNew))) fresh.set(type, (fresh.get(type) ?? 0) + 1);
    // An exported model should give its types under their present names.
    const isOutdated = run?.types.some(({ name }) => project.renamerSince(run.typesVersion)(name) !== name);
    const isDue =
      project.get("revision") - this.attempted >= Math.max(FEWEST_CHANGES, (run?.trainedOn ?? 0) / 10) ||
      Math.max(...fresh.values()) >= FEWEST_OF_NEW_TYPE ||
      (this.needsEntities && types.length > 0) ||
      (isOutdated && !this.working && !this.error && !this.needsEntities);
    if (isDue) this.train();
  }

  /** Fresh suggestions matter more than a review, so one in hand is dropped. */
  train(): void {
    this.trainingWanted = true;
    this.attempted = this.project.get("revision");
    this.fresh.clear();
    if (this.activity === "reviewing") this.cancel.abort();
    this.working ??= this.work();
  }

  /** Draws the learning curve and checks the labels, unless that has been done for the current model. */
  review(): void {
    this.reviewWanted = true;
    this.working ??= this.work();
  }

  async close(): Promise<void> {
    this.closed = true;
    this.cancel.abort();
    await this.working;
  }

  private async work(): Promise<void> {
    do {
      const training = this.trainingWanted;
      this.activity = training ? "training" : "reviewing";
      this.trainingWanted = false;
      this.cancel = new AbortController();
      this.error = undefined;
      await (training ? this.trainOnce() : this.reviewOnce()).catch((error: Error) => {
        if (!this.cancel.signal.aborted) this.error = error.message;
      });
      if (!training || this.error) this.reviewWanted = false;
    } while (!this.closed && (this.trainingWanted || this.reviewWanted));
    this.activity = undefined;
    this.working = undefined;
  }

  private async gather(): Promise<Corpus> {
    const { project } = this;
    const { typeNames } = project;
    const [revision, typesVersion] = [project.get("revision"), project.get("typesVersion")];
    const training: Example[] = [];
    const heldOut: Example[] = [];
    const coverage = new Map<string, string[] | undefined>();
    for await (const rows of labelledPages(project)) {
      for (const row of rows) {
        if (!coverage.has(row.detail)) {
          const detail: Detail = JSON.parse(row.detail);
          coverage.set(row.detail, detail.labelled?.map(project.renamerSince(detail.typesVersion)));
        }
        // A post that was labelled before a type was added is no evidence that it lacks the type.
        const document = documentOf(row);
        const covered = coverage.get(row.detail);
        const labelled = covered && [...new Set([...covered, ...labelsOf([document])])];
        (row.heldOut ? heldOut : training).push({ id: row.id, document: { labelled, ...document } });
      }
    }
    const learnt = labelsOf(training.map(({ document }) => document));
    return { revision, typesVersion, typeNames, training, heldOut, learnt };
  }

  /** Where the project has bundled types but only new ones are labelled, the bundled model is extended, to keep its own. */
  private async learn({ typeNames, learnt }: Corpus, input: Omit<LearnInput, "options">): Promise<LearnOutput> {
    const { recipe, resources, seed } = this.options;
    const extend = (!recipe && bundledAmong(typeNames).length > 0 && bundledAmong(learnt).length === 0) || undefined;
    const job = {
      ...input,
      options: { recipe: recipe ?? (input.ranked ? undefined : REVIEW_RECIPE), resources, seed, extend },
    };
    const output = await this.runner.run("learn", job, { signal: this.cancel.signal });
    return { ...output, found: output.found.map((found) => found.filter(({ label }) => learnt.includes(label))) };
  }

  private async trainOnce(): Promise<void> {
    const { project, models } = this;
    const corpus = await this.gather();
    const { revision, typesVersion, training, heldOut, learnt } = corpus;
    this.needsEntities = learnt.length === 0;
    if (this.needsEntities) return;
    const pool = project.all<PostRow & { id: number }>(
      `SELECT id, document, gold FROM posts WHERE state = 'open' AND held_out = 0 ORDER BY fingerprint LIMIT ${POOL}`,
    );
    const scored = withoutLabels(heldOut);
    const documents = training.map(({ document }) => document);
    const { found, uncertainties, model } = await this.learn(corpus, {
      training: documents,
      scored,
      ranked: pool.map(documentOf),
    });
    const bundled = await this.runner.share(await models.bundledBytes());
    const guesses = await this.runner.run("tag", { model: bundled, posts: scored }, { signal: this.cancel.signal });
    const { fingerprints } = (await models.tagger("bundled")).data;
    const baseline = scoreOn(
      heldOut,
      guesses.map((json) => inTypes(JSON.parse(json), learnt)),
    );
    const run: Run = {
      revision,
      typesVersion,
      types: learnt.map((name) => ({
        name,
        posts: documents.filter(({ entities }) => entities?.some(({ label }) => label === name)).length,
        bundledF1: baseline.labels[name]?.f1 ?? 0,
      })),
      trainedOn: training.length,
      heldOut: heldOut.length,
      scores: scoreOn(heldOut, found),
      bundledF1: baseline.f1,
      seenByBundled: seenAmong(scored, fingerprints).filter(Boolean).length,
    };

    project.transaction(() => {
      models.store(model as Uint8Array);
      project.run("DELETE FROM uncertainties");
      for (const [at, { id }] of pool.entries()) {
        project.run("INSERT INTO uncertainties VALUES (?, ?)", id, uncertainties[at]);
      }
      project.set("run", run);
    });
  }

  /** Works on today's labels, and leaves the model as it is. */
  private async reviewOnce(): Promise<void> {
    const run = this.project.get("run");
    if (!run || run.revision === this.project.get("review")?.revision) return;
    const corpus = await this.gather();
    const { revision, typesVersion, training, heldOut, learnt } = corpus;
    const find = async (part: Document[], scored: Document[]): Promise<Entity[][]> =>
      (await this.learn(corpus, { training: part, scored })).found;
    const { curve, suspects } = await reviewOf(training, heldOut, find);
    if (revision === run.revision) curve.push({ posts: run.trainedOn, f1: run.scores.f1 });
    else if (learnt.length > 0) {
      const all = training.map(({ document }) => document);
      curve.push({ posts: all.length, f1: scoreOn(heldOut, await find(all, withoutLabels(heldOut))).f1 });
    }
    this.project.set("review", { revision: run.revision, typesVersion, curve, suspects });
  }
}

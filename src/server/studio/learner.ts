import type { Document } from "../../core/document.ts";
import { MixtagError } from "../../core/errors.ts";
import { seenAmong } from "../../evaluate/evaluate.ts";
import { scoreEntities } from "../../evaluate/score.ts";
import type { LearnInput } from "../../node/parallel/jobs/learn.ts";
import type { Runner } from "../../node/parallel/runner.ts";
import type { Models } from "./models.ts";
import { labelledPages } from "./posts.ts";
import { documentOf, type PostRow, type Project } from "./project.ts";
import type { Status } from "./protocol.ts";
import { type Example, goldOf, reviewOf, withoutLabels } from "./review.ts";
import { inTypes } from "./taxonomy.ts";

/** Training starts again after this many changes, or after a tenth as many as it last learnt from if that is more. */
const FEWEST_CHANGES = 10;
/** Unlabelled posts that each new model ranks: a random sample, so the cost does not grow with the project. */
export const POOL = 5000;

export type LearnerOptions = LearnInput["options"] & { manual?: boolean };

/** Trains on another thread, one job at a time, and keeps the newest model with its scores in the project. */
export class Learner {
  activity: Status["activity"];
  error?: string;
  private trainingWanted = false;
  private reviewWanted = false;
  /** The revision of the last training that was begun, whether or not it worked. */
  private attempted: number;
  private working?: Promise<void>;
  /** Cancels the work in hand. */
  private cancel = new AbortController();
  private closed = false;
  /** What the current model was trained and scored on, while this process knows. */
  private examples?: { training: Example[]; heldOut: Example[] };

  constructor(
    private readonly project: Project,
    private readonly models: Models,
    private readonly runner: Runner,
    private readonly options: LearnerOptions,
  ) {
    this.attempted = project.get("run")?.revision ?? 0;
  }

  /** Call after labels have changed. */
  noteChange(): void {
    const due = Math.max(FEWEST_CHANGES, (this.project.get("run")?.trainedOn ?? 0) / 10);
    if (!this.options.manual && this.project.get("revision") - this.attempted >= due) this.train();
  }

  /** Fresh suggestions matter more than a review, so one in hand is dropped. */
  train(): void {
    this.trainingWanted = true;
    this.attempted = this.project.get("revision");
    if (this.activity === "reviewing") this.cancel.abort();
    this.working ??= this.work();
  }

  /** Draws the learning curve and checks the labels, unless that has been done for the current model. */
  review(): void {
    const run = this.project.get("run");
    if (!run || run.revision === this.project.get("review")?.revision) return;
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
      const training = this.trainingWanted || !this.examples;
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

  private learn(input: Omit<LearnInput, "options">) {
    const { recipe, resources, seed } = this.options;
    return this.runner.run("learn", { ...input, options: { recipe, resources, seed } }, { signal: this.cancel.signal });
  }

  private async trainOnce(): Promise<void> {
    const { project, models } = this;
    const revision = project.get("revision");
    const training: Example[] = [];
    const heldOut: Example[] = [];
    for await (const rows of labelledPages(project)) {
      for (const row of rows) (row.heldOut ? heldOut : training).push({ id: row.id, document: documentOf(row) });
    }
    if (!goldOf(training).some((entities) => entities.length > 0)) {
      throw new MixtagError("input", "No training post has an entity yet.", "Label some more posts.");
    }
    const pool = project.all<PostRow & { id: number }>(
      `SELECT id, document, gold FROM posts WHERE state = 'open' AND held_out = 0 ORDER BY fingerprint LIMIT ${POOL}`,
    );
    const scored: Document[] = withoutLabels(heldOut);
    const { found, uncertainties, model } = await this.learn({
      training: training.map(({ document }) => document),
      scored,
      ranked: pool.map(documentOf),
    });
    const bundled = await this.runner.share(await models.bundledBytes());
    const guesses = await this.runner.run("tag", { model: bundled, posts: scored }, { signal: this.cancel.signal });
    const { fingerprints } = (await models.tagger("bundled")).data;
    const { typeNames } = project;
    const baseline = guesses.map((json) => inTypes(JSON.parse(json), typeNames));

    project.transaction(() => {
      models.store(model as Uint8Array);
      project.run("DELETE FROM doubts");
      for (const [at, { id }] of pool.entries()) project.run("INSERT INTO doubts VALUES (?, ?)", id, uncertainties[at]);
      project.set("run", {
        revision,
        trainedOn: training.length,
        heldOut: heldOut.length,
        scores: scoreEntities(goldOf(heldOut), found),
        bundledF1: scoreEntities(goldOf(heldOut), baseline).f1,
        seenByBundled: seenAmong(scored, fingerprints).filter(Boolean).length,
      });
    });
    this.examples = { training, heldOut };
  }

  private async reviewOnce(): Promise<void> {
    const run = this.project.get("run");
    if (!run || !this.examples) return;
    const { training, heldOut } = this.examples;
    const { curve, doubts } = await reviewOf(training, heldOut, async (part, scored) => {
      return (await this.learn({ training: part, scored })).found;
    });
    curve.push({ posts: run.trainedOn, f1: run.scores.f1 });
    this.project.set("review", { revision: run.revision, curve, doubts });
  }
}

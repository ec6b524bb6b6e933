import type { Entity } from "../../core/document.ts";
import { MixtagError } from "../../core/errors.ts";
import { nodeHost } from "../../node/host/host.ts";
import { load } from "../../node/host/models.ts";
import { fillIn } from "../../rules/merge.ts";
import type { Tagger } from "../../tagger/tagger.ts";
import type { Project } from "./project.ts";
import type { ModelName, PostView, TypeSource } from "./protocol.ts";
import { bundledAmong, inTypes, renamed } from "./taxonomy.ts";

/** With fewer held-out entities of a type than this, a better score on it is as likely luck. */
const ENOUGH_ENTITIES = 10;
/** Where the two models' entities overlap, the project's stands if its score is at least this. */
const LIKELY = 0.5;

/** The bundled model and the project's own, each opened when first needed. */
export class Models {
  private readonly taggers: Partial<Record<ModelName, Promise<Tagger>>> = {};

  constructor(private readonly project: Project) {}

  /** A type that both models know comes from the bundled one until the project's has been shown to do better on it. */
  get sources(): TypeSource[] {
    const { project } = this;
    const run = project.get("run");
    const rename = project.renamerSince(run?.typesVersion ?? 0);
    const bundled = bundledAmong(project.typeNames);
    return project.get("types").map(({ name: type, choice }) => {
      const learnt = run?.types.find(({ name }) => rename(name) === type);
      const score = learnt && run?.scores.labels[learnt.name];
      const isBetter = learnt && score && score.gold >= ENOUGH_ENTITIES && score.f1 > learnt.bundledF1;
      const models: ModelName[] = bundled.includes(type) ? ["bundled"] : [];
      if (learnt) models.splice(isBetter ? 0 : 1, 0, "project");
      const model = choice === "none" ? undefined : (models.find((name) => name === choice) ?? models[0]);
      return { type, models, model };
    });
  }

  bundledBytes(): Promise<Uint8Array> {
    return nodeHost.bundledModel();
  }

  projectBytes(): Uint8Array<ArrayBuffer> {
    const row = this.project.first<{ bytes: ArrayBuffer }>("SELECT bytes FROM model");
    if (!row) throw new MixtagError("input", "The project has no model yet.", "Label some posts and train one.");
    return new Uint8Array(row.bytes);
  }

  store(bytes: Uint8Array): void {
    this.project.run("INSERT OR REPLACE INTO model VALUES (1, ?)", Buffer.from(bytes));
    this.taggers.project = undefined;
  }

  tagger(name: ModelName): Promise<Tagger> {
    this.taggers[name] ??= load(name === "project" ? this.projectBytes() : undefined);
    return this.taggers[name];
  }

  /** Fills in suggestions for the posts that nobody has labelled, and records them apart from people's labels. */
  async suggest(views: PostView[]): Promise<PostView[]> {
    const { project } = this;
    const unlabelled = views.filter(({ gold }) => !gold);
    if (unlabelled.length === 0) return views;
    const texts = unlabelled.map(({ text }) => text);
    const [own, bundled] = await Promise.all([this.find("project", texts), this.find("bundled", texts)]);
    project.transaction(() => {
      for (const [at, view] of unlabelled.entries()) {
        const likely = own[at].filter(({ score = 1 }) => score >= LIKELY);
        view.suggestions = fillIn(fillIn(likely, bundled[at]), own[at]).map(({ text: _, ...span }) => span);
        project.run("INSERT OR REPLACE INTO suggestions VALUES (?, ?)", view.id, JSON.stringify(view.suggestions));
      }
    });
    return views;
  }

  /** What a model finds of the types that it is the source of. */
  private async find(name: ModelName, texts: string[]): Promise<Entity[][]> {
    const { project } = this;
    const types = this.sources.filter(({ model }) => model === name).map(({ type }) => type);
    if (types.length === 0) return texts.map(() => []);
    const { typeNames } = project;
    const rename = project.renamerSince(project.get("run")?.typesVersion ?? 0);
    return (await (await this.tagger(name)).tagAll(texts))
      .map((found) => (name === "bundled" ? inTypes(found, typeNames) : renamed(found, rename)))
      .map((found) => found.filter(({ label }) => types.includes(label)));
  }
}

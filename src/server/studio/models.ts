import { MixtagError } from "../../core/errors.ts";
import { nodeHost } from "../../node/host/host.ts";
import { load } from "../../node/host/models.ts";
import type { Tagger } from "../../tagger/tagger.ts";
import type { Project } from "./project.ts";
import type { ModelName, PostView } from "./protocol.ts";
import { inTypes } from "./taxonomy.ts";

/** The bundled model and the project's own, each opened when first needed. */
export class Models {
  private readonly taggers: Partial<Record<ModelName, Promise<Tagger>>> = {};

  constructor(private readonly project: Project) {}

  /** The project's model takes over unless the bundled one scores better on the held-out posts. */
  get suggesting(): ModelName {
    const run = this.project.get("run");
    return run && run.scores.f1 >= run.bundledF1 ? "project" : "bundled";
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
    const found = await (await this.tagger(this.suggesting)).tagAll(unlabelled.map(({ text }) => text));
    const { typeNames } = project;
    project.transaction(() => {
      for (const [at, view] of unlabelled.entries()) {
        view.suggestions = inTypes(found[at], typeNames);
        project.run("INSERT OR REPLACE INTO suggestions VALUES (?, ?)", view.id, JSON.stringify(view.suggestions));
      }
    });
    return views;
  }
}

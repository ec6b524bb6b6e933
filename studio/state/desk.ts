import { verdictOf } from "../../src/server/studio/annotations.ts";
import type { PostView, Status } from "../../src/server/studio/protocol.ts";
import { renamed, renamer } from "../../src/server/studio/taxonomy.ts";
import { get } from "./api.ts";
import { Drafts } from "./drafts.ts";
import { Observable } from "./observable.ts";
import { Outbox } from "./outbox.ts";

const POLL_MS = 1500;

/** What this tab knows of the project. Every view reads posts through it, so that all of them agree. */
export class Desk extends Observable {
  /** Why the server did not give its status. */
  unreachable?: string;
  recoveries = 0;
  readonly outbox: Outbox;
  readonly drafts: Drafts;
  private readonly posts = new Map<number, PostView>();

  constructor(public status: Status) {
    super();
    this.drafts = new Drafts(status.id);
    this.outbox = new Outbox(status.id, (views) => {
      this.learn(views);
      this.refresh();
    });
    setInterval(() => document.hidden || this.refresh(), POLL_MS);
    addEventListener("beforeunload", (event) => {
      if (this.outbox.letters.length + this.drafts.sheets.length > 0 || this.drafts.types) event.preventDefault();
    });
  }

  readonly refresh = async (): Promise<void> => {
    this.outbox.collect();
    try {
      const status = await get<Status>("status");
      if (status.version >= this.status.version || this.unreachable) this.status = status;
      if (this.unreachable) {
        this.recoveries++;
        // The server may be back with a backup of the project.
        for (const [id, { version }] of this.posts) if (version > status.version) this.posts.delete(id);
      }
      this.unreachable = undefined;
    } catch (error) {
      this.unreachable = (error as Error).message;
    }
    this.changed();
  };

  /** Takes note of posts from the server, unless a later reply has overtaken them. */
  learn(views: readonly PostView[]): void {
    for (const view of views)
      if (view.version >= (this.posts.get(view.id)?.version ?? 0)) this.posts.set(view.id, view);
  }

  /** A post with the newest labels that are known, as it will be once the saves on their way have arrived. */
  latest(view: PostView): PostView {
    const letter = this.outbox.lastOn(view.id);
    const copy = this.posts.get(view.id);
    const known = letter?.annotations
      ? { annotations: letter.annotations, typesVersion: letter.save.typesVersion ?? 0, state: undefined }
      : copy && copy.version >= view.version
        ? copy
        : view;
    const rename = renamer(this.status.renamings, known.typesVersion);
    const annotations = known.annotations.map((save) => ({ ...save, entities: renamed(save.entities, rename) }));
    const [state, gold] = verdictOf(annotations);
    return { ...view, annotations, state: known.state ?? state, gold: JSON.parse(gold ?? "null") };
  }
}

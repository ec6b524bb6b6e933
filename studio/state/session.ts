import { ownAnnotation } from "../../src/server/studio/annotations.ts";
import type { PostView, QueueOrder, Save, ScoredSpan } from "../../src/server/studio/protocol.ts";
import { post } from "./api.ts";
import { Observable } from "./observable.ts";
import type { Outbox } from "./outbox.ts";

/** Posts fetched before they are needed, so that moving on never waits for the server. */
const AHEAD = 10;
const REMEMBERED = 1000;

/** One person's walk through the queue. */
export class Session extends Observable {
  /** Why the last fetch failed. */
  error?: string;
  /** True once the queue has nothing more to give. */
  exhausted = false;
  /** Changes whenever the editor should start afresh. */
  visit = 0;
  /** The posts behind, the current one at `index`, and those ahead. */
  private posts: PostView[] = [];
  private index = 0;
  /** The furthest post that has been shown. */
  private furthest = 0;
  private readonly undoable: { before: PostView; entities?: ScoredSpan[] }[] = [];
  /** The revision of the model that made the suggestions ahead. */
  private model?: number;
  private fetching: Promise<void> = Promise.resolve();

  constructor(
    private readonly outbox: Outbox,
    readonly person: string,
    readonly order: QueueOrder,
    /** Edits that are not yet accepted, by post. */
    readonly drafts: Map<number, ScoredSpan[]>,
  ) {
    super();
  }

  get current(): PostView | undefined {
    return this.posts[this.index];
  }

  get canGoBack(): boolean {
    return this.index > 0;
  }

  get canUndo(): boolean {
    return this.undoable.length > 0;
  }

  /** What the editor starts from. A second opinion starts from nothing, so that agreement means something. */
  startingPoint({ id, annotations, gold, suggestions }: PostView): ScoredSpan[] {
    const own = ownAnnotation(annotations, this.person);
    if (own?.kind === "label") return this.drafts.get(id) ?? own.entities;
    return this.drafts.get(id) ?? (this.order === "second" ? [] : (gold ?? suggestions));
  }

  accept(entities: ScoredSpan[]): void {
    this.finish("label", entities);
  }

  /** Skipping a post that one has already labelled moves on and keeps the labels. */
  skip(): void {
    if (ownAnnotation(this.current?.annotations ?? [], this.person)?.kind === "label") this.moveTo(this.index + 1);
    else this.finish("skip");
  }

  back(): void {
    if (this.canGoBack) this.moveTo(this.index - 1);
  }

  /** Takes back the last accept or skip, and shows that post as it was just before. */
  undo(): void {
    const last = this.undoable.pop();
    if (!last) return;
    const { before, entities } = last;
    const earlier = ownAnnotation(before.annotations, this.person);
    const at = this.posts.findIndex(({ id }) => id === before.id);
    this.posts[at] = this.outbox.add(this.posts[at], this.person, earlier?.kind ?? "withdraw", earlier?.entities);
    if (entities) this.drafts.set(before.id, entities);
    this.moveTo(at);
  }

  /** Shows a post that was searched for, and then goes on from where the walk was. */
  open(view: PostView): void {
    const known = this.posts.findIndex(({ id }) => id === view.id);
    const unsent = this.outbox.letters.some(({ save }) => save.post === view.id);
    const [held] = known < 0 ? [] : this.posts.splice(known, 1);
    const at = known >= 0 && known < this.index ? this.index - 1 : this.index;
    this.posts.splice(at, 0, held && unsent ? held : view);
    this.furthest++;
    this.moveTo(at);
  }

  /** Call on coming back from another view. A post left untouched makes way for a newer model's choice. */
  resume(model?: number): void {
    const { current, index } = this;
    const untouched = current && !this.drafts.has(current.id) && !ownAnnotation(current.annotations, this.person);
    if (model === this.model || !untouched || index < this.furthest) return;
    this.posts.length = index;
    this.exhausted = false;
    this.moveTo(index);
  }

  /** Replaces the unseen posts by this model's choice. The post on show never changes under the person's hands. */
  follow(model?: number): void {
    this.model = model;
    this.fill(true);
  }

  /** Tops up the posts ahead, or with `afresh` replaces those not yet seen. */
  fill(afresh = false): void {
    this.fetching = this.fetching.then(async () => {
      if (!afresh && this.posts.length - this.index > AHEAD / 2) return;
      const kept = (): PostView[] => (afresh ? this.posts.slice(0, this.furthest + 1) : this.posts);
      const held = kept().slice(-REMEMBERED);
      const except = held.map(({ id }) => id);
      try {
        const fetched = await post<PostView[]>("queue", {
          person: this.person,
          order: this.order,
          count: AHEAD,
          except,
        });
        const known = new Set(kept().map(({ id }) => id));
        this.posts = [...kept(), ...fetched.filter(({ id }) => !known.has(id))];
        this.exhausted = fetched.length === 0;
        this.error = undefined;
      } catch (error) {
        this.error = (error as Error).message;
      }
      this.changed();
    });
  }

  private finish(kind: Save["kind"], entities?: ScoredSpan[]): void {
    const before = this.current;
    if (!before) return;
    this.posts[this.index] = this.outbox.add(before, this.person, kind, entities);
    this.undoable.push({ before, entities });
    this.drafts.delete(before.id);
    this.moveTo(this.index + 1);
  }

  private moveTo(index: number): void {
    this.index = index;
    this.furthest = Math.max(this.furthest, index);
    this.visit++;
    this.fill();
    this.changed();
  }
}

import { overrides, ownAnnotation, samePerson, spansKey } from "../../src/server/studio/annotations.ts";
import type { PostView, QueueOrder, SaveKind, ScoredSpan } from "../../src/server/studio/protocol.ts";
import { number } from "../format.ts";
import { get, post } from "./api.ts";
import type { Desk } from "./desk.ts";
import { Observable } from "./observable.ts";
import { type Job, kindOfSave, marksOn, retyped, rivalsOn, type Sheet, savedIn } from "./sheet.ts";
import { AHEAD, Walk } from "./walk.ts";

/** Something that Undo can take back: the sheet as it was, what was done to it, and the save that this made. */
interface Step {
  sheet: Sheet;
  deed: string;
  save?: string;
}

const DEEDS = { label: "accepting", ruling: "your ruling on", skip: "skipping", delete: "deleting" };

const idsOf = ({ annotations }: PostView): string => annotations.map(({ id }) => id).join();

/** One person's work through a queue: of posts to label, of disputes, or of labels to check. */
export class Session extends Observable {
  /** The post on show. It never changes under the person's hands. */
  sheet?: Sheet;
  /** What has just been undone or left unsaved. */
  note = "";
  /** Why the last fetch failed. */
  error?: string;
  /** True once the queue has nothing more to give. */
  exhausted = false;
  /** Changes whenever the editor should start afresh. */
  visit = 0;
  /** Whether the person has acted since the view was opened. */
  engaged = false;
  private readonly walk: Walk;
  private readonly steps: Step[] = [];
  /** The person came to this post by Back or a search, so Undo keeps to it. */
  private confined = false;
  /** What chose and marked the posts ahead. */
  private models?: string;
  private fetching: Promise<void> = Promise.resolve();

  constructor(
    private readonly desk: Desk,
    readonly job: Job,
    readonly person: string,
    readonly order: QueueOrder,
  ) {
    super();
    const unfinished = desk.drafts.sheets.findLast((sheet) => sheet.job === job);
    this.walk = new Walk(unfinished ? [unfinished.post] : [], (view) => this.wants(view));
  }

  get canGoBack(): boolean {
    return this.walk.canGoBack;
  }

  get canUndo(): boolean {
    return !!this.sheet?.edits.length || !!this.undoable;
  }

  /** Whether the post on show has been saved again since it was shown. */
  get isOutdated(): boolean {
    return !!this.sheet && idsOf(this.sheet.post) !== idsOf(this.desk.latest(this.sheet.post));
  }

  /** A post as it would be shown now. A ruling is not hidden from those who have had their say. */
  sheetFor(view: PostView): Sheet {
    const { job, desk, person } = this;
    const post = desk.latest(retyped({ job, post: view, blind: false, edits: [] }, desk.status).post);
    const hasSpoken = post.annotations.some((save) => samePerson(save.person, person) && save.kind !== "skip");
    return { job, post, blind: this.order === "second" && !(hasSpoken && post.annotations.some(overrides)), edits: [] };
  }

  edit(marks: ScoredSpan[]): void {
    if (this.sheet) this.hold({ ...this.sheet, edits: [...this.sheet.edits, marks] });
  }

  /** Saves the marks on show, or a rival reading. Labels that are saved already are not saved again. */
  accept(chosen?: ScoredSpan[]): void {
    const { sheet, person } = this;
    if (!sheet) return;
    const marks = chosen ?? marksOn(sheet, person);
    const saved = rivalsOn(sheet).length === 0 && savedIn(sheet, person);
    this.desk.drafts.put({ ...sheet, edits: [] });
    this.leave(sheet, saved && spansKey(saved) === spansKey(marks) ? undefined : kindOfSave(sheet, person), marks);
  }

  /** Only a post that is the person's to label is set aside. Any edits wait, unsaved. */
  skip(): void {
    const { sheet, person } = this;
    if (!sheet) return;
    const own = ownAnnotation(sheet.post.annotations, person)?.kind;
    const isWaiting = kindOfSave(sheet, person) === "label" && own !== "label" && own !== "skip";
    this.leave(sheet, isWaiting ? "skip" : undefined);
    if (sheet.edits.length > 0) this.note = `Your edits to post ${number(sheet.post.id)} are not saved.`;
  }

  delete(): void {
    const { sheet } = this;
    if (!sheet) return;
    this.desk.drafts.put({ ...sheet, edits: [] });
    this.leave(sheet, "delete");
    this.note = `Deleted post ${number(sheet.post.id)}. Undo brings it back.`;
  }

  /** Drops any edits, and shows the post as it now is. */
  revert(): void {
    const { sheet } = this;
    if (!sheet) return;
    if (sheet.edits.length > 0) this.steps.push({ sheet, deed: "discarding your edits to" });
    this.desk.drafts.put({ ...sheet, edits: [] });
    this.arrive(this.confined && sheet.edits.length === 0);
  }

  back(): void {
    if (!this.canGoBack) return;
    this.walk.step(-1);
    this.arrive(true);
    this.sync();
  }

  /** Shows a post that was searched for. */
  open(view: PostView): void {
    this.desk.learn([view]);
    this.walk.insert(view);
    this.arrive(true);
  }

  /** Shows a post whose edits were left unsaved. */
  reopen({ post: view }: Sheet): void {
    this.walk.insert(view);
    this.arrive(true);
  }

  /** Takes back the last edit, or else the last step. On a post that was accepted, its last edit goes with that. */
  undo(): void {
    const step = this.sheet?.edits.length ? undefined : this.undoable;
    const undone: string[] = [];
    if (step) {
      const { sheet, deed, save } = step;
      const isOnShow = this.confined;
      this.steps.splice(this.steps.indexOf(step), 1);
      if (save) this.desk.outbox.undo(sheet.post, this.person, save);
      this.desk.drafts.put(sheet);
      this.walk.insert(sheet.post);
      this.arrive(isOnShow);
      undone.push(`${deed} post ${number(sheet.post.id)}`);
    }
    if (this.sheet?.edits.length && (!step || this.confined)) undone.push(this.undoEdit(this.sheet));
    const nothing = `There is nothing to undo${this.confined ? " on this post" : ""}.`;
    this.note = undone.length > 0 ? `Undid ${undone.join(", and ")}.` : nothing;
    this.changed();
  }

  /** Call on opening the view. The post is shown as it now is or, if untouched, makes way for a fresh choice. */
  resume(): void {
    const { current, isAtFront } = this.walk;
    const untouched = current && isAtFront && !this.confined && !this.desk.drafts.find(this.job, current.id);
    if (untouched && (this.models !== this.modelsNow || !this.wants(current))) this.walk.drop();
    [this.engaged, this.exhausted, this.note] = [false, false, ""];
    this.show();
  }

  /** Call with each new status. Tops up the posts ahead, or replaces them if the models have changed. */
  follow(): void {
    if (this.sheet) this.sheet = retyped(this.sheet, this.desk.status);
    if (this.models !== this.modelsNow) this.fill(true);
    else if (!this.sheet || this.error) this.fill(false);
    this.models = this.modelsNow;
    this.changed();
  }

  /** Learns what others have done to the posts at hand. If that fails, a save on an old copy is still refused. */
  async sync(): Promise<void> {
    const ids = this.walk.nearby;
    if (ids.length > 0) this.desk.learn(await post<PostView[]>("views", { ids }).catch(() => []));
    this.changed();
  }

  private get modelsNow(): string {
    const { run, reviewed, sources } = this.desk.status;
    return JSON.stringify({ label: [run?.revision, sources], agree: [], learn: [reviewed] }[this.job]);
  }

  private get undoable(): Step | undefined {
    return this.steps.findLast(({ sheet, save }) => !this.confined || (save && sheet.post.id === this.sheet?.post.id));
  }

  private wants(view: PostView): boolean {
    const sheet = this.sheetFor(view);
    const { id, state, annotations } = sheet.post;
    if (this.desk.outbox.letters.some(({ save, refusal }) => refusal && save.post === id)) return false;
    if (this.job !== "label") return rivalsOn(sheet).length > 0;
    const own = ownAnnotation(annotations, this.person)?.kind;
    return this.order === "second"
      ? sheet.blind && state === "labelled" && (!own || own === "withdraw")
      : state === "open";
  }

  /** Gives the edit in words. */
  private undoEdit(sheet: Sheet): string {
    const earlier = { ...sheet, edits: sheet.edits.slice(0, -1) };
    const [before, after] = [marksOn(earlier, this.person), marksOn(sheet, this.person)];
    const onlyIn = (some: ScoredSpan[], others: ScoredSpan[]): ScoredSpan | undefined =>
      some.find((span) => !others.some((other) => JSON.stringify(other) === JSON.stringify(span)));
    const [added, removed] = [onlyIn(after, before), onlyIn(before, after)];
    const quote = ({ start, end }: ScoredSpan): string => `“\u2068${sheet.post.text.slice(start, end)}\u2069”`;
    this.hold(earlier);
    return added ? `marking ${quote(added)} as ${added.label}` : removed ? `unmarking ${quote(removed)}` : "an edit";
  }

  private hold(sheet: Sheet): void {
    [this.sheet, this.note, this.engaged] = [sheet, "", true];
    this.desk.drafts.put(sheet);
    this.changed();
  }

  private leave(sheet: Sheet, kind: SaveKind | undefined, marks?: ScoredSpan[]): void {
    const save = kind && this.desk.outbox.add(sheet.post, this.person, kind, marks);
    this.steps.push({ sheet, save, deed: DEEDS[kind as keyof typeof DEEDS] ?? "moving on from" });
    this.walk.step(1);
    this.exhausted = false;
    this.arrive(false);
  }

  private arrive(confined: boolean): void {
    [this.confined, this.engaged, this.note] = [confined, true, ""];
    this.show();
  }

  private show(): void {
    const { current } = this.walk;
    const draft = current && this.desk.drafts.find(this.job, current.id);
    this.sheet = draft ? retyped(draft, this.desk.status) : current && this.sheetFor(current);
    this.visit++;
    if (this.models === this.modelsNow) this.fill(false);
    this.changed();
  }

  private async fetch(held: number[]): Promise<PostView[]> {
    const { person, order, desk } = this;
    const except = [...held, ...desk.outbox.letters.map(({ save }) => save.post)];
    const views =
      this.job === "learn"
        ? (await get<{ suspects: PostView[] }>("review")).suspects.filter(({ id }) => !except.includes(id))
        : await post<PostView[]>("queue", { person, order, count: AHEAD, except });
    desk.learn(views);
    return views.filter((view) => this.wants(view));
  }

  private fill(afresh: boolean): void {
    const { walk } = this;
    this.fetching = this.fetching.then(async () => {
      if (!afresh && !walk.isRunningLow) return;
      try {
        walk.add(await this.fetch(walk.held(afresh)), afresh);
        const passedOver = walk.current ? [] : await this.fetch([]);
        if (!walk.current && passedOver.length > 0) walk.restart(passedOver);
        this.exhausted = !walk.current;
        this.error = undefined;
      } catch (error) {
        this.error = (error as Error).message;
      }
      if (!this.sheet && walk.current) this.show();
      this.changed();
    });
  }
}

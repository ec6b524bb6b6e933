import type { PostView } from "../../src/server/studio/protocol.ts";

/** Posts fetched before they are needed, so that moving on never waits for the server. */
export const AHEAD = 10;
const REMEMBERED = 10_000;
/** Posts behind the current one that are kept up to date. */
const WATCHED = 50;

/** A place in a queue: the posts that have been shown, in order, and those waiting to be. */
export class Walk {
  private shown: PostView[];
  private waiting: PostView[] = [];
  /** The current post's place among those shown; their number if there is none. */
  private index = 0;

  constructor(
    first: PostView[],
    /** Whether a waiting post still belongs in the queue. */
    private readonly wants: (post: PostView) => boolean,
  ) {
    this.shown = first;
  }

  get current(): PostView | undefined {
    return this.shown[this.index];
  }

  get canGoBack(): boolean {
    return this.index > 0;
  }

  /** Whether the current post is the last that was shown. */
  get isAtFront(): boolean {
    return this.index >= this.shown.length - 1;
  }

  get isRunningLow(): boolean {
    return this.waiting.length < AHEAD / 2;
  }

  /** The posts that a step or two could bring up. */
  get nearby(): number[] {
    return [...this.shown.slice(Math.max(0, this.index - WATCHED), this.index + WATCHED), ...this.waiting].map(
      ({ id }) => id,
    );
  }

  /** The posts not to fetch again. `afresh` leaves out those waiting, which are about to be replaced. */
  held(afresh: boolean): number[] {
    return [...this.shown.slice(-REMEMBERED), ...(afresh ? [] : this.waiting)].map(({ id }) => id);
  }

  add(posts: PostView[], afresh: boolean): void {
    const held = new Set(this.held(afresh));
    this.waiting = [...(afresh ? [] : this.waiting), ...posts.filter(({ id }) => !held.has(id))];
    this.draw();
  }

  /** Starts again from `posts`, as when those that were passed over come round again. */
  restart(posts: PostView[]): void {
    [this.shown, this.index] = [[], 0];
    this.add(posts, true);
  }

  step(by: 1 | -1): void {
    this.index += by;
    this.draw();
  }

  /** Makes a post the current one. The walk then goes on from where it was. */
  insert(post: PostView): void {
    const at = this.shown.findIndex(({ id }) => id === post.id);
    if (at >= 0) this.shown.splice(at, 1);
    if (at >= 0 && at < this.index) this.index--;
    this.shown.splice(this.index, 0, post);
    this.waiting = this.waiting.filter(({ id }) => id !== post.id);
  }

  /** Gives up the current post and those waiting, for a fresh fetch to replace. */
  drop(): void {
    this.shown.length = this.index;
    this.waiting = [];
  }

  private draw(): void {
    if (this.current) return;
    this.waiting = this.waiting.filter(this.wants);
    this.shown.push(...this.waiting.splice(0, 1));
  }
}

import { availableParallelism } from "node:os";
import type { ScoredEntity } from "../../core/document.ts";
import type { Control } from "../../core/options.ts";
import type { TagOptions } from "../../tagger/options.ts";
import type { Post, Tagger } from "../../tagger/tagger.ts";
import { JOB_THREAD, packageFile } from "../io/package-files.ts";
import { openRunner } from "../parallel/open.ts";
import type { RunnerOptions } from "../parallel/options.ts";
import type { Runner } from "../parallel/runner.ts";

/** Where batches of posts get tagged. */
export interface ParallelTagger {
  /** How many batches to keep in flight. */
  readonly window: number;
  /** Such as "on 2 threads". */
  readonly detail: string;
  tag(posts: Post[]): Promise<ScoredEntity[][]>;
  close(): Promise<void>;
}

/** Up to here, this thread finishes sooner than another could start and open the model. */
const SMALL_INPUT = 4096;
/** Batches that a helper thread holds. */
const DEPTH = 3;

/** Only what a model reads: a post's other fields need not travel. */
function modelInput(post: Post): Post {
  if (typeof post?.valueOf() !== "object") return post;
  const { text, tokens, columns, attributes, entities } = post as Exclude<Post, string>;
  return tokens || columns || attributes || entities ? { text, tokens, columns, attributes, entities } : text;
}

async function tagOn(runner: Runner, model: string, posts: Post[], options: TagOptions): Promise<ScoredEntity[][]> {
  const found = await runner.run("tag", { model, posts: posts.map(modelInput), options });
  return found.map((entities) => JSON.parse(entities));
}

/** This thread, joined by helpers once the input proves large. It tags any batch that they have no room for. */
class ThreadedTagger implements ParallelTagger {
  private seen = 0;
  private held = 0;
  private starting?: Promise<void>;
  private runner?: Runner;
  /** The shared model's name, once a helper has opened it. */
  private model?: string;
  private closed = false;
  /** Batches that are not yet started, oldest first. Each is started on a helper, or else here. */
  private readonly waiting: ((onHelper: boolean) => void)[] = [];

  constructor(
    private readonly tagger: Tagger,
    private readonly options: TagOptions,
    private readonly helpers: number,
    private readonly control: Control,
  ) {}

  get window(): number {
    return this.model ? 2 * DEPTH * (this.helpers + 1) : 1;
  }

  get detail(): string {
    return this.model ? `on ${this.helpers + 1} threads` : "on 1 thread";
  }

  async tag(posts: Post[]): Promise<ScoredEntity[][]> {
    this.seen += posts.length;
    if (this.helpers > 0 && this.seen > SMALL_INPUT) {
      this.starting ??= this.start().catch((error) => {
        if (!this.closed) this.control.onWarning?.(`Going on with one thread: ${error.message}`);
      });
    }
    const isFirst = this.seen === posts.length;
    const onHelper = !isFirst && (await this.turn());
    if (!onHelper) return this.tagger.tagAll(posts, this.options, this.control.signal);
    return tagOn(this.runner as Runner, this.model as string, posts, this.options).finally(() => this.held--);
  }

  async close(): Promise<void> {
    this.closed = true;
    this.waiting.length = 0;
    await this.runner?.close();
  }

  /** Waits until a batch may start, and tells whether a helper is to take it. */
  private turn(): Promise<boolean> {
    return new Promise((start) => {
      if (this.waiting.push(start) === 1) setImmediate(() => this.deal());
    });
  }

  /**
   * Fills the helpers, and keeps one batch for this thread. The rest wait for the next turn of the event loop, which lets
   * in the helpers' answers and a request to stop: were this thread to tag several in a row, the helpers would run dry.
   */
  private deal(): void {
    const room = this.model ? DEPTH * this.helpers - this.held : 0;
    for (const start of this.waiting.splice(0, room)) {
      this.held++;
      start(true);
    }
    this.waiting.shift()?.(false);
    if (this.waiting.length > 0) setImmediate(() => this.deal());
  }

  private async start(): Promise<void> {
    packageFile(JOB_THREAD);
    const { ThreadRunner } = await import("../parallel/threads.ts");
    if (this.closed) return;
    const runner = new ThreadRunner(this.helpers, DEPTH);
    this.runner = runner;
    const model = runner.shareModel(this.tagger.data);
    await tagOn(runner, model, [], this.options);
    this.model = model;
  }
}

export async function openParallelTagger(
  tagger: Tagger,
  options: TagOptions,
  where: RunnerOptions,
  control: Control,
): Promise<ParallelTagger> {
  if (!where.queue) {
    const threads = tagger.isBatched ? 1 : (where.threads ?? availableParallelism());
    return new ThreadedTagger(tagger, options, threads - 1, control);
  }
  const bytes = await tagger.toBytes();
  const runner = await openRunner(where, control);
  const model = await runner.share(bytes);
  return {
    get window() {
      return runner.window;
    },
    detail: "on the queue's workers",
    tag: (posts) => tagOn(runner, model, posts, options),
    close: () => runner.close(),
  };
}

import type { AnswerInput } from "../node/parallel/jobs/answer.ts";

/** Small requests are merged into jobs of up to this many posts. */
const MERGED_POSTS = 256;

interface Waiting extends AnswerInput {
  /** Requests with the same key can share a job. */
  key: string;
  resolve(results: string[]): void;
  reject(error: unknown): void;
}

/**
 * Feeds requests to the tagging threads in order of arrival. Requests that arrive together, or while every thread is
 * busy, travel as one job: crossing to a thread costs more than tagging a post does.
 */
export class Dispatcher {
  /** Posts waiting or being tagged. */
  posts = 0;
  private readonly waiting: Waiting[] = [];
  private scheduled = false;

  constructor(
    private readonly run: (input: AnswerInput) => Promise<string[]>,
    private freeSlots: number,
  ) {}

  /** Each post's result, as JSON. */
  tag(model: string, texts: string[], options: AnswerInput["options"]): Promise<string[]> {
    this.posts += texts.length;
    return new Promise((resolve, reject) => {
      this.waiting.push({ model, options, texts, key: model + JSON.stringify(options), resolve, reject });
      if (this.scheduled || this.freeSlots === 0) return;
      this.scheduled = true;
      setImmediate(() => {
        this.scheduled = false;
        this.dispatch();
      });
    });
  }

  private dispatch(): void {
    while (this.freeSlots > 0 && this.waiting.length > 0) {
      const [first] = this.waiting;
      let count = 1;
      for (let posts = first.texts.length; this.waiting[count]?.key === first.key; count++) {
        posts += this.waiting[count].texts.length;
        if (posts > MERGED_POSTS) break;
      }
      const requests = this.waiting.splice(0, count);
      this.freeSlots--;
      void this.answer(requests).then(() => {
        this.freeSlots++;
        for (const { texts } of requests) this.posts -= texts.length;
        this.dispatch();
      });
    }
  }

  private async answer(requests: Waiting[]): Promise<void> {
    const [{ model, options, reject }] = requests;
    try {
      const found = await this.run({ model, options, texts: requests.flatMap(({ texts }) => texts) });
      for (const { texts, resolve } of requests) resolve(found.splice(0, texts.length));
    } catch (error) {
      if (requests.length === 1) return reject(error);
      // One caller's post must not fail another's request.
      for (const request of requests) await this.answer([request]);
    }
  }
}

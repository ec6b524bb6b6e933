import { baseOf } from "../../src/server/studio/annotations.ts";
import type { PostView, Save, ScoredSpan } from "../../src/server/studio/protocol.ts";
import { ApiError, get, post } from "./api.ts";
import { Observable } from "./observable.ts";

export interface Letter {
  save: Save;
  text: string;
  /** Orders the letters that an earlier page left behind. */
  time: number;
  /** Why the server turned it down. It then waits for the person to decide. */
  refusal?: string;
}

const RETRY_MS = 1500;

/** `randomUUID` is missing from pages served over plain HTTP to another machine. */
const newId = (): string => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** Saves on their way to the server, in order. Each stays in the browser's storage until it is acknowledged. */
export class Outbox extends Observable {
  letters: Letter[];
  /** Why the last attempt failed, while it is being retried. */
  failure?: string;
  /** Counts acknowledged saves. */
  delivered = 0;
  /** Counts refusals that were dealt with. After one, the page's copies of posts may be wrong. */
  resolved = 0;
  private readonly prefix: string;
  private sending = false;

  constructor(project: string) {
    super();
    this.prefix = `mixtag.outbox.${project}.`;
    this.letters = Object.entries(localStorage)
      .filter(([key]) => key.startsWith(this.prefix))
      .map(([, json]): Letter => JSON.parse(json))
      .sort((a, b) => a.time - b.time);
    addEventListener("beforeunload", (event) => {
      if (this.letters.length > 0) event.preventDefault();
    });
    this.send();
  }

  /** Gives the post as it will be once the save has arrived. */
  add(view: PostView, person: string, kind: Save["kind"], spans: readonly ScoredSpan[] = []): PostView {
    const entities = spans.map(({ start, end, label }) => ({ start, end, label }));
    const save = { id: newId(), post: view.id, person, kind, base: baseOf(view.annotations, person, kind), entities };
    const letter = { save, text: view.text, time: Math.max(Date.now(), (this.letters.at(-1)?.time ?? 0) + 1) };
    this.letters.push(letter);
    this.send();
    this.changed();
    localStorage.setItem(this.prefix + save.id, JSON.stringify(letter));
    return { ...view, annotations: [...view.annotations, save] };
  }

  /** Sends a refused save again, on top of whatever is now there. */
  async insist(letter: Letter): Promise<void> {
    const { post: id, person, kind } = letter.save;
    letter.save.base = baseOf((await get<PostView>(`posts/${id}`)).annotations, person, kind);
    letter.refusal = undefined;
    await this.send();
    this.resolved++;
    this.changed();
  }

  discard(letter: Letter): void {
    this.remove(letter);
    this.resolved++;
    this.changed();
  }

  private remove(letter: Letter): void {
    this.letters = this.letters.filter((other) => other !== letter);
    localStorage.removeItem(this.prefix + letter.save.id);
  }

  private async send(): Promise<void> {
    if (this.sending) return;
    this.sending = true;
    for (let letter = this.next; letter; letter = this.next) {
      this.failure = await this.attempt(letter);
      this.changed();
      if (this.failure) await new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
    this.sending = false;
  }

  private get next(): Letter | undefined {
    return this.letters.find(({ refusal }) => !refusal);
  }

  /** Gives the reason if it is worth trying again. */
  private async attempt(letter: Letter): Promise<string | undefined> {
    try {
      await post("saves", letter.save);
      this.remove(letter);
      this.delivered++;
    } catch (error) {
      if (!(error instanceof ApiError && [400, 409, 413].includes(error.status))) return (error as Error).message;
      letter.refusal = error.message;
    }
  }
}

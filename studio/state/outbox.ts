import { baseOf, withSave } from "../../src/server/studio/annotations.ts";
import type { Annotation, PostView, Save, SaveKind, ScoredSpan } from "../../src/server/studio/protocol.ts";
import { ApiError, post } from "./api.ts";
import { Observable } from "./observable.ts";

export interface Letter {
  save: Save;
  text: string;
  /** The post's annotations once it has arrived. */
  annotations?: Annotation[];
  /** Orders the letters that another page left behind. */
  time: number;
  /** Why the server turned it down. It then waits for the person to decide, and so do later letters on its post. */
  refusal?: string;
}

const RETRY_MS = 1500;

/** `randomUUID` is missing from pages served over plain HTTP to another machine. */
const newId = (): string => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** Saves on their way to the server, in order. Each stays in the browser's storage until it is acknowledged. */
export class Outbox extends Observable {
  letters: Letter[] = [];
  /** Why the last attempt failed, while it is being retried. */
  failure?: string;
  private readonly prefix: string;
  private sending = false;

  constructor(
    project: string,
    private readonly onDelivered: (views: PostView[]) => void,
  ) {
    super();
    this.prefix = `mixtag.outbox.${project}.`;
    this.collect();
  }

  /** Takes on the letters of other tabs, which may have been closed, and forgets refusals that one has dealt with. */
  collect(): void {
    const stored = Object.entries(localStorage)
      .filter(([key]) => key.startsWith(this.prefix))
      .map(([, json]): Letter => JSON.parse(json));
    const isIn = (letters: Letter[], { save }: Letter): boolean => letters.some((other) => other.save.id === save.id);
    const kept = this.letters.filter((letter) => !this.isHeld(letter) || isIn(stored, letter));
    this.letters = [...kept, ...stored.filter((letter) => !isIn(kept, letter))].sort((a, b) => a.time - b.time);
    this.send();
  }

  /** Saves on top of the post as it was `shown`, and gives the save's id. */
  add(shown: PostView, person: string, kind: SaveKind, spans: readonly ScoredSpan[] = []): string {
    const save = { id: newId(), person, kind, entities: spans.map(({ start, end, label }) => ({ start, end, label })) };
    this.enqueue(shown, { ...save, base: baseOf(shown.annotations, save) }, withSave(shown.annotations, save));
    return save.id;
  }

  /** Takes back the save `id`, which was made on `shown`. */
  undo(shown: PostView, person: string, id: string): void {
    this.enqueue(shown, { id: newId(), person, kind: "undo", entities: [], base: id }, shown.annotations);
  }

  /** The last letter on a post that is expected to arrive. */
  lastOn(id: number): Letter | undefined {
    return this.letters.findLast((letter) => letter.save.post === id && !this.isHeld(letter));
  }

  /** What the person last meant to say in the letters that a refusal holds up, leaving out what they took back. */
  intentOf({ save: { post: id } }: Letter): Letter | undefined {
    const held = this.letters.filter(({ save }) => save.post === id);
    const undone = held.flatMap(({ save }) => (save.kind === "undo" ? save.base : []));
    return held.findLast(({ save }) => save.kind !== "undo" && !undone.includes(save.id));
  }

  /** Sends a refused save again, on top of the newer work that the person was `shown`, and no newer. */
  insist(refused: Letter, shown: PostView): void {
    const intent = this.intentOf(refused);
    this.discard(refused);
    if (!intent) return;
    const save = intent.save as Save & Annotation;
    const annotations = withSave(shown.annotations, save);
    this.enqueue(shown, { ...save, base: baseOf(shown.annotations, save) }, annotations);
  }

  discard({ save: { post: id } }: Letter): void {
    for (const letter of this.letters.filter(({ save }) => save.post === id)) this.remove(letter);
    this.changed();
  }

  private enqueue(shown: PostView, save: Omit<Save, "post">, annotations: Annotation[]): void {
    const { id, text, typesVersion } = shown;
    const time = Math.max(Date.now(), (this.letters.at(-1)?.time ?? 0) + 1);
    const letter = { save: { post: id, typesVersion, ...save }, text, annotations, time };
    this.letters.push(letter);
    this.send();
    this.changed();
    localStorage.setItem(this.prefix + save.id, JSON.stringify(letter));
  }

  private remove({ save: { id } }: Letter): void {
    this.letters = this.letters.filter(({ save }) => save.id !== id);
    localStorage.removeItem(this.prefix + id);
  }

  private isHeld({ save: { post: id } }: Letter): boolean {
    return this.letters.some(({ save, refusal }) => refusal && save.post === id);
  }

  private get next(): Letter | undefined {
    return this.letters.find((letter) => !this.isHeld(letter));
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

  /** Gives the reason if it is worth trying again. */
  private async attempt(letter: Letter): Promise<string | undefined> {
    try {
      const views = await post<PostView[]>("saves", letter.save);
      this.remove(letter);
      this.onDelivered(views);
    } catch (error) {
      if (!(error instanceof ApiError && [400, 409, 413].includes(error.status))) return (error as Error).message;
      letter.refusal = error.message;
    }
  }
}

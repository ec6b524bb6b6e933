import { randomUUID } from "node:crypto";
import { type Document, entityAt } from "../../core/document.ts";
import { MixtagError } from "../../core/errors.ts";
import type { LabelledSpan } from "../../evaluate/score.ts";
import { samePerson } from "./annotations.ts";
import { Database } from "./database.ts";
import type { ChangeKind, Counts, EntityType, Renaming, Review, Run } from "./protocol.ts";
import { presetTypes, renamer } from "./taxonomy.ts";

interface Settings {
  id: string;
  types: EntityType[];
  typesVersion: number;
  renamings: Renaming[];
  people: string[];
  version: number;
  revision: number;
  run: Run | undefined;
  review: Review | undefined;
}

const DEFAULTS: Settings = {
  id: "",
  types: presetTypes("Bundled model"),
  typesVersion: 0,
  renamings: [],
  people: [],
  version: 0,
  revision: 0,
  run: undefined,
  review: undefined,
};

/** What the history keeps of a change besides its saves. Types have the names that they had at `typesVersion`. */
export interface Detail {
  typesVersion: number;
  summary?: string;
  /** The types that its labels were made for. Absent means all. */
  labelled?: string[];
  /** The label set before it, and the names in it afterwards, if it changed the set. */
  types?: { before: EntityType[]; after: string[] };
}

/** A change made on an old view of the project. */
export class StaleError extends MixtagError {
  constructor(cause: string, remedy = "Look at the newer work before changing it.") {
    super("input", cause, remedy);
  }
}

export interface PostRow {
  document: string;
  gold: string | null;
}

/** A stored post, with its agreed labels if it has any. */
export function documentOf({ document, gold }: PostRow): Document {
  const post: Document = JSON.parse(document);
  const spans: LabelledSpan[] | null = JSON.parse(gold ?? "null");
  return spans ? { ...post, entities: spans.map((span) => entityAt(post.text, span, span.label)) } : post;
}

/** A project's settings and history. Posts, labels and types are read and written by the files beside this one. */
export class Project extends Database {
  private turn: Promise<unknown> = Promise.resolve();

  constructor(path: string) {
    super(path);
    if (!this.get("id")) this.set("id", randomUUID());
  }

  get<Name extends keyof Settings>(name: Name): Settings[Name] {
    const row = this.first<{ json: string }>("SELECT json FROM settings WHERE name = ?", name);
    return row ? JSON.parse(row.json) : DEFAULTS[name];
  }

  set<Name extends keyof Settings>(name: Name, value: Settings[Name]): void {
    this.run("INSERT OR REPLACE INTO settings VALUES (?, ?)", name, JSON.stringify(value));
  }

  get typeNames(): string[] {
    return this.get("types").map(({ name }) => name);
  }

  get counts(): Counts {
    const rows = this.all<{ state: string; posts: number }>("SELECT state, posts FROM tallies");
    return Object.fromEntries(rows.map(({ state, posts }) => [state, posts])) as Counts;
  }

  advance(counter: "version" | "revision" | "typesVersion"): void {
    this.set(counter, this.get(counter) + 1);
  }

  renamerSince(typesVersion: number): (name: string) => string {
    return renamer(this.get("renamings"), typesVersion);
  }

  /** A person's name as the project first saw it. */
  spellingOf(person: string): string {
    return this.get("people").find((known) => samePerson(known, person)) ?? person;
  }

  /** Adds a person to the project if they are new, and gives the spelling of their name. */
  admit(person: string): string {
    const people = this.get("people");
    const spelling = this.spellingOf(person);
    if (!people.includes(spelling)) this.set("people", [...people, spelling]);
    return spelling;
  }

  /** Adds to the history, inside the caller's transaction, and gives the change's id. */
  log(kind: ChangeKind, person: string | undefined, detail: Partial<Detail>): number {
    this.advance("version");
    const json = JSON.stringify({ typesVersion: this.get("typesVersion"), ...detail });
    const sql = "INSERT INTO changes (kind, person, detail) VALUES (?, ?, ?)";
    return this.run(sql, kind, this.spellingOf(person ?? ""), json);
  }

  /** Runs work that spans several transactions, or must not fall between another's, once all such work has ended. */
  inTurn<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    const result = this.turn.then(work);
    this.turn = result.catch(() => {});
    return result;
  }
}

import { randomUUID } from "node:crypto";
import { type Document, entityAt } from "../../core/document.ts";
import { MixtagError } from "../../core/errors.ts";
import type { LabelledSpan } from "../../evaluate/score.ts";
import { spansKey } from "./annotations.ts";
import { Database } from "./database.ts";
import type { EntityType, PostState, Review, Run } from "./protocol.ts";
import { presetTypes } from "./taxonomy.ts";

interface Settings {
  id: string;
  types: EntityType[];
  typesVersion: number;
  revision: number;
  run: Run | undefined;
  review: Review | undefined;
}

const DEFAULTS: Settings = {
  id: "",
  types: presetTypes("Bundled model"),
  typesVersion: 0,
  revision: 0,
  run: undefined,
  review: undefined,
};

/** A change made on an old view of the project. */
export class StaleError extends MixtagError {
  constructor(cause: string) {
    super("input", cause, "Look at the newer work before changing it.");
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

/** A project's settings and label set. Posts and labels are read and written by the files beside this one. */
export class Project extends Database {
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

  get counts(): Record<PostState, number> {
    const rows = this.all<{ state: PostState; posts: number }>("SELECT state, posts FROM tallies");
    return Object.fromEntries(rows.map(({ state, posts }) => [state, posts])) as Record<PostState, number>;
  }

  /** Notes that the training data changed. */
  revise(): void {
    this.set("revision", this.get("revision") + 1);
  }

  /** Replaces the label set. A renamed type is renamed in every label, and a type in use cannot be removed. */
  setTypes(types: readonly EntityType[], base = this.get("typesVersion")): void {
    for (const field of ["name", "key", "was"] as const) {
      const values = types.map((type) => type[field]);
      const repeated = values.find((value, at) => value && values.indexOf(value) < at);
      if (repeated) throw new MixtagError("input", `Two types have "${repeated}".`, "Give each its own name and key.");
    }
    this.transaction(() => {
      if (base !== this.get("typesVersion")) throw new StaleError("The label set was changed elsewhere.");
      const renames = new Map(types.flatMap(({ was, name }) => (was && was !== name ? [[was, name]] : [])));
      for (const name of this.typeNames) {
        if (!renames.has(name) && !types.some((type) => (type.was ?? type.name) === name)) this.checkUnused(name);
      }
      if (renames.size > 0) this.rename(renames);
      this.set(
        "types",
        types.map(({ name, key }) => ({ name, key })),
      );
      this.set("typesVersion", base + 1);
    });
  }

  private checkUnused(name: string): void {
    const [{ posts }] = this.all<{ posts: number }>(
      "SELECT count(DISTINCT post) AS posts FROM saves WHERE current AND instr(entities, ?)",
      `"label":${JSON.stringify(name)}}`,
    );
    if (posts === 0) return;
    const cause = `The type ${name} is used in ${posts} ${posts === 1 ? "post" : "posts"}.`;
    throw new MixtagError("input", cause, "Keep it or rename it: removing it would lose those labels.");
  }

  private rename(renames: Map<string, string>): void {
    for (const [table, column] of [
      ["saves", "entities"],
      ["posts", "gold"],
    ]) {
      const sql = `SELECT rowid AS id, ${column} AS json FROM ${table} WHERE ${column} <> '[]'`;
      for (const { id, json } of this.all<{ id: number; json: string }>(sql)) {
        const spans: LabelledSpan[] = JSON.parse(json);
        const renamed = spansKey(spans.map((span) => ({ ...span, label: renames.get(span.label) ?? span.label })));
        if (renamed !== json) this.run(`UPDATE ${table} SET ${column} = ? WHERE rowid = ?`, renamed, id);
      }
    }
    this.revise();
  }
}

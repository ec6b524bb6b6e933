import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import Sqlite from "libsql";
import { MixtagError } from "../../core/errors.ts";

/** "MXTG", which tells a project from other SQLite files. */
const APPLICATION_ID = 0x4d585447;
const SCHEMA_VERSION = 1;
const LOCK_WAIT_MS = 5000;

// Posts are stored as JSON, whose escapes keep the NULs and lone surrogates that SQLite's text would lose.
const SCHEMA = `
  CREATE TABLE settings (name TEXT PRIMARY KEY, json TEXT NOT NULL);
  CREATE TABLE posts (
    id INTEGER PRIMARY KEY,
    state TEXT NOT NULL DEFAULT 'open',  -- state and gold follow from the post's saves
    gold TEXT,
    key TEXT NOT NULL UNIQUE,            -- a hash of its text and fields
    fingerprint INTEGER NOT NULL,        -- shared by copies; in its order, posts are shuffled
    held_out INTEGER NOT NULL,
    search TEXT NOT NULL,                -- the text, folded and in lower case
    document TEXT NOT NULL,
    fields TEXT                          -- the record's other fields, which only exports read
  );
  CREATE INDEX posts_by_state ON posts (state);
  CREATE INDEX posts_shuffled ON posts (state, held_out, fingerprint);
  CREATE INDEX posts_by_fingerprint ON posts (fingerprint);

  -- Everything that anyone ever said about a post. Rows are never deleted.
  CREATE TABLE saves (
    sequence INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    post INTEGER NOT NULL REFERENCES posts,
    person TEXT NOT NULL,
    kind TEXT NOT NULL,
    entities TEXT NOT NULL,
    time TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    current INTEGER NOT NULL DEFAULT 1   -- 0 once a later save has replaced it
  );
  CREATE INDEX saves_by_post ON saves (post);

  -- What models make of posts: the suggestions last shown, and how unsure the newest model is of a sample.
  CREATE TABLE suggestions (post INTEGER PRIMARY KEY REFERENCES posts, entities TEXT NOT NULL);
  CREATE TABLE doubts (post INTEGER PRIMARY KEY REFERENCES posts, doubt REAL NOT NULL);
  CREATE INDEX doubts_in_order ON doubts (doubt);
  CREATE TABLE model (id INTEGER PRIMARY KEY CHECK (id = 1), bytes BLOB NOT NULL);

  CREATE TABLE tallies (state TEXT PRIMARY KEY, posts INTEGER NOT NULL DEFAULT 0);
  INSERT INTO tallies (state) VALUES ('open'), ('labelled'), ('disputed'), ('skipped');
  CREATE TRIGGER tally_new AFTER INSERT ON posts BEGIN
    UPDATE tallies SET posts = posts + 1 WHERE state = new.state;
  END;
  CREATE TRIGGER tally_changed AFTER UPDATE OF state ON posts BEGIN
    UPDATE tallies SET posts = posts + (state = new.state) - (state = old.state);
  END;

  PRAGMA application_id = ${APPLICATION_ID};
  PRAGMA user_version = ${SCHEMA_VERSION};
`;

const NOT_A_PROJECT = ["This is not a studio project.", "Name a new file; posts are imported on the page."] as const;

const EXPLANATIONS: Record<string, readonly [cause: string, remedy: string]> = {
  NOTADB: NOT_A_PROJECT,
  CORRUPT: ["The project file is damaged.", "Restore a copy, or try `sqlite3 FILE .recover`."],
  FULL: ["The disk is full.", "Free some space; what was saved is whole."],
  BUSY: ["Another program has locked the project.", "Close it there."],
  READONLY: ["The project cannot be written.", "Check that the file and its folder are still there, and writable."],
  IOERR: ["The disk failed to read or write.", "Check the disk; what was saved is whole."],
};

type Value = string | number | null | Buffer;

/**
 * A project's SQLite file. When `transaction` returns, its writes are on the disk.
 *
 * libsql keeps a connection's own file open until its last prepared statement is garbage-collected. So queries run on
 * a connection to no file, with the project attached to it as `project`, and `close` detaches it. Queries need no
 * prefix; pragmas and `CREATE` do, or go through `changeSchema`.
 */
export class Database {
  private readonly sqlite = new Sqlite(":memory:", { timeout: LOCK_WAIT_MS });
  private readonly statements = new Map<string, Sqlite.Statement<[Value[]]>>();

  constructor(readonly path: string) {
    try {
      new Sqlite(resolve(path)).close();
    } catch {
      const remedy = existsSync(dirname(path)) ? "Name a file that you may write." : "Make its folder first.";
      throw new MixtagError("input", "The project cannot be opened.", remedy, { file: path });
    }
    this.run("ATTACH ? AS project", resolve(path));
    try {
      this.explaining(() => this.checkSchema());
    } catch (error) {
      this.close();
      throw error;
    }
  }

  all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.explaining(() => this.prepared(sql).all(values) as Row[]);
  }

  /** Reads to the end, because a statement left half read would keep its lock. */
  first<Row>(sql: string, ...values: Value[]): Row | undefined {
    return this.all<Row>(sql, ...values)[0];
  }

  /** Gives the id of the row that was inserted, if any. */
  run(sql: string, ...values: Value[]): number {
    return this.explaining(() => Number(this.prepared(sql).run(values).lastInsertRowid));
  }

  transaction<Result>(work: () => Result): Result {
    if (this.sqlite.inTransaction) return work();
    return this.explaining(() => {
      this.sqlite.exec("BEGIN IMMEDIATE");
      try {
        const result = work();
        this.sqlite.exec("COMMIT");
        return result;
      } finally {
        if (this.sqlite.inTransaction) this.sqlite.exec("ROLLBACK");
      }
    });
  }

  close(): void {
    if (!this.sqlite.open) return;
    this.sqlite.exec("DETACH project");
    this.statements.clear();
    this.sqlite.close();
  }

  private checkSchema(): void {
    // A rollback journal rather than a write-ahead log: between saves, the one file is the whole project.
    this.sqlite.exec("PRAGMA project.synchronous = EXTRA; PRAGMA project.cache_size = -65536");
    // A table made without the prefix would live in memory and be lost. With no room there, it fails instead.
    this.sqlite.exec("PRAGMA main.max_page_count = 1");
    const [{ application_id: id }] = this.all<{ application_id: number }>("PRAGMA project.application_id");
    const [{ user_version: version }] = this.all<{ user_version: number }>("PRAGMA project.user_version");
    const [{ tables }] = this.all<{ tables: number }>("SELECT count(*) AS tables FROM project.sqlite_schema");
    if (id === 0 && tables === 0) this.changeSchema(SCHEMA);
    else if (id !== APPLICATION_ID) throw new MixtagError("input", ...NOT_A_PROJECT, { file: this.path });
    if (version > SCHEMA_VERSION) {
      const cause = `The project has schema version ${version}, and this mixtag reads up to ${SCHEMA_VERSION}.`;
      throw new MixtagError("input", cause, "Upgrade mixtag.", { file: this.path });
    }
  }

  /** Runs a script in one transaction on the file itself. Preparing nothing, that connection closes at once. */
  private changeSchema(script: string): void {
    const file = new Sqlite(resolve(this.path), { timeout: LOCK_WAIT_MS });
    try {
      file.exec(`PRAGMA synchronous = EXTRA; BEGIN IMMEDIATE; ${script}; COMMIT`);
    } finally {
      file.close();
    }
  }

  private prepared(sql: string): Sqlite.Statement<[Value[]]> {
    const statement = this.statements.get(sql) ?? this.sqlite.prepare<[Value[]]>(sql);
    this.statements.set(sql, statement);
    return statement;
  }

  private explaining<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      const explanation = EXPLANATIONS[`${(error as { code?: string }).code}`.split("_")[1]];
      throw explanation ? new MixtagError("output", ...explanation, { file: this.path }) : error;
    }
  }
}

import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import Sqlite from "libsql";
import { MixtagError } from "../../core/errors.ts";
import { APPLICATION_ID, SCHEMA, SCHEMA_VERSION } from "./schema.ts";

const LOCK_WAIT_MS = 5000;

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

  /** Runs several statements that take no values. */
  script(sql: string): void {
    this.explaining(() => this.sqlite.exec(sql));
  }

  get schemaVersion(): number {
    return this.all<{ user_version: number }>("PRAGMA project.user_version")[0].user_version;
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
    const [{ tables }] = this.all<{ tables: number }>("SELECT count(*) AS tables FROM project.sqlite_schema");
    if (id === 0 && tables === 0) this.changeSchema(SCHEMA);
    else if (id !== APPLICATION_ID) throw new MixtagError("input", ...NOT_A_PROJECT, { file: this.path });
    const version = this.schemaVersion;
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

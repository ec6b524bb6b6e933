import { createHash } from "node:crypto";
import { existsSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import type Database from "libsql";
import { nativeCall } from "../io/native-calls.ts";
import { importUnbundled } from "../io/unbundled.ts";

type Words = readonly string[];

const keyOf = (words: Words): string =>
  createHash("sha256").update(JSON.stringify(words)).digest("base64").slice(0, 22);

/** One encoder's vectors by post, in SQLite, which survives a kill and lets several processes share the file. */
export class VectorCache {
  private database?: Database.Database;

  private constructor(
    private readonly file: string,
    private readonly Sqlite: typeof Database,
  ) {}

  static async at(file: string): Promise<VectorCache> {
    return new VectorCache(file, (await importUnbundled("libsql")).default);
  }

  /** Creates nothing, so tagging leaves no files behind. */
  async get(posts: readonly Words[]): Promise<(Int8Array | undefined)[]> {
    return existsSync(this.file) ? nativeCall(() => this.select(posts)) : posts.map(() => undefined);
  }

  put(posts: readonly Words[], vectors: readonly Int8Array[]): Promise<void> {
    return nativeCall(() => this.insert(posts, vectors));
  }

  private select(posts: readonly Words[]): (Int8Array | undefined)[] {
    const select = this.open().prepare("SELECT vectors FROM posts WHERE key = ?");
    return posts.map((words) => {
      const row = select.get(keyOf(words)) as { vectors: Buffer } | undefined;
      return row && new Int8Array(row.vectors.buffer, row.vectors.byteOffset, row.vectors.length);
    });
  }

  private insert(posts: readonly Words[], vectors: readonly Int8Array[]): void {
    const database = this.open();
    const insert = database.prepare("INSERT OR IGNORE INTO posts VALUES (?, ?)");
    database.transaction(() => {
      for (const [post, { buffer, byteOffset, length }] of vectors.entries()) {
        if (length > 0) insert.run(keyOf(posts[post]), Buffer.from(buffer, byteOffset, length));
      }
    })();
  }

  private open(): Database.Database {
    if (!this.database) {
      mkdirSync(dirname(this.file), { recursive: true });
      this.database = new this.Sqlite(this.file);
      this.database.exec(`PRAGMA busy_timeout = 60000; PRAGMA page_size = 16384; PRAGMA journal_mode = WAL;
        PRAGMA synchronous = NORMAL; CREATE TABLE IF NOT EXISTS posts (key TEXT PRIMARY KEY, vectors BLOB)`);
    }
    return this.database;
  }
}

import { randomUUID } from "node:crypto";
import { parse } from "node:path";
import type { Document } from "../../core/document.ts";
import type { WriteOptions } from "../../corpus/options.ts";
import { EntityCounter, nameKey } from "../../corpus/summary.ts";
import type { TaggedDocument, Tagger } from "../../tagger/tagger.ts";
import { Refusal } from "../errors.ts";
import { paced } from "./paced.ts";
import type { FileSummary, TaggedExport, TaggedText } from "./protocol.ts";
import { postsDownload } from "./transfer.ts";

const PAGE = 50;
/** Older files are forgotten while there are more than this many, or more posts than that. */
const [MOST_FILES, MOST_POSTS] = [8, 500_000];

interface TaggedFile {
  name: string;
  posts: TaggedDocument[];
  /** For each of the summary's entities, the posts that mention it. */
  behind: TaggedDocument[][];
}

const keyOf = (label: string, name: string): string => `${label} ${nameKey(name)}`;

/** The files that were last dropped into Try, tagged. They stay in memory, and never enter the project. */
export class TaggedFiles {
  private readonly files = new Map<string, TaggedFile>();

  async add(name: string, tagger: Tagger, batches: AsyncIterable<Document[]>): Promise<FileSummary> {
    const counter = new EntityCounter();
    const posts: TaggedDocument[] = [];
    const mentions = new Map<string, TaggedDocument[]>();
    for await (const batch of batches) {
      for (const [at, entities] of (await tagger.tagAll(batch)).entries()) {
        const post = tagger.withEntities(batch[at], entities);
        posts.push(post);
        counter.add(post);
        for (const key of new Set(entities.map(({ label, text }) => keyOf(label, text)))) {
          mentions.get(key)?.push(post) ?? mentions.set(key, [post]);
        }
      }
    }
    const entities = counter
      .summary(Number.POSITIVE_INFINITY)
      .flatMap(({ label, names }) => names.map(({ name, count }) => ({ label, name, count })))
      .sort((a, b) => b.count - a.count);
    const id = randomUUID();
    this.keep(id, { name, posts, behind: entities.map(({ label, name }) => mentions.get(keyOf(label, name)) ?? []) });
    return { id, labels: tagger.labels, posts: posts.length, entities };
  }

  /** A page of the posts that mention the summary's entity at `entity`. */
  postsBehind(id: string, entity: number, from: number): { total: number; posts: TaggedText[] } {
    const all = this.file(id).behind[entity] ?? [];
    return { total: all.length, posts: all.slice(from, from + PAGE).map(({ text, entities }) => ({ text, entities })) };
  }

  download(id: string, { what, to }: TaggedExport): Promise<Response> {
    const { name, posts } = this.file(id);
    const path = `${parse(name.replace(/\.gz$/, "")).name}-${what}.${to}`;
    const options: WriteOptions =
      what === "tagged" ? { to, sample: posts } : { to: "summary", extension: to, top: Number.MAX_SAFE_INTEGER };
    return postsDownload(paced(posts), path, { ...options, predicted: true });
  }

  private file(id: string): TaggedFile {
    const file = this.files.get(id);
    if (!file) throw new Refusal(404, "The studio no longer holds this file's posts. Choose the file again.");
    return file;
  }

  private keep(id: string, file: TaggedFile): void {
    let total = [...this.files.values(), file].reduce((sum, { posts }) => sum + posts.length, 0);
    for (const [oldest, { posts }] of this.files) {
      if (this.files.size < MOST_FILES && total <= MOST_POSTS) break;
      this.files.delete(oldest);
      total -= posts.length;
    }
    this.files.set(id, file);
  }
}

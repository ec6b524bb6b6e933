import { randomUUID } from "node:crypto";
import { parse } from "node:path";
import type { ReportFormat } from "../../report/options.ts";
import type { Report } from "../../report/types.ts";
import type { TaggedDocument, Tagger } from "../../tagger/tagger.ts";
import { Refusal } from "../errors.ts";
import { paced } from "./paced.ts";
import type { FileSummary, SummaryOptions, TaggedExport, TaggedText } from "./protocol.ts";
import { download, postsDownload, type Upload } from "./transfer.ts";

const PAGE = 50;
/** Older files are forgotten while there are more than this many, or more posts than that. */
const [MOST_FILES, MOST_POSTS] = [8, 500_000];

interface TaggedFile {
  name: string;
  posts: TaggedDocument[];
  report: Report;
  /** For each of the report's things, the posts that name it. */
  behind: TaggedDocument[][];
}

async function reportFile(report: Report, to: ReportFormat): Promise<Blob> {
  const { reportContents } = await import("../../node/api/report.ts");
  const pieces: (string | Uint8Array)[] = [];
  for await (const piece of reportContents(report, to, { bom: true })) pieces.push(piece);
  return new Blob(pieces as BlobPart[]);
}

/** The files that were last dropped into Try, tagged. They stay in memory, and never enter the project. */
export class TaggedFiles {
  private readonly files = new Map<string, TaggedFile>();

  async add({ file: name, options, read }: Upload<SummaryOptions>, tagger: Tagger): Promise<FileSummary> {
    const posts: TaggedDocument[] = [];
    for await (const batch of read({ ignoreLabels: true })) {
      const found = await tagger.tagAll(batch, { link: true });
      for (const [at, post] of batch.entries()) posts.push(tagger.withEntities(post, found[at]));
    }
    const behind: TaggedDocument[][] = [];
    let seen = 0;
    function onPost(things: number[]): void {
      for (const thing of things) {
        behind[thing] ??= [];
        behind[thing].push(posts[seen]);
      }
      seen++;
    }
    const { dateField, dateOrder, skipInvalid } = options;
    const { buildReport } = await import("../../report/build.ts");
    const linker = await tagger.linker();
    const report = await buildReport(paced(posts), { dateField, dateOrder, skipInvalid }, { linker, onPost });
    const id = randomUUID();
    this.keep(id, { name, posts, report, behind });
    const entities = report.things.map(({ type: label, name, mentions: count }) => ({ label, name, count }));
    return { id, labels: tagger.labels, posts: posts.length, entities };
  }

  /** A page of the posts that mention the summary's entity at `entity`. */
  postsBehind(id: string, entity: number, from: number): { total: number; posts: TaggedText[] } {
    const all = this.file(id).behind[entity] ?? [];
    return { total: all.length, posts: all.slice(from, from + PAGE).map(({ text, entities }) => ({ text, entities })) };
  }

  async download(id: string, { what, to }: TaggedExport): Promise<Response> {
    const { name, posts, report } = this.file(id);
    const path = `${parse(name.replace(/\.gz$/, "")).name}-${what}.${to}`;
    if (what === "tagged") return postsDownload(paced(posts), path, { to, sample: posts, predicted: true });
    return download(await reportFile(report, to), path, to);
  }

  async page(id: string): Promise<string> {
    return (await reportFile(this.file(id).report, "html")).text();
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

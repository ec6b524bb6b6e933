import { setImmediate as nextTurn } from "node:timers/promises";
import type * as z from "zod";
import type { Document } from "../../core/document.ts";
import { fold, withoutAccents } from "../../core/text/words.ts";
import { agreementOf } from "../../evaluate/agreement.ts";
import { spansKey } from "./annotations.ts";
import { documentOf, type PostRow, type Project } from "./project.ts";
import type { Pair, PostState, PostView, searchRequest } from "./protocol.ts";
import { annotationsOn } from "./saves.ts";
import { renamed } from "./taxonomy.ts";

const PAGE = 30;

/** `detail` is the JSON of the `Detail` of the change that last labelled the post. */
type LabelledRow = PostRow & { id: number; heldOut: 0 | 1; fields: string | null; detail: string };

/** Vowel signs, the hamza on a letter and the tatweel, which people write or leave out at will. */
const ARABIC_MARKS = /[\u064b-\u065f\u0670\u06d6-\u06ed]|\u0640/g;

export function searchable(text: string): string {
  return withoutAccents(fold(text).toLowerCase()).replace(ARABIC_MARKS, "").replaceAll("\0", " ");
}

/** The posts that exist among `ids`, without suggestions. */
export function viewsOf(project: Project, ids: readonly number[]): PostView[] {
  const [version, typesVersion] = [project.get("version"), project.get("typesVersion")];
  return ids.flatMap((id) =>
    project
      .all<PostRow & { state: PostState }>("SELECT state, gold, document FROM posts WHERE id = ?", id)
      .map((row) => ({
        id,
        text: documentOf(row).text,
        state: row.state,
        annotations: annotationsOn(project, id),
        gold: JSON.parse(row.gold ?? "null"),
        suggestions: [],
        version,
        typesVersion,
      })),
  );
}

/** Posts that hold `text`. If it is a number, the post with that number comes first. */
export function searchPosts(
  project: Project,
  { text, state, after }: z.output<typeof searchRequest>,
): { posts: PostView[]; next?: number } {
  const number = /^\s*#?\d[\d,]{0,12}\s*$/.test(text) ? Number(text.replace(/\D/g, "")) : 0;
  const matches = project
    .all<{ id: number }>(
      `SELECT id FROM posts WHERE id > ? AND id <> ? AND instr(search, ?) AND state ${state ? "=" : "<>"} ?
       ORDER BY id LIMIT ${PAGE + 1}`,
      after,
      number,
      searchable(text.trim()),
      state ?? "deleted",
    )
    .map(({ id }) => id);
  const posts = viewsOf(project, [...(after === 0 ? [number] : []), ...matches.slice(0, PAGE)]);
  return { posts, next: matches.length > PAGE ? matches[PAGE - 1] : undefined };
}

/** The posts with agreed labels, in the order of import: a page at a time, so that saves are answered meanwhile. */
export async function* labelledPages(project: Project): AsyncGenerator<LabelledRow[]> {
  const sql = `SELECT id, held_out AS heldOut, document, gold, fields, (
      SELECT detail FROM saves JOIN changes ON changes.id = change
      WHERE post = posts.id AND current AND saves.kind IN ('label', 'ruling') ORDER BY sequence DESC LIMIT 1
    ) AS detail FROM posts WHERE state = 'labelled' AND id > ? ORDER BY id LIMIT 2000`;
  for (let after = 0; ; await nextTurn()) {
    const rows = project.all<LabelledRow>(sql, after);
    if (rows.length === 0) return;
    yield rows;
    after = rows[rows.length - 1].id;
  }
}

/** How far each two people agree on the posts that both labelled, whatever was ruled later. */
export function agreementByPair(project: Project): Pair[] {
  const rows = project.all<Record<"first" | "second" | "document" | "one" | "other", string>>(
    `SELECT a.person AS first, b.person AS second, document, a.entities AS one, b.entities AS other
     FROM saves a JOIN saves b ON a.post = b.post AND a.person < b.person JOIN posts ON posts.id = a.post
     WHERE a.current AND b.current AND a.kind = 'label' AND b.kind = 'label' ORDER BY first, second`,
  );
  const pairs = new Map<string, { people: Pair["people"]; ones: Document[]; others: Document[] }>();
  for (const { first, second, document, one, other } of rows) {
    const pair = pairs.get(`${first}\n${second}`) ?? { people: [first, second], ones: [], others: [] };
    pairs.set(`${first}\n${second}`, pair);
    pair.ones.push(documentOf({ document, gold: one }));
    pair.others.push(documentOf({ document, gold: other }));
  }
  return [...pairs.values()].map(({ people, ones, others }) => ({ people, ...agreementOf(ones, others) }));
}

/** The posts that the last review suspects, with the model's reading as suggestions, until someone relabels them. */
export function openSuspects(project: Project): PostView[] {
  const { suspects = [], typesVersion = 0 } = project.get("review") ?? {};
  const rename = project.renamerSince(typesVersion);
  const { typeNames } = project;
  return suspects.flatMap(({ post: id, gold, predicted }) => {
    const [post] = viewsOf(project, [id]);
    const isUnchanged = post.gold && spansKey(post.gold) === spansKey(renamed(gold, rename));
    const suggestions = renamed(predicted, rename).filter(({ label }) => typeNames.includes(label));
    return isUnchanged && post.annotations.at(-1)?.kind !== "ruling" ? [{ ...post, suggestions }] : [];
  });
}

import { setImmediate as nextTurn } from "node:timers/promises";
import type * as z from "zod";
import type { Document } from "../../core/document.ts";
import { fold } from "../../core/text/words.ts";
import { agreementOf } from "../../evaluate/agreement.ts";
import { spansKey } from "./annotations.ts";
import { documentOf, type PostRow, type Project } from "./project.ts";
import type { Pair, PostState, PostView, SuspectLabel, searchRequest } from "./protocol.ts";
import { annotationsOn } from "./saves.ts";
import { inTypes } from "./taxonomy.ts";

const PAGE = 30;

type LabelledRow = PostRow & { id: number; heldOut: 0 | 1; fields: string | null };

export const searchable = (text: string): string => fold(text).toLowerCase().replaceAll("\0", " ");

/** The posts that exist among `ids`, without suggestions. */
export function viewsOf(project: Project, ids: readonly number[]): PostView[] {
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
      })),
  );
}

export function searchPosts(
  project: Project,
  { text, state, after }: z.output<typeof searchRequest>,
): { posts: PostView[]; more: boolean } {
  const rows = project.all<{ id: number }>(
    `SELECT id FROM posts WHERE id > ? AND instr(search, ?) ${state ? "AND state = ?" : ""} ORDER BY id LIMIT ${PAGE + 1}`,
    after,
    searchable(text.trim()),
    ...(state ? [state] : []),
  );
  const ids = rows.slice(0, PAGE).map(({ id }) => id);
  return { posts: viewsOf(project, ids), more: rows.length > PAGE };
}

/** The posts with agreed labels, in the order of import: a page at a time, so that saves are answered meanwhile. */
export async function* labelledPages(project: Project): AsyncGenerator<LabelledRow[]> {
  const sql = `SELECT id, held_out AS heldOut, document, gold, fields FROM posts
    WHERE state = 'labelled' AND id > ? ORDER BY id LIMIT 2000`;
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

/** The last review's doubts, without those whose labels have since been changed or ruled on. */
export function openSuspects(project: Project): SuspectLabel[] {
  const { typeNames } = project;
  return (project.get("review")?.doubts ?? []).flatMap(({ post: id, gold, predicted }) => {
    const [post] = viewsOf(project, [id]);
    const stands = post.gold && spansKey(post.gold) === spansKey(gold) && post.annotations.at(-1)?.kind !== "ruling";
    return stands ? [{ post, predicted: inTypes(predicted, typeNames) }] : [];
  });
}

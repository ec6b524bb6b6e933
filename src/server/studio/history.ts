// The list of changes, and taking them back. Nothing is erased: an undone change's saves only stop counting.
import type * as z from "zod";
import { MixtagError } from "../../core/errors.ts";
import { type Detail, documentOf, type PostRow, type Project, StaleError } from "./project.ts";
import type { Change, historyRequest } from "./protocol.ts";
import { annotationsOn, reconcile } from "./saves.ts";
import { addTypes, revertTypes } from "./types.ts";

const PAGE = 50;
const COLUMNS = "id, kind, person, strftime('%Y-%m-%dT%H:%M:%SZ', time) AS time, undone_by AS undoneBy";

type Row = Omit<Change, "summary" | "post">;

/** The newest changes first. */
export function historyOf(
  project: Project,
  { kind, before }: z.output<typeof historyRequest>,
): { changes: Change[]; next?: number } {
  const rows = project.all<Row & { summary: string | null }>(
    `SELECT ${COLUMNS}, detail ->> 'summary' AS summary FROM changes WHERE id < ?1 AND (?2 IS NULL OR kind = ?2)
     ORDER BY id DESC LIMIT ${PAGE + 1}`,
    before,
    kind ?? null,
  );
  const changes = rows.slice(0, PAGE).map(({ summary, ...change }): Change => {
    if (summary) return { ...change, summary };
    const sql = "SELECT post, document, entities AS gold FROM saves JOIN posts ON posts.id = post WHERE change = ?";
    const [row] = project.all<PostRow & { post: number }>(sql, change.id);
    const { text, entities = [] } = documentOf(row);
    return { ...change, post: { id: row.post, text, entities } };
  });
  return { changes, next: rows.length > PAGE ? rows[PAGE - 1].id : undefined };
}

function changeAt(project: Project, id: number): Row & { detail: Detail } {
  const row = project.first<Row & { detail: string }>(`SELECT ${COLUMNS}, detail FROM changes WHERE id = ?`, id);
  if (!row) throw new MixtagError("input", `The project has no change ${id}.`, "Reload the page.");
  return { ...row, detail: JSON.parse(row.detail) };
}

/** Marks a change as undone or not, and updates the posts that it touched. */
function mark(project: Project, { id, kind }: Row, undoneBy: string | null): void {
  project.run("UPDATE changes SET undone_by = ? WHERE id = ?", undoneBy, id);
  project.advance("version");
  if (kind === "import") {
    const [from, to] = undoneBy === null ? ["deleted", "open"] : ["open", "deleted"];
    const unsaid = "NOT EXISTS (SELECT 1 FROM saves WHERE post = posts.id AND current AND kind = 'delete')";
    project.run(`UPDATE posts SET state = ? WHERE origin = ? AND state = ? AND ${unsaid}`, to, id, from);
  }
  // A label that counts again may be of a type that was removed meanwhile.
  const used = new Set<string>();
  for (const { post } of project.all<{ post: number }>("SELECT post FROM saves WHERE change = ?", id)) {
    reconcile(project, post);
    for (const { entities } of annotationsOn(project, post)) for (const { label } of entities) used.add(label);
  }
  addTypes(project, used);
}

/** Takes a change back, unless that has been done. Later work is never touched. */
export function undo(project: Project, id: number, person = ""): void {
  project.transaction(() => {
    const change = changeAt(project, id);
    const { kind, detail } = change;
    if (change.undoneBy !== null) return;
    const isLatestOfTypes = !project.first(
      "SELECT 1 FROM changes WHERE id > ? AND kind = 'types' AND undone_by IS NULL",
      id,
    );
    if (kind === "types" && !isLatestOfTypes) {
      throw new MixtagError("input", "The types have been changed since.", "Undo that change first.");
    }
    const replaced = project.first<{ post: number }>("SELECT post FROM saves WHERE change = ? AND NOT current", id);
    if (replaced && kind !== "import") throw new StaleError(`A later save on post ${replaced.post} has replaced this.`);
    mark(project, change, project.spellingOf(person));
    if (isLatestOfTypes) revertTypes(project, detail);
  });
}

/** Makes an undone change count again, unless one of its posts has had a later save. */
export function redo(project: Project, id: number): void {
  project.transaction(() => {
    const change = changeAt(project, id);
    if (change.undoneBy === null) return;
    if (change.kind === "types") throw new MixtagError("input", "This cannot be redone.", "Edit the types under Data.");
    const later = project.first<{ post: number }>(
      `SELECT own.post FROM saves own JOIN saves later ON later.post = own.post AND later.sequence > own.sequence
       WHERE own.change = ? AND later.current LIMIT 1`,
      id,
    );
    if (later) throw new StaleError(`Post ${later.post} has been changed since.`);
    mark(project, change, null);
  });
}

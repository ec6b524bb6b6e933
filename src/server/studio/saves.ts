import { MixtagError } from "../../core/errors.ts";
import type { LabelledSpan } from "../../evaluate/score.ts";
import { baseOf, spansKey, verdictOf } from "./annotations.ts";
import { documentOf, type PostRow, type Project, StaleError } from "./project.ts";
import type { Annotation, Save, SaveKind } from "./protocol.ts";
import { renamed } from "./taxonomy.ts";

export function annotationsOn(project: Project, post: number): Annotation[] {
  return project
    .all<Record<keyof Annotation, string>>(
      "SELECT id, person, kind, entities FROM saves WHERE post = ? AND current ORDER BY sequence",
      post,
    )
    .map((row) => ({ ...row, entities: JSON.parse(row.entities) }) as Annotation);
}

/** Refuses spans that are out of order, overlap, leave the text or cut a character in two. */
function checkSpans(text: string, spans: readonly LabelledSpan[]): void {
  const cutsPair = (at: number): boolean => (text.codePointAt(at - 1) ?? 0) > 0xffff;
  let reached = 0;
  for (const { start, end } of spans) {
    if (start < reached || end <= start || end > text.length || cutsPair(start) || cutsPair(end)) {
      const cause = `The entity at ${start}-${end} overlaps another or does not fit its post.`;
      throw new MixtagError("input", cause, "Give entities in order, apart, and within the text.");
    }
    reached = end;
  }
}

/** Works out which of a post's saves count, and from them its state and agreed labels. */
export function reconcile(project: Project, post: number): void {
  project.run(
    `UPDATE saves SET current = sequence IN (
       SELECT max(sequence) FROM saves JOIN changes ON changes.id = change WHERE post = ?1 AND undone_by IS NULL
       GROUP BY iif(saves.kind IN ('ruling', 'delete'), '', saves.person)
     ) WHERE post = ?1`,
    post,
  );
  const [state, gold] = verdictOf(annotationsOn(project, post));
  // A post whose import was undone stays only for the sake of what people have said of it.
  const orphan = "SELECT 1 FROM posts JOIN changes ON changes.id = origin WHERE posts.id = ? AND undone_by IS NOT NULL";
  const gone = state === "open" && project.first(orphan, post);
  if (project.first("SELECT 1 FROM posts WHERE id = ? AND gold IS NOT ?", post, gold)) project.advance("revision");
  project.run("UPDATE posts SET state = ?, gold = ? WHERE id = ?", gone ? "deleted" : state, gold, post);
}

/** Adds a save to a change, inside the caller's transaction. */
export function record(project: Project, change: number, post: number, annotation: Annotation): void {
  const { id, person, kind, entities } = annotation;
  const sql = "INSERT INTO saves (id, change, post, person, kind, entities) VALUES (?, ?, ?, ?, ?, ?)";
  project.run(sql, id, change, post, person, kind, spansKey(entities));
  reconcile(project, post);
}

export function changeOf(project: Project, save: string | null): number | undefined {
  return project.first<{ change: number }>("SELECT change FROM saves WHERE id = ?", save)?.change;
}

/** Stores a save durably, unless it was made without seeing newer work. Sending it again does nothing. */
export function applySave(project: Project, save: Save & { kind: SaveKind }): void {
  const { id, post, kind, typesVersion = project.get("typesVersion") } = save;
  project.transaction(() => {
    if (changeOf(project, id)) return;
    const row = project.first<PostRow>("SELECT document, gold FROM posts WHERE id = ?", post);
    if (!row) throw new MixtagError("input", `The project has no post ${post}.`, "Reload the page.");
    const entities = renamed(save.entities, project.renamerSince(typesVersion));
    checkSpans(documentOf(row).text, entities);
    const { typeNames } = project;
    const unknown = entities.find(({ label }) => !typeNames.includes(label));
    if (unknown) throw new MixtagError("input", `The project has no type "${unknown.label}".`, "Add it under Data.");

    if (baseOf(annotationsOn(project, post), save) !== save.base) {
      throw new StaleError("The post was changed in another tab or by someone else.", "Choose which to keep.");
    }
    const person = project.admit(save.person);
    record(project, project.log(kind, person, { labelled: typeNames }), post, { id, person, kind, entities });
  });
}

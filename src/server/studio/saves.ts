import { MixtagError } from "../../core/errors.ts";
import type { LabelledSpan } from "../../evaluate/score.ts";
import { baseOf, spansKey, verdictOf } from "./annotations.ts";
import { documentOf, type PostRow, type Project, StaleError } from "./project.ts";
import type { Annotation, Save } from "./protocol.ts";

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

export function isRecorded(project: Project, id: string): boolean {
  return project.first("SELECT 1 FROM saves WHERE id = ?", id) !== undefined;
}

/** Adds to a post's history, inside the caller's transaction. */
export function record(project: Project, { id, post, person, kind, entities }: Omit<Save, "base">): void {
  // A ruling replaces the last ruling, and leaves its maker's own label for the measures of agreement.
  if (kind === "ruling") project.run("UPDATE saves SET current = 0 WHERE post = ? AND kind = 'ruling'", post);
  else project.run("UPDATE saves SET current = 0 WHERE post = ? AND person = ? AND kind <> 'ruling'", post, person);
  const sql = "INSERT INTO saves (id, post, person, kind, entities) VALUES (?, ?, ?, ?, ?)";
  project.run(sql, id, post, person, kind, spansKey(entities));
  const [state, gold] = verdictOf(annotationsOn(project, post));
  if (project.first("SELECT 1 FROM posts WHERE id = ? AND gold IS NOT ?", post, gold)) project.revise();
  project.run("UPDATE posts SET state = ?, gold = ? WHERE id = ?", state, gold, post);
}

/** Stores a save durably, unless it was made without seeing newer work. Sending it again does nothing. */
export function applySave(project: Project, save: Save): void {
  project.transaction(() => {
    if (isRecorded(project, save.id)) return;
    const row = project.first<PostRow>("SELECT document, gold FROM posts WHERE id = ?", save.post);
    if (!row) throw new MixtagError("input", `The project has no post ${save.post}.`, "Reload the page.");
    checkSpans(documentOf(row).text, save.entities);
    const { typeNames } = project;
    const unknown = save.entities.find(({ label }) => !typeNames.includes(label));
    if (unknown) throw new MixtagError("input", `The project has no type "${unknown.label}".`, "Add it under Data.");

    if (baseOf(annotationsOn(project, save.post), save.person, save.kind) !== save.base) {
      throw new StaleError(`Post ${save.post} was changed in another tab or by someone else.`);
    }
    record(project, save);
  });
}

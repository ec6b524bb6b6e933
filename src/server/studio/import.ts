import { createHash } from "node:crypto";
import { setImmediate as nextTurn } from "node:timers/promises";
import { type Document, labelsOf } from "../../core/document.ts";
import { describeSource, MixtagError } from "../../core/errors.ts";
import { fingerprint } from "../../core/text/fingerprint.ts";
import { stringifyJson } from "../../corpus/json-text.ts";
import { isRetweet } from "../../corpus/retweets.ts";
import { withoutOverlaps } from "../../corpus/spans.ts";
import { spansKey } from "./annotations.ts";
import { searchable } from "./posts.ts";
import type { Project } from "./project.ts";
import { type ImportOptions, type ImportResult, typeName } from "./protocol.ts";
import { HELD_OUT_ONE_IN } from "./queue.ts";
import { isRecorded, record } from "./saves.ts";
import { MOST_TYPES, withTypes } from "./taxonomy.ts";

/** Posts in one transaction. Between them the server answers saves. */
const BATCH = 4000;
/** Longer than anyone can label in one view. */
const LONGEST_POST = 20_000;

const hashOf = (...parts: unknown[]): string =>
  createHash("sha256").update(JSON.stringify(parts)).digest("base64url").slice(0, 22);

/** Why a file's entities are not a person's labels, if they are not. */
function reasonToIgnoreLabels(documents: readonly Document[]): string | undefined {
  if (documents.some(({ plain }) => plain)) return "The file tags every word, not entities, so its tags were left out.";
  if (documents.some(({ entities }) => entities?.some(({ score }) => score !== undefined))) {
    return "The file's entities have scores, so a model made them. They were not taken as a person's labels.";
  }
}

/** The editor has one type for each stretch of text, so it cannot hold entities that overlap. */
function overlapWarning(documents: readonly Document[]): string | undefined {
  const affected = documents.filter(({ entities = [] }) => withoutOverlaps(entities).length < entities.length);
  if (affected.length === 0) return undefined;
  const first = affected[0].source ? `, the first at ${describeSource(affected[0].source)}` : "";
  return `Where entities overlap only the longer was kept. Posts affected: ${affected.length}${first}.`;
}

/** Refuses the whole file before any of it is stored. */
function check(documents: readonly Document[], withLabels: boolean): void {
  for (const { text, entities = [], source } of documents) {
    if (text.length > LONGEST_POST) {
      const cause = `This post has ${text.length} characters, and the studio takes up to ${LONGEST_POST}.`;
      throw new MixtagError("limit", cause, "Split it into paragraphs.", source);
    }
    if (!withLabels) continue;
    const bad = entities.find(({ label }) => !typeName.safeParse(label).success);
    if (bad) {
      const remedy = "Rename it with `mixtag convert --map`, to at most 60 characters without spaces.";
      throw new MixtagError("input", `"${bad.label}" cannot be the name of a type.`, remedy, source);
    }
  }
  const types = withLabels ? labelsOf(documents).length : 0;
  if (types > MOST_TYPES) {
    const cause = `The file has ${types} types, and the studio takes up to ${MOST_TYPES}.`;
    throw new MixtagError("limit", cause, "Check which column holds the tags.");
  }
}

/** Adds a file's types. In a project that was `untouched` they replace the default ones. */
function adoptTypes(project: Project, names: string[], untouched: boolean): void {
  const { typeNames } = project;
  if (names.every((name) => typeNames.includes(name))) return;
  const kept = project.get("types").filter(({ name }) => !untouched || names.includes(name));
  project.setTypes(withTypes(kept, names));
}

/**
 * Adds the posts that are new, and any labels under `person`'s name or else the file's. A post is known by its text,
 * its other fields and how many like it came before in the file, so importing again changes nothing, and finishes an
 * import that was cut short.
 */
export async function importDocuments(
  project: Project,
  documents: readonly Document[],
  { file, person, dropRetweets, dropDuplicates, ignoreLabels }: ImportOptions & { file: string },
): Promise<ImportResult> {
  const ignored = ignoreLabels ? undefined : reasonToIgnoreLabels(documents);
  const withLabels = !ignoreLabels && !ignored;
  check(documents, withLabels);
  const warning = withLabels ? overlapWarning(documents) : ignored;
  const result: ImportResult = { added: 0, known: 0, dropped: 0, labelled: 0, warnings: warning ? [warning] : [] };
  const copies = new Map<string, number>();
  const newTypes = new Set<string>();

  function storePost(document: Document): number | undefined {
    const { text, tokens, columns, labelled } = document;
    const fields = document.fields ? stringifyJson(document.fields) : null;
    const likeness = hashOf(text, fields);
    copies.set(likeness, (copies.get(likeness) ?? 0) + 1);
    const key = `${likeness}.${copies.get(likeness)}`;
    const known = project.first<{ id: number }>("SELECT id FROM posts WHERE key = ?", key);
    if (known) {
      result.known++;
      return known.id;
    }
    const print = fingerprint(text);
    const isCopy = dropDuplicates && project.first("SELECT 1 FROM posts WHERE fingerprint = ? LIMIT 1", print);
    if (!text.trim() || isCopy || (dropRetweets && isRetweet(document))) return void result.dropped++;
    result.added++;
    return project.run(
      "INSERT INTO posts (key, fingerprint, held_out, search, document, fields) VALUES (?, ?, ?, ?, ?, ?)",
      key,
      print,
      Number(print % HELD_OUT_ONE_IN === 0),
      searchable(text),
      JSON.stringify({ text, tokens, columns, labelled }),
      fields,
    );
  }

  function storeLabels(post: number, entities: NonNullable<Document["entities"]>): void {
    const id = hashOf(post, person, spansKey(entities));
    // Labels of no stated origin that are already there, as from the project's own export, are nobody's second opinion.
    const sql = "SELECT 1 FROM saves WHERE post = ? AND entities = ? AND kind IN ('label', 'ruling')";
    if (isRecorded(project, id) || (!person && project.first(sql, post, spansKey(entities)))) return;
    record(project, { id, post, person: person ?? file, kind: "label", entities });
    for (const { label } of entities) newTypes.add(label);
    result.labelled++;
  }

  for (let at = 0; at < documents.length; at += BATCH, await nextTurn()) {
    project.transaction(() => {
      const untouched = project.get("typesVersion") === 0 && !project.first("SELECT 1 FROM saves LIMIT 1");
      for (const document of documents.slice(at, at + BATCH)) {
        const post = storePost(document);
        if (post && withLabels && document.entities) storeLabels(post, withoutOverlaps(document.entities));
      }
      adoptTypes(project, [...newTypes].sort(), untouched);
    });
  }
  return result;
}

// Works out what importing a file would do, without storing anything. The preview and the import both start here.
import { type Document, labelsOf } from "../../core/document.ts";
import { describeSource, MixtagError } from "../../core/errors.ts";
import { fingerprint } from "../../core/text/fingerprint.ts";
import { collect } from "../../corpus/input.ts";
import { isRetweet } from "../../corpus/retweets.ts";
import { withoutOverlaps } from "../../corpus/spans.ts";
import type { LabelledSpan } from "../../evaluate/score.ts";
import { ownAnnotation, spansKey, verdictOf, withSave } from "./annotations.ts";
import { hashOf, inStoredText, type Match, matchPosts } from "./matching.ts";
import { paced } from "./paced.ts";
import type { Project } from "./project.ts";
import type { Annotation, EntityType, ImportOptions, ImportResult } from "./protocol.ts";
import { annotationsOn } from "./saves.ts";
import { bundledAmong, isTypeName, MOST_TYPES, PRESETS, withTypes } from "./taxonomy.ts";
import type { Upload } from "./transfer.ts";

/** Longer than anyone can label in one view. */
const LONGEST_POST = 20_000;
const PREVIEWED = 5;

export interface Entry extends Match {
  /** What people had said of the stored post when the plan was made. */
  annotations: Annotation[];
  /** The labels to store, if any. */
  labels?: LabelledSpan[];
}

export interface Plan {
  entries: Entry[];
  /** The types that the file's labels are of. */
  labelled: string[];
  /** The project's types afterwards. */
  types: EntityType[];
  result: ImportResult;
}

/** Why a file's entities are not a person's labels, if they are not. */
function reasonToIgnoreLabels(documents: readonly Document[]): string | undefined {
  if (documents.some(({ plain }) => plain)) return "The file tags every word, not entities, so its tags are left out.";
  if (documents.some(({ predicted }) => predicted)) {
    return "The file's entities are predictions: a model made them. They are not taken as a person's labels.";
  }
}

/** The editor has one type for each stretch of text, so it cannot hold entities that overlap. */
function overlapWarning(documents: readonly Document[]): string | undefined {
  const affected = documents.filter(({ entities = [] }) => withoutOverlaps(entities).length < entities.length);
  if (affected.length === 0) return undefined;
  const first = affected[0].source ? `, the first at ${describeSource(affected[0].source)}` : "";
  return `Where entities overlap only the longer is kept. Posts affected: ${affected.length}${first}.`;
}

/** Refuses the whole file before any of it is stored. */
function check(documents: readonly Document[], withLabels: boolean): void {
  for (const { text, entities = [], source } of documents) {
    if (text.length > LONGEST_POST) {
      const cause = `This post has ${text.length} characters, and the studio takes up to ${LONGEST_POST}.`;
      throw new MixtagError("limit", cause, "Split it into paragraphs.", source);
    }
    if (!withLabels) continue;
    const bad = entities.find(({ label }) => !isTypeName(label));
    if (bad) {
      const remedy = "Rename it with `mixtag convert --map`, to at most 60 characters without spaces.";
      throw new MixtagError("input", `"${bad.label}" cannot be the name of a type.`, remedy, source);
    }
  }
}

/** The file's posts without those that the options leave out, and those that someone has deleted. */
async function entriesOf(project: Project, documents: Document[], options: ImportOptions): Promise<Entry[]> {
  const prints = new Set<number>();
  function isCopy(text: string): boolean {
    const print = fingerprint(text);
    if (prints.has(print)) return true;
    prints.add(print);
    return !!project.first("SELECT 1 FROM posts WHERE fingerprint = ? AND state <> 'deleted' LIMIT 1", print);
  }
  const entries: Entry[] = [];
  for await (const batch of paced(await matchPosts(project, documents, options.matchText))) {
    for (const match of batch) {
      const { document, stored } = match;
      const annotations = stored && stored.state !== "open" ? annotationsOn(project, stored.id) : [];
      const isUnwanted = (): unknown =>
        annotations.length > 0 ||
        !document.text.trim() ||
        (options.dropRetweets && isRetweet(document)) ||
        (options.dropDuplicates && isCopy(document.text));
      if (!isNew(match) || !isUnwanted()) entries.push({ ...match, annotations });
    }
  }
  return entries;
}

/** A post whose import was undone is new again. */
export const isNew = ({ stored }: Match): boolean => !stored || stored.state === "deleted";

/** Whether a post has been given these labels before, and no import has replaced them. */
function isKnown(project: Project, { stored, labels = [] }: Entry): boolean {
  const sql = `SELECT 1 FROM saves own JOIN changes ON changes.id = own.change
    WHERE post = ? AND entities = ? AND own.kind IN ('label', 'ruling') AND undone_by IS NULL AND (current OR NOT EXISTS (
      SELECT 1 FROM saves JOIN changes ON changes.id = change
      WHERE post = own.post AND saves.person = own.person AND current AND changes.kind = 'import'))`;
  return !!stored && !!project.first(sql, stored.id, spansKey(labels));
}

function rivalOf({ annotations, labels }: Entry, person: string): Annotation | undefined {
  const own = ownAnnotation(annotations, person);
  return labels && own?.kind === "label" && spansKey(own.entities) !== spansKey(labels) ? own : undefined;
}

/** Labels of no stated origin carry the file's name, with a number if they would otherwise replace another file's. */
function nameAfter(file: string, entries: readonly Entry[]): string {
  for (let copy = 1; ; copy++) {
    const name = `${[...file].slice(0, 72).join("")}${copy > 1 ? ` (${copy})` : ""}`;
    if (!entries.some((entry) => rivalOf(entry, name))) return name;
  }
}

/** A file with its own names for people or places replaces the default types, unless work has been done with them. */
function typesAfter(project: Project, names: string[]): EntityType[] {
  const types = project.get("types");
  const untouched =
    project.typeNames.join(" ") === PRESETS["Bundled model"] &&
    !project.first("SELECT 1 FROM saves WHERE current LIMIT 1");
  const replaces = untouched && bundledAmong(names).some((name) => !types.some((type) => type.name === name));
  return withTypes(replaces ? types.filter(({ name }) => names.includes(name)) : types, names);
}

/** Importing a file again, or the project's own export, changes nothing, and finishes an import that was cut short. */
export async function planImport(project: Project, { file, options, read }: Upload<ImportOptions>): Promise<Plan> {
  const warnings: string[] = [];
  const documents = await collect(read({ ignoreLabels: false, onWarning: (message) => warnings.push(message) }));
  const ignored = options.ignoreLabels ? undefined : reasonToIgnoreLabels(documents);
  const withLabels = !options.ignoreLabels && !ignored;
  check(documents, withLabels);
  const warning = withLabels ? overlapWarning(documents) : ignored;
  if (warning) warnings.push(warning);

  const entries = await entriesOf(project, documents, options);
  const labelsIn = ({ entities }: Document): LabelledSpan[] | undefined =>
    withLabels && entities ? withoutOverlaps(entities) : undefined;
  let isRepeat = !options.person;
  for await (const batch of paced(entries)) {
    for (const entry of batch) {
      const labels = labelsIn(entry.document);
      entry.labels = labels && inStoredText(labels, entry);
      isRepeat &&= !labels || isKnown(project, entry);
    }
  }
  if (isRepeat && entries.some(({ labels }) => labels)) {
    warnings.push(
      "All of its labels are in the project already. To count them as a second opinion, say who made them.",
    );
  }
  const person = project.spellingOf(options.person ?? nameAfter(file, entries));
  for (const entry of entries) {
    const isSame = ownAnnotation(entry.annotations, person)?.kind === "label" && !rivalOf(entry, person);
    if (isRepeat || isSame) entry.labels = undefined;
  }

  const count = (test: (entry: Entry) => unknown): number => entries.filter(test).length;
  const startsDispute = ({ stored, annotations, labels: entities }: Entry): boolean =>
    !!entities &&
    stored?.state === "labelled" &&
    verdictOf(withSave(annotations, { id: "", person, kind: "label", entities }))[0] === "disputed";
  const rivals = entries.flatMap((entry) => rivalOf(entry, person)?.id ?? []);
  const labelled = count(({ labels }) => labels) > 0 ? labelsOf(documents) : [];
  const types = typesAfter(project, labelled);
  if (types.length > MOST_TYPES) {
    const cause = `The file would bring the project to ${types.length} types, and the studio takes up to ${MOST_TYPES}.`;
    throw new MixtagError("limit", cause, "Check which column holds the tags.");
  }
  const { typeNames } = project;
  const result: ImportResult = {
    added: count(isNew),
    known: entries.length - count(isNew),
    dropped: documents.length - entries.length,
    lookalikes: count(({ lookalike }) => lookalike),
    labelled: count(({ labels }) => labels),
    person,
    replaced: rivals.length,
    replacing: hashOf(rivals),
    disputed: count(startsDispute),
    addedTypes: labelled.filter((name) => !typeNames.includes(name)),
    removedTypes: typeNames.filter((name) => !types.some((type) => type.name === name)),
    first: documents.slice(0, PREVIEWED).map((post) => ({ text: post.text, entities: labelsIn(post) ?? [] })),
    warnings,
  };
  return { entries, labelled, types, result };
}

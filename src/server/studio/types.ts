// Changes to a project's label set, and to the labels that use it.
import type * as z from "zod";
import { MixtagError } from "../../core/errors.ts";
import type { LabelledSpan } from "../../evaluate/score.ts";
import { spansKey } from "./annotations.ts";
import { type Detail, type Project, StaleError } from "./project.ts";
import type { choiceRequest, EntityType, Renaming, typesRequest } from "./protocol.ts";
import { reconcile } from "./saves.ts";
import { faultOf, merged, renamed, withTypes } from "./taxonomy.ts";
import { plural } from "./words.ts";

type Names = Renaming["names"];

/** A save's entities, under its place in the table. */
type Stored = [sequence: number, entities: string];

export interface TypesDetail extends Detail {
  /** Types that were only renamed. */
  renames: Names;
  /** The saves that a merge changed, as they were before it. */
  unmerged: Stored[];
}

/** Finds a type in stored entities. */
const markOf = (name: string): string => `"label":${JSON.stringify(name)}}`;

function postsWith(project: Project, name: string): number {
  const sql = "SELECT count(DISTINCT post) AS posts FROM saves WHERE current AND instr(entities, ?)";
  return project.all<{ posts: number }>(sql, markOf(name))[0].posts;
}

function savesWith(project: Project, names: Names): Stored[] {
  const sql = "SELECT sequence, entities FROM saves WHERE instr(entities, ?)";
  const rows = names.flatMap(([from]) => project.all<{ sequence: number; entities: string }>(sql, markOf(from)));
  return [...new Map(rows.map(({ sequence, entities }) => [sequence, entities]))];
}

function rewrite(project: Project, saves: readonly Stored[]): void {
  for (const [sequence, entities] of saves) {
    const sql = "UPDATE saves SET entities = ? WHERE sequence = ? RETURNING post";
    reconcile(project, project.all<{ post: number }>(sql, entities, sequence)[0].post);
  }
}

/** Stores a new version of the label set, and gives labels their types' new names. */
export function setTypes(project: Project, types: readonly EntityType[], names: Names = []): void {
  const stored = types.map(({ name, key, choice }) => ({ name, key, choice }));
  project.set("types", stored);
  project.advance("typesVersion");
  if (names.length === 0) return;
  const version = project.get("typesVersion");
  project.set("renamings", [...project.get("renamings"), { version, names }]);
  const rename = project.renamerSince(version - 1);
  const saves = savesWith(project, names).map(
    ([sequence, json]): Stored => [sequence, spansKey(renamed<LabelledSpan>(JSON.parse(json), rename))],
  );
  rewrite(project, saves);
}

export function addTypes(project: Project, names: Iterable<string>): void {
  const types = withTypes(project.get("types"), names);
  if (types.length > project.typeNames.length) setTypes(project, types);
}

/** Replaces the label set as a person asked. A type in use can be renamed or merged, but not removed. */
export function editTypes(project: Project, { types: rows, base, person }: z.output<typeof typesRequest>): void {
  const fault = faultOf(rows);
  if (fault) throw new MixtagError("input", ...fault);
  project.transaction(() => {
    if (base !== project.get("typesVersion")) {
      throw new StaleError("The types have changed since you began.", "Cancel, to see them, and edit them again.");
    }
    const before = project.get("types");
    const originOf = ({ name, was = name }: EntityType): EntityType | undefined =>
      before.find((type) => type.name === was);
    const removed = before.filter((type) => !rows.some((row) => originOf(row) === type)).map(({ name }) => name);
    for (const name of removed) {
      const posts = postsWith(project, name);
      const remedy = "Keep it, or give it another type's name to merge the two.";
      if (posts > 0) throw new MixtagError("input", `The type ${name} is used in ${plural(posts, "post")}.`, remedy);
    }
    const kept = merged(rows);
    const namesIn = (some: EntityType[]): Names =>
      some.flatMap(({ name, was }): Names => (was && was !== name ? [[was, name]] : []));
    const [renames, merges] = [namesIn(kept), namesIn(rows.filter((row) => !kept.includes(row)))];
    const unmerged = savesWith(project, merges);
    const types = kept.map((row) => ({ ...row, choice: originOf(row)?.choice }));
    setTypes(project, types, [...renames, ...merges]);

    const summary = [
      ...kept.filter((row) => !originOf(row)).map(({ name }) => `Added ${name}.`),
      ...renames.map(([from, to]) => `Renamed ${from} to ${to}.`),
      ...merges.map(([from, to]) => `Merged ${from} into ${to}.`),
      ...removed.map((name) => `Removed ${name}.`),
    ].join(" ");
    const detail: Partial<TypesDetail> = { types: { before, after: project.typeNames }, renames, unmerged };
    project.log("types", person, { ...detail, summary: summary || "Changed the keys." });
  });
}

/**
 * Takes back what a change did to the label set, inside the caller's transaction. Types that came since stay, and so
 * do those that labels now use.
 */
export function revertTypes(project: Project, { types, renames = [], unmerged = [] }: Partial<TypesDetail>): void {
  if (!types) return;
  const { before, after } = types;
  const inverse = renames.map(([from, to]): Names[0] => [to, from]);
  const isBack = (name: string): boolean => inverse.some(([to]) => to === name);
  const staying = project.typeNames.filter(
    (name) => !isBack(name) && (!after.includes(name) || postsWith(project, name) > 0),
  );
  // A type that has since taken a renamed one's old name would be confused with it.
  const clash = inverse.find(([, from]) => staying.includes(from));
  if (clash) throw new MixtagError("input", `There is another type named ${clash[1]} now.`, "Rename that one first.");
  const restored = before.filter(({ name }) => !after.includes(name) || project.typeNames.includes(name));
  setTypes(project, withTypes(restored, staying), inverse);
  rewrite(project, unmerged);
}

export function chooseModel(project: Project, { type, choice }: z.output<typeof choiceRequest>): void {
  const types = project.get("types").map((other) => (other.name === type ? { ...other, choice } : other));
  project.set("types", types);
}

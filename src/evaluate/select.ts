// Which entities take part in a score, and under which labels.

import { type Document, type Entity, labelsOf } from "../core/document.ts";
import { MixtagError } from "../core/errors.ts";
import type { Control } from "../core/options.ts";
import { UNTYPED } from "../corpus/schemes.ts";
import { OUTSIDE } from "./confusion.ts";
import type { MatchOptions } from "./options.ts";
import { isSameType } from "./type-names.ts";

const renamer =
  ({ map = {} }: MatchOptions) =>
  (label: string): string =>
    Object.hasOwn(map, label) ? map[label] || OUTSIDE : label;

/** Some corpora make `@` a token, and even an entity, of its own. */
function isHandle(text: string, { start, text: name }: Entity): boolean {
  if (/^@ ?\S*$/.test(name)) return true;
  return !/\s/.test(name) && /(?:^|\W)@ ?$/.test(text.slice(Math.max(0, start - 3), start));
}

/** The name under which a type is scored, or O if it is not. */
export function scoredLabel(label: string, options: MatchOptions): string {
  const renamed = renamer(options)(label);
  const isDropped = options.dropLabels?.some((dropped) => dropped === label || dropped === renamed);
  if (renamed === OUTSIDE || isDropped || options.labels?.includes(renamed) === false) return OUTSIDE;
  return options.untyped ? UNTYPED : renamed;
}

/** Keeps, of the entities found in or labelled on `post`, those that the options score, and renames them. */
export function selectEntities(post: Document, entities: readonly Entity[], options: MatchOptions): Entity[] {
  const rename = renamer(options);
  const labelled = post.labelled?.map(rename);
  return entities
    .filter(({ label }) => labelled?.includes(rename(label)) ?? true)
    .filter((entity) => !(options.skipHandles && isHandle(post.text, entity)))
    .map((entity) => ({ ...entity, label: scoredLabel(entity.label, options) }))
    .filter(({ label }) => label !== OUTSIDE);
}

/** The types that a corpus was labelled for. */
export function typesOf(gold: readonly Document[]): string[] {
  return [...new Set([...labelsOf(gold), ...gold.flatMap(({ labelled = [] }) => labelled)])];
}

function renamed(labels: readonly string[], options: MatchOptions): string[] {
  return [...new Set(labels.map(renamer(options)))].filter((label) => label !== OUTSIDE);
}

/** Refuses options that name types outside `all`. One map may serve many corpora, so a part of it may lie idle. */
export function checkNames(all: readonly string[], options: MatchOptions, { onWarning }: Control = {}): void {
  const refuse = (label: string, known: readonly string[]): never => {
    throw new MixtagError("usage", `There is no type "${label}".`, `Choose from ${[...new Set(known)].join(", ")}.`);
  };
  const mapped = Object.keys(options.map ?? {});
  const idle = mapped.filter((label) => !all.includes(label));
  const misspelt = idle.find((label) =>
    all.some((known) => !mapped.includes(known) && known !== options.map?.[label] && isSameType(known, label)),
  );
  if (misspelt !== undefined || (idle.length > 0 && idle.length === mapped.length)) refuse(misspelt ?? idle[0], all);
  if (idle.length > 0) onWarning?.(`The map names types that are not there: ${idle.join(", ")}.`);

  const known = renamed(all, options);
  for (const label of options.labels ?? []) if (!known.includes(label)) refuse(label, known);
  for (const label of options.dropLabels ?? []) if (![...all, ...known].includes(label)) refuse(label, known);
}

/** How a system's types stand to the gold ones. */
export interface TypePairing {
  /** The options with a map that also gives the system's types the gold file's spelling: `PERSON=PER`. */
  options: MatchOptions;
  /** Those further pairs, as `--map` takes them. */
  respelt: string[];
  /** Gold types that the system lacks, after renaming. */
  missing: string[];
  /** The system's types, as it names them, that no gold type answers to. */
  extra: string[];
  /** Whether both sides have types, and none in common. */
  isDisjoint: boolean;
}

export function pairTypes(gold: readonly string[], offered: readonly string[], given: MatchOptions): TypePairing {
  const [ours, theirs] = [renamed(gold, given), renamed(offered, given)];
  const pairs = offered.flatMap((label) => {
    const name = renamer(given)(label);
    const twins = ours.filter((own) => !theirs.includes(own) && isSameType(own, name));
    return twins.length === 1 && !ours.includes(name) ? [[label, twins[0]]] : [];
  });
  const options = { ...given, map: { ...given.map, ...Object.fromEntries(pairs) } };
  const answered = renamed(offered, options);
  const missing = ours.filter((label) => !answered.includes(label));
  return {
    options,
    respelt: pairs.map((pair) => pair.join("=")),
    missing,
    extra: offered.filter(
      (label) => scoredLabel(label, options) !== OUTSIDE && !ours.includes(renamer(options)(label)),
    ),
    isDisjoint: ours.length > 0 && answered.length > 0 && missing.length === ours.length,
  };
}

// Which entities take part in a score, and under which labels.
import { type Document, type Entity, labelsOf } from "../core/document.ts";
import { MixtagError } from "../core/errors.ts";
import { UNTYPED } from "../corpus/schemes.ts";
import { OUTSIDE } from "./confusion.ts";
import type { MatchOptions } from "./options.ts";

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
  if (renamed === OUTSIDE || options.labels?.includes(renamed) === false) return OUTSIDE;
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

/** Catches mismatched label names, which would otherwise pass as a low score. */
export function checkLabels(
  gold: readonly Document[],
  offered: readonly string[],
  options: MatchOptions,
  warn: (message: string) => void,
): void {
  const wanted = labelsOf(gold);
  const unused = Object.keys(options.map ?? {}).filter((label) => !wanted.includes(label) && !offered.includes(label));
  if (unused.length > 0) warn(`The map names types that neither side has: ${unused.join(", ")}.`);

  const renamed = (labels: readonly string[]): string[] =>
    [...new Set(labels.map(renamer(options)))].filter((label) => label !== OUTSIDE);
  const [ours, theirs] = [renamed(wanted), renamed(offered)];
  const known = [...new Set([...ours, ...theirs])];
  const unknown = options.labels?.find((label) => !known.includes(label));
  if (unknown !== undefined) {
    throw new MixtagError("usage", `Neither side has the type "${unknown}".`, `Choose from ${known.join(", ")}.`);
  }
  if (!options.untyped && ours.length > 0 && theirs.length > 0 && !theirs.some((label) => ours.includes(label))) {
    warn(
      `The gold types (${ours.join(", ")}) and the predicted types (${theirs.join(", ")}) have nothing in common. ` +
        `Pair them with --map, as in --map ${ours[0]}=${theirs[0]}, or use --untyped.`,
    );
  }
}

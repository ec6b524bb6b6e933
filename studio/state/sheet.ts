// A post as it lies in front of a person. A save is always made against its sheet, never against a newer copy.
import { overrides, ownAnnotation, samePerson, spansKey, standingOf } from "../../src/server/studio/annotations.ts";
import type { PostView, SaveKind, ScoredSpan, Status } from "../../src/server/studio/protocol.ts";
import { renamed, renamer } from "../../src/server/studio/taxonomy.ts";

/** The view that a post is worked on in. */
export type Job = "label" | "agree" | "learn";

export interface Sheet {
  job: Job;
  /** As it was when first shown. */
  post: PostView;
  /** Suggestions and other people's labels are hidden, so that agreement means something. */
  blind: boolean;
  /** The marks after each edit so far. */
  edits: ScoredSpan[][];
}

export interface Rival {
  title: string;
  entities: ScoredSpan[];
}

/** The readings to choose between, if the post has several. */
export function rivalsOn({ job, post, blind }: Sheet): Rival[] {
  if (post.state === "disputed" && !blind) {
    return standingOf(post.annotations).map(({ person, kind, entities }) => ({
      title: kind === "ruling" ? `Ruled by ${person}` : person,
      entities,
    }));
  }
  if (job !== "learn" || !post.gold || post.annotations.at(-1)?.kind === "ruling") return [];
  return [
    { title: "Labelled", entities: post.gold },
    { title: "Model", entities: post.suggestions },
  ];
}

/** The saved labels that the person may see. */
export function savedIn({ post, blind }: Sheet, person: string): ScoredSpan[] | undefined {
  const own = ownAnnotation(post.annotations, person);
  return (blind ? own?.kind === "label" && own.entities : post.gold) || undefined;
}

/** The marks on show. Between rival readings they start as the entities that all have. */
export function marksOn(sheet: Sheet, person: string): ScoredSpan[] {
  const [first, ...rest] = rivalsOn(sheet);
  const isShared = (entity: ScoredSpan): boolean =>
    rest.every(({ entities }) => entities.some((other) => spansKey([other]) === spansKey([entity])));
  return (
    sheet.edits.at(-1) ??
    first?.entities.filter(isShared) ??
    savedIn(sheet, person) ??
    (sheet.blind ? [] : sheet.post.suggestions)
  );
}

/** Labels made in sight of someone else's are no independent reading. They correct it, and so are a ruling. */
export function kindOfSave({ job, post: { annotations }, blind }: Sheet, person: string): SaveKind {
  const showsOthers =
    annotations.some(overrides) || standingOf(annotations).some((other) => !samePerson(other.person, person));
  return !blind && (job !== "label" || showsOthers) ? "ruling" : "label";
}

/** The sheet under today's names for its types, without suggestions of types that are gone. */
export function retyped(sheet: Sheet, { renamings, types, typesVersion }: Status): Sheet {
  const { post, edits } = sheet;
  if (post.typesVersion >= typesVersion) return sheet;
  const rename = renamer(renamings, post.typesVersion);
  const today = (spans: ScoredSpan[]): ScoredSpan[] =>
    renamed(spans, rename).filter(
      ({ label, score }) => score === undefined || types.some(({ name }) => name === label),
    );
  const annotations = post.annotations.map((annotation) => ({ ...annotation, entities: today(annotation.entities) }));
  return {
    ...sheet,
    post: {
      ...post,
      annotations,
      gold: post.gold && today(post.gold),
      suggestions: today(post.suggestions),
      typesVersion,
    },
    edits: edits.map(today),
  };
}

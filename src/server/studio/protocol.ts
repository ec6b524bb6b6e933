// What the page and the server say to each other. The page imports only the types.
import * as z from "zod";
import { type Outline, readOptions } from "../../corpus/options.ts";
import type { Agreement } from "../../evaluate/agreement.ts";
import type { LabelledSpan, Scores } from "../../evaluate/score.ts";
import { countOptions, REPORT_FORMATS } from "../../report/options.ts";

// A message that is a whole sentence is shown as it is.
const personName = z
  .string()
  .trim()
  .regex(/^[^\p{Cc}\p{Cs}]{1,80}$/u, "Give a name of 1 to 80 characters.");

const modelName = z.enum(["bundled", "project"]);

const entityType = z.strictObject({
  name: z.string(),
  key: z.string(),
  /** The name that the type had until now. Types that are given one name are merged. */
  was: z.string().optional(),
});

export const typesRequest = z.strictObject({
  /** The version of the label set that the change was made on. */
  base: z.int(),
  types: z.array(entityType),
  person: personName.optional(),
});

/** Which model suggests a type. Without `choice`, the scores decide. */
export const choiceRequest = z.strictObject({
  type: z.string(),
  choice: z.enum([...modelName.options, "none"]).optional(),
});

/**
 * A `label` is one person's own reading of a post, and a `skip` sets the post aside for them. A `ruling` is made in
 * sight of other people's readings and overrides them, as does a `delete`. `withdraw` leaves the person with no say.
 */
const saveKind = z.enum(["label", "skip", "withdraw", "ruling", "delete"]);

export const saveRequest = z.strictObject({
  /** Chosen by the sender, so that a save sent twice counts once. */
  id: z.string().regex(/^[\w-]{8,64}$/),
  post: z.int(),
  person: personName,
  kind: z.enum([...saveKind.options, "undo"]),
  /** The save that `baseOf` gave for the post as it was shown; for an `undo`, the save to take back. */
  base: z.string().max(64).nullable(),
  entities: z.array(z.object({ start: z.int().min(0), end: z.int(), label: z.string() })).default([]),
  /** The version of the label set that the entities are named by (default: the present one). */
  typesVersion: z.int().optional(),
});

export const historyRequest = z.strictObject({
  kind: z.enum([...saveKind.options, "import", "types"]).optional(),
  /** Continues before the change with this id. */
  before: z.coerce.number().int().default(Number.MAX_SAFE_INTEGER),
});

export const undoRequest = z.strictObject({ person: personName.optional(), redo: z.boolean().optional() });

export const viewsRequest = z.strictObject({ ids: z.array(z.int()).max(1000) });

export const queueRequest = z.strictObject({
  person: personName,
  order: z.enum(["uncertain", "random", "imported", "second", "disputed"]),
  count: z.int().min(1).max(100).default(10),
  /** Posts that the page already holds. */
  except: z.array(z.int()).max(20_000).default([]),
});

export const searchRequest = z.strictObject({
  text: z.string().max(500).default(""),
  state: z.enum(["open", "labelled", "disputed", "skipped", "deleted"]).optional(),
  /** Continues after the post with this id. */
  after: z.coerce.number().int().default(0),
});

export const tagRequest = z.strictObject({
  model: modelName.default("bundled"),
  texts: z.array(z.string()).max(1000, "Paste at most 1,000 posts, or drop in a file."),
});

/** How to read an upload. No option may name a file on the server. */
const uploadOptions = readOptions.omit({ posts: true });

export const summaryOptions = uploadOptions.extend({
  ...countOptions.pick({ dateField: true, dateOrder: true }).shape,
  model: modelName.default("bundled"),
});

export const behindRequest = z.strictObject({
  /** The entity's place in the file's summary. */
  entity: z.coerce.number().int().min(0),
  from: z.coerce.number().int().min(0).default(0),
});

export const taggedExport = z.discriminatedUnion("what", [
  z.strictObject({ what: z.literal("report"), to: z.enum(REPORT_FORMATS) }),
  z.strictObject({ what: z.literal("tagged"), to: z.enum(["xlsx", "csv", "jsonl", "html"]) }),
]);

export const importOptions = uploadOptions.extend({
  person: personName.optional().describe("who made the file's labels (default: the file's name)"),
  dropRetweets: z.boolean().optional().describe("leave out retweets"),
  dropDuplicates: z.boolean().optional().describe("leave out copies of a post that is already in the project"),
  ignoreLabels: z.boolean().optional().describe("take the posts without their labels"),
  matchText: z.boolean().optional().describe("take posts with one text for one post, whatever their other fields"),
  importer: personName.optional().describe("who is importing, for the history"),
  replacing: z.string().optional().describe("the preview's `replacing`, without which no labels are replaced"),
});

export type ImportOptions = z.input<typeof importOptions>;
export type SummaryOptions = z.input<typeof summaryOptions>;
export type TaggedExport = z.output<typeof taggedExport>;
export type ModelName = z.output<typeof modelName>;
export type ModelChoice = NonNullable<z.output<typeof choiceRequest>["choice"]>;
export type EntityType = z.output<typeof entityType> & { choice?: ModelChoice };
export type SaveKind = z.output<typeof saveKind>;
export type ChangeKind = NonNullable<z.output<typeof historyRequest>["kind"]>;
export type Save = z.output<typeof saveRequest>;
export type QueueOrder = z.output<typeof queueRequest>["order"];
export type PostState = NonNullable<z.output<typeof searchRequest>["state"]>;
export type ScoredSpan = LabelledSpan & { score?: number };

/** The states that are counted. A deleted post is kept only so that it can be brought back. */
export type Counts = Record<Exclude<PostState, "deleted">, number>;

/** The types that were renamed or merged when the label set reached `version`. */
export interface Renaming {
  version: number;
  names: [from: string, to: string][];
}

/** What one person last said about a post. */
export type Annotation = Pick<Save, "id" | "person" | "entities"> & { kind: SaveKind };

export interface PostView {
  id: number;
  text: string;
  state: PostState;
  /** Oldest first. */
  annotations: Annotation[];
  /** What training and export use: the ruling, or the labels that everyone agrees on. */
  gold: LabelledSpan[] | null;
  suggestions: ScoredSpan[];
  /** The project's `version` when this was read. */
  version: number;
  typesVersion: number;
}

export interface Change {
  id: number;
  kind: ChangeKind;
  person: string;
  /** In ISO 8601. */
  time: string;
  /** Empty if whoever undid it gave no name. */
  undoneBy: string | null;
  /** What an import, or a change to the types, did. */
  summary?: string;
  /** What a save said. */
  post?: TaggedText & { id: number };
}

/** What came of reading a file. Its outline is given even if it failed, since another column or sheet may do. */
export interface Reading<Result> {
  outline: Outline;
  result?: Result;
  problem?: string;
}

/** What an import will do, or did. The numbers count posts. */
export interface ImportResult {
  added: number;
  known: number;
  dropped: number;
  /** Of those added, the ones whose text is already in the project with other fields. */
  lookalikes: number;
  labelled: number;
  /** The name that the labels carry. */
  person: string;
  /** Posts on which that person had other labels. */
  replaced: number;
  /** A hash of those labels. */
  replacing: string;
  disputed: number;
  addedTypes: string[];
  removedTypes: string[];
  first: TaggedText[];
  warnings: string[];
}

export interface Run {
  /** The project's revision when training began. */
  revision: number;
  typesVersion: number;
  /** Each type that was learnt, with the training posts that hold it and the bundled model's held-out F1 on it. */
  types: { name: string; posts: number; bundledF1: number }[];
  trainedOn: number;
  heldOut: number;
  scores: Scores;
  /** The bundled model's F1 on the same held-out posts. */
  bundledF1: number;
  /** Held-out posts that the bundled model learnt from, which flatter it and any model that starts from it. */
  seenByBundled: number;
}

export interface Review {
  revision: number;
  typesVersion: number;
  curve: { posts: number; f1: number }[];
  /** Labelled posts that a model which never saw them confidently reads otherwise, surest first. */
  suspects: { post: number; confidence: number; gold: LabelledSpan[]; predicted: ScoredSpan[] }[];
}

/** Where a type's suggestions come from. */
export interface TypeSource {
  type: string;
  /** The models that know the type, the better first. */
  models: ModelName[];
  /** The one in use. */
  model?: ModelName;
}

export interface Status {
  id: string;
  name: string;
  types: EntityType[];
  typesVersion: number;
  renamings: Renaming[];
  people: string[];
  counts: Counts;
  /** Grows with every change, and every undo. */
  version: number;
  /** Grows whenever the training data changes. */
  revision: number;
  run?: Run;
  reviewed?: number;
  sources: TypeSource[];
  manual: boolean;
  activity?: "training" | "reviewing";
  /** Training was due, but no training post has an entity. */
  needsEntities: boolean;
  trainingError?: string;
  formats: readonly string[];
}

export interface Pair extends Agreement {
  people: [string, string];
}

export interface TaggedText {
  text: string;
  entities: ScoredSpan[];
}

export interface Tagged {
  labels: readonly string[];
  posts: TaggedText[];
}

export interface FileSummary {
  id: string;
  labels: readonly string[];
  posts: number;
  /** Most mentioned first. */
  entities: { label: string; name: string; count: number }[];
}

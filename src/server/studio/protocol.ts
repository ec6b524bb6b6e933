// What the page and the server say to each other. The page imports only the types.
import * as z from "zod";
import { readOptions } from "../../corpus/options.ts";
import type { Agreement } from "../../evaluate/agreement.ts";
import type { LabelledSpan, Scores } from "../../evaluate/score.ts";
import { COMMAND_KEYS, MOST_TYPES } from "./taxonomy.ts";

const personName = z
  .string()
  .trim()
  .regex(/^[^\p{Cc}\p{Cs}]{1,80}$/u, "give a name of 1 to 80 characters");

export const typeName = z.string().regex(/^[^\s\p{Cc}\p{Cs}]{1,60}$/u, "give 1 to 60 characters without spaces");

const entityType = z.strictObject({
  name: typeName,
  key: z
    .string()
    .regex(/^[0-9a-z]?$/, "give one digit or small letter")
    .refine((key) => !key || !COMMAND_KEYS.includes(key), `the keys ${[...COMMAND_KEYS].join(", ")} are taken`),
  /** The name that the type had until now, if it is being renamed. */
  was: z.string().optional(),
});

export const typesRequest = z.strictObject({
  /** The version of the label set that the change was made on. */
  base: z.int(),
  types: z.array(entityType).min(1).max(MOST_TYPES),
});

/**
 * A `label` is one person's reading of a post and a `ruling` settles between readings. A `skip` sets the post aside,
 * and `withdraw` takes back whatever the person last said.
 */
export const saveRequest = z.strictObject({
  /** Chosen by the sender, so that a save sent twice counts once. */
  id: z.string().regex(/^[\w-]{8,64}$/),
  post: z.int(),
  person: personName,
  kind: z.enum(["label", "skip", "withdraw", "ruling"]),
  /** The id of the last save that the sender saw: the person's own on this post, or anyone's for a ruling. */
  base: z.string().max(64).nullable(),
  entities: z.array(z.object({ start: z.int().min(0), end: z.int(), label: z.string() })).default([]),
});

export const queueRequest = z.strictObject({
  person: personName,
  order: z.enum(["uncertain", "random", "imported", "second"]),
  count: z.int().min(1).max(100).default(10),
  /** Posts that the page already holds. */
  except: z.array(z.int()).max(5000).default([]),
});

export const searchRequest = z.strictObject({
  text: z.string().max(500).default(""),
  state: z.enum(["open", "labelled", "disputed", "skipped"]).optional(),
  /** Continues after the post with this id. */
  after: z.coerce.number().int().default(0),
});

const modelName = z.enum(["bundled", "project"]).default("bundled");

export const tagRequest = z.strictObject({
  model: modelName,
  texts: z.array(z.string()).max(1000, "paste at most 1,000 posts, or drop in a file"),
});

/** How to read an upload. No option may name a file on the server. */
const uploadOptions = readOptions.omit({ posts: true });

export const summaryOptions = uploadOptions.extend({ model: modelName });

export const importOptions = uploadOptions.extend({
  person: personName.optional().describe("who made the file's labels (default: the file's name)"),
  dropRetweets: z.boolean().optional().describe("leave out retweets"),
  dropDuplicates: z.boolean().optional().describe("leave out copies of a post that is already in the project"),
  ignoreLabels: z.boolean().optional().describe("take the posts without their labels"),
});

export type ImportOptions = z.input<typeof importOptions>;
export type ModelName = z.output<typeof modelName>;
export type EntityType = z.output<typeof entityType>;
export type Save = z.output<typeof saveRequest>;
export type QueueOrder = z.output<typeof queueRequest>["order"];
export type PostState = NonNullable<z.output<typeof searchRequest>["state"]>;
export type ScoredSpan = LabelledSpan & { score?: number };

/** What one person last said about a post. */
export type Annotation = Pick<Save, "id" | "person" | "kind" | "entities">;

export interface PostView {
  id: number;
  text: string;
  state: PostState;
  /** Oldest first. */
  annotations: Annotation[];
  /** What training and export use: the ruling, or the labels that everyone agrees on. */
  gold: LabelledSpan[] | null;
  suggestions: ScoredSpan[];
}

export interface ImportResult {
  added: number;
  known: number;
  dropped: number;
  labelled: number;
  warnings: string[];
}

export interface Run {
  /** The project's revision when training began. */
  revision: number;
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
  curve: { posts: number; f1: number }[];
  /** Labelled posts that a model which never saw them confidently reads otherwise, surest first. */
  doubts: { post: number; confidence: number; gold: LabelledSpan[]; predicted: ScoredSpan[] }[];
}

export interface Status {
  id: string;
  name: string;
  types: EntityType[];
  typesVersion: number;
  counts: Record<PostState, number>;
  /** Grows whenever the training data changes. */
  revision: number;
  run?: Run;
  reviewed?: number;
  suggestingFrom: ModelName;
  activity?: "training" | "reviewing";
  trainingError?: string;
  formats: { readable: readonly string[]; writable: readonly string[] };
}

export interface Pair extends Agreement {
  people: [string, string];
}

export interface SuspectLabel {
  post: PostView;
  predicted: ScoredSpan[];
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
  labels: readonly string[];
  posts: number;
  /** Most mentioned first. */
  entities: { label: string; name: string; count: number; posts: number; examples: TaggedText[] }[];
}

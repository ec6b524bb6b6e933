// A system's entities, as spans of the gold posts.
import { type Document, type Entity, labelsOf } from "../core/document.ts";
import { MixtagError } from "../core/errors.ts";
import type { FindOptions } from "../core/model/find-options.ts";
import type { ModelData } from "../core/model/model.ts";
import type { Control } from "../core/options.ts";
import { isJoinedTokens, withoutFalseSpaces } from "../core/text/unspaced.ts";
import { batches } from "../core/util/batches.ts";
import { pause } from "../core/util/pause.ts";
import { labelsGiven } from "../rules/rules.ts";
import { lineUp } from "./line-up.ts";

/** What scoring needs of a `Tagger`. */
export interface Predictor {
  readonly data: ModelData;
  tagAll(posts: readonly Document[], options?: FindOptions): Promise<Entity[][]>;
  /** In place of `tagAll`, where the posts can be shared among threads or machines. */
  tagBatches?(posts: readonly Document[], options: FindOptions): AsyncIterable<readonly Document[]>;
}

/** A model to run, or its output: one document for each gold post. */
export type System = Predictor | readonly Document[];

const BATCH = 256;

export const isModel = (system: System): system is Predictor => !Array.isArray(system);

export function typesOffered(system: System, { values }: FindOptions = {}): string[] {
  return isModel(system) ? labelsGiven(system.data, values) : labelsOf(system);
}

/**
 * What a model may see of a gold post: no label, and the spans only if its job is to type them. Tokens tell where names
 * end, so it gets them only where the post has no text of its own, or where something is given for each token.
 */
function question(gold: Document, { data }: Predictor): Document {
  const { entities = [], tags: _tags, labelled: _labelled, ...post } = gold;
  if (data.kind === "typing") return { ...post, entities: entities.map((entity) => ({ ...entity, label: "" })) };
  const written = withoutFalseSpaces(post);
  const readsColumns =
    data.kind === "linear" && (post.attributes || (post.columns && /column\(/.test(JSON.stringify(data.recipe))));
  const keepsTokens = data.plain || readsColumns || (written === post && isJoinedTokens(post));
  return keepsTokens ? written : { text: written.text };
}

async function* answers(
  model: Predictor,
  posts: readonly Document[],
  options: FindOptions,
): AsyncGenerator<readonly Document[]> {
  if (model.tagBatches) return yield* model.tagBatches(posts, options);
  for await (const batch of batches(posts, BATCH)) {
    yield (await model.tagAll(batch, options)).map((entities, index) => ({ ...batch[index], entities }));
  }
}

async function runModel(
  model: Predictor,
  gold: readonly Document[],
  options: FindOptions,
  control: Control,
): Promise<Document[]> {
  const found: Document[] = [];
  for await (const batch of answers(
    model,
    gold.map((post) => question(post, model)),
    options,
  )) {
    found.push(...batch);
    control.onProgress?.({ task: "scoring posts", done: found.length, total: gold.length });
    await pause(control.signal);
  }
  return found;
}

/** The entities that a system gives each gold post. */
export async function predict(
  system: System,
  gold: readonly Document[],
  options: FindOptions,
  control: Control,
): Promise<Entity[][]> {
  const posts = isModel(system) ? await runModel(system, gold, options, control) : system;
  if (posts.length > 0 && posts.every(({ entities }) => !entities)) {
    const remedy = "Give a system's output, such as that of `mixtag tag`.";
    throw new MixtagError(
      "input",
      "These posts hold no predictions.",
      remedy,
      posts[0].source && { file: posts[0].source.file },
    );
  }
  const { minScore = 0 } = options;
  const found = lineUp(gold, posts, (message) => control.onWarning?.(message));
  return found.map((entities) => entities.filter(({ score = 1 }) => score >= minScore));
}

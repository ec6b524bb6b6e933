import * as z from "zod";
import { type Control, parseWith } from "../../core/options.ts";
import { mapInOrder } from "../../core/util/in-order.ts";
import { promptBatches } from "../../core/util/prompt-batches.ts";
import { Cleaner, cleanOptions } from "../../corpus/clean.ts";
import type { ListOptions } from "../../rules/options.ts";
import { labelsGiven } from "../../rules/rules.ts";
import type { ModelSource } from "../../tagger/load.ts";
import { tagOptions } from "../../tagger/options.ts";
import { checkStream, LINKED_STEP, type Post, type TaggedDocument, Tagger } from "../../tagger/tagger.ts";
import { load, withListFiles } from "../host/models.ts";
import { checkRunnerOptions, runnerOptions } from "../parallel/options.ts";
import { openParallelTagger } from "./parallel-tagger.ts";

export const tagStreamOptions = z.strictObject({
  ...cleanOptions.omit({ dropUnlabelled: true }).shape,
  ...tagOptions.shape,
  ...runnerOptions.shape,
});

export type TagStreamOptions = z.input<typeof tagStreamOptions> &
  ListOptions &
  Control & { model?: ModelSource | Tagger };

/** Posts one by one, or in arrays as `streamCorpus` gives them. */
export type Posts = Iterable<Post | readonly Post[]> | AsyncIterable<Post | readonly Post[]>;

/** A batch is work for some milliseconds on a thread. A longer one suits crossing a network. */
const BATCH = { thread: 256, queue: 1024 };

/** Like `tagStream`, in arrays, which saves a promise for each post. `writeCorpus` takes the result. */
export async function* tagBatches(posts: Posts, options: TagStreamOptions = {}): AsyncGenerator<TaggedDocument[]> {
  checkStream(posts);
  const { model, signal, onProgress, onWarning, gazetteer, ignore, fuzzy, retype, ...plain } = options;
  const { threads, queue, queueWait, dropRetweets, dropDuplicates, map, dropLabels, ...settings } = parseWith(
    tagStreamOptions,
    plain,
  );
  checkRunnerOptions({ threads, queue, queueWait });
  const opened = model instanceof Tagger ? model : await load(model, { threads, signal, onProgress });
  const tagger = await withListFiles(opened, { gazetteer, ignore, fuzzy, retype });
  const renaming = (map || dropLabels) && { map, dropLabels, labels: settings.labels };
  if (renaming) {
    const { checkNames } = await import("../../evaluate/select.ts");
    checkNames(labelsGiven(tagger.data, settings.values), renaming, { onWarning });
    // They are the names after renaming.
    settings.labels = undefined;
  }
  const renamer = renaming && new Cleaner(renaming);
  const filter = dropRetweets || dropDuplicates ? new Cleaner({ dropRetweets, dropDuplicates }) : undefined;
  // Refuses a bad option before any input is read or any job sent.
  await tagger.tagAll([], settings);
  const parallel = await openParallelTagger(tagger, settings, { threads, queue, queueWait }, { signal, onWarning });
  try {
    let done = 0;
    const size = queue ? BATCH.queue : settings.link && !tagger.isBatched ? LINKED_STEP : BATCH.thread;
    const tagged = mapInOrder(promptBatches(posts, size), parallel, async (read) => {
      const batch = filter
        ? filter.clean(read.map((post) => (typeof post === "string" ? { text: post } : post)))
        : read;
      const found = await parallel.tag(batch);
      const documents = batch.map((post, index) => tagger.withEntities(post, found[index]));
      return renamer ? (renamer.clean(documents) as TaggedDocument[]) : documents;
    });
    for await (const documents of tagged) {
      signal?.throwIfAborted();
      done += documents.length;
      onProgress?.({ task: "posts tagged", done, detail: parallel.detail });
      if (documents.length > 0) yield documents;
    }
    if (filter?.losses) onWarning?.(filter.losses);
  } finally {
    await parallel.close();
  }
}

/**
 * Each post with its entities, in order and in flat memory. A large input is spread over every core, or over the
 * workers of `queue`; the results are the same wherever they are made.
 */
export async function* tagStream(posts: Posts, options?: TagStreamOptions): AsyncGenerator<TaggedDocument> {
  for await (const documents of tagBatches(posts, options)) yield* documents;
}

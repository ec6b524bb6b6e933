import { MixtagError } from "../../../core/errors.ts";
import type { Classifier, ClassifierOpener, Scorer } from "../../../core/model/classifier.ts";
import type { Host } from "../../../core/model/model.ts";
import { windowsOf } from "../encoder/windows.ts";

export function classifierOn(host: Host, ...request: Parameters<ClassifierOpener>): Promise<Classifier> {
  if (host.classifier) return host.classifier(...request);
  throw new MixtagError("model", "Transformers run only in Node.", "Make a compact model with `mixtag distill`.");
}

/**
 * For each post, given as the ids of each of its words, [pieces × tags] logits. A post of more than `capacity` pieces
 * is read in overlapping windows.
 */
export async function scorePieces(
  score: Scorer,
  posts: readonly (readonly (readonly number[])[])[],
  capacity: number,
  signal?: AbortSignal,
): Promise<Float32Array[]> {
  const windows = posts.flatMap((words, post) => {
    const sizes = words.map(({ length }) => length);
    const starts = [0];
    for (const size of sizes) starts.push(starts[starts.length - 1] + size);
    return windowsOf(sizes, capacity).map(({ start, end, keepStart, keepEnd }) => ({
      post,
      ids: words.slice(start, end).flat(),
      // In pieces, from the start of the post.
      offset: starts[start],
      from: starts[keepStart],
      to: starts[keepEnd],
      total: starts[words.length],
    }));
  });
  const sequences = windows.map(({ ids }) => ids);
  const scored = await score(sequences, signal);
  const logits = posts.map(() => new Float32Array());
  for (const [index, { post, ids, offset, from, to, total }] of windows.entries()) {
    const tags = scored[index].length / ids.length;
    if (from === 0) logits[post] = new Float32Array(total * tags);
    logits[post].set(scored[index].subarray((from - offset) * tags, (to - offset) * tags), from * tags);
  }
  return logits;
}

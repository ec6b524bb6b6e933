import type { Document } from "../../core/document.ts";
import { EntityCounter, nameKey } from "../../corpus/summary.ts";
import type { Tagger } from "../../tagger/tagger.ts";
import type { FileSummary, TaggedText } from "./protocol.ts";

const TOP_OF_EACH_TYPE = 50;
const EXAMPLES = 50;

const keyOf = (label: string, name: string): string => `${label} ${nameKey(name)}`;

/** The most-mentioned entities of some posts, each with the first posts that mention it. */
export async function summarize(tagger: Tagger, batches: AsyncIterable<Document[]>): Promise<FileSummary> {
  const counter = new EntityCounter();
  const behind = new Map<string, { posts: number; examples: TaggedText[] }>();
  for await (const batch of batches) {
    for (const [at, entities] of (await tagger.tagAll(batch)).entries()) {
      const post = { text: batch[at].text, entities };
      counter.add(post);
      for (const key of new Set(entities.map(({ label, text }) => keyOf(label, text)))) {
        const found = behind.get(key) ?? { posts: 0, examples: [] };
        behind.set(key, found);
        if (found.posts++ < EXAMPLES) found.examples.push(post);
      }
    }
  }
  const entities = counter.summary(TOP_OF_EACH_TYPE).flatMap(({ label, names }) =>
    names.map(({ name, count }) => ({
      label,
      name,
      count,
      posts: 0,
      examples: [],
      ...behind.get(keyOf(label, name)),
    })),
  );
  return { labels: tagger.labels, posts: counter.posts, entities: entities.sort((a, b) => b.count - a.count) };
}

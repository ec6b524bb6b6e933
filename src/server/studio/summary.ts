import { type Document, entityAt } from "../../core/document.ts";
import type { Tagger } from "../../tagger/tagger.ts";
import type { FileSummary } from "./protocol.ts";

const TOP_OF_EACH_TYPE = 50;
const EXAMPLES = 50;

/** The most-mentioned things of some posts, each with a sample of the posts that name it. */
export async function summarize(tagger: Tagger, batches: AsyncIterable<Document[]>): Promise<FileSummary> {
  async function* tagged(): AsyncGenerator<Document[]> {
    for await (const batch of batches) {
      const found = await tagger.tagAll(batch, { link: true });
      yield batch.map((post, at) => ({ ...post, entities: found[at] }));
    }
  }
  const { buildReport } = await import("../../report/build.ts");
  const report = await buildReport(tagged(), { top: TOP_OF_EACH_TYPE, examples: EXAMPLES, dateField: "none" });
  const entities = report.things.flatMap(({ type: label, name, mentions, posts, retweets, examples }) => {
    const marked = examples?.map(({ text, spans }) => ({
      text,
      entities: spans.map(([start, end]) => entityAt(text, { start, end }, label)),
    }));
    return marked ? { label, name, count: mentions, posts: posts + retweets, examples: marked } : [];
  });
  return { labels: tagger.labels, posts: report.posts + report.retweets, entities };
}

import { expect, test } from "vitest";
import { fromTokens } from "../../../src/core/document.ts";
import { type Progress, type TaggedDocument, tagStream } from "../../../src/node.ts";
import { travelModel, travelPosts } from "../../support/travel-model.ts";

const model = await travelModel();

async function drain(documents: AsyncIterable<TaggedDocument>): Promise<TaggedDocument[]> {
  const all: TaggedDocument[] = [];
  for await (const document of documents) all.push(document);
  return all;
}

/** Strings, records and posts with tokens of their own, in turn. */
function postAt(index: number) {
  const [text] = travelPosts(1, index);
  return [text, { text, fields: { id: index } }, fromTokens(text.replace("a ", "a_").split(" "))][index % 3];
}

test("threads join in on a large input, and change nothing in the output", async () => {
  let end = Number.POSITIVE_INFINITY;
  function* posts() {
    for (let index = 0; index < end; index++) yield postAt(index);
  }
  function onProgress({ done, detail }: Progress): void {
    if (detail === "on 3 threads") end = Math.min(end, done + 6000);
  }
  const options = { offsets: "codepoint" } as const;
  let count = 0;
  for await (const document of tagStream(posts(), { model, threads: 3, onProgress, ...options })) {
    const post = postAt(count++);
    if (count > end - 6000) expect(document).toEqual(model.withEntities(post, model.tag(post, options)));
  }
  expect(count).toBe(end);
});

test("a small input starts no thread", async () => {
  let started = 0;
  const count = (): number => started++;
  process.on("worker", count);
  const documents = await drain(tagStream(travelPosts(2000), { model, threads: 4 }));
  process.off("worker", count);
  expect(documents.map(({ text }) => text)).toEqual(travelPosts(2000));
  expect(started).toBe(0);
});

test("an endless input can be cancelled", async () => {
  function* posts() {
    for (let index = 0; ; index++) yield postAt(index);
  }
  const controller = new AbortController();
  const onProgress = ({ done }: Progress) => done > 5000 && controller.abort();
  const tagging = drain(tagStream(posts(), { model, threads: 2, signal: controller.signal, onProgress }));
  await expect(tagging).rejects.toMatchObject({ name: "AbortError" });
});

test.each([
  [{ threads: 0 }, /threads/],
  [{ queue: "localhost" }, /redis:\/\//],
  [{ labels: ["CITY"] }, /no label "CITY"/],
])("%j is refused even without input", async (options, message) => {
  await expect(drain(tagStream([], { model, ...options }))).rejects.toThrow(message);
});

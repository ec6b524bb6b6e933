import { expect, test } from "vitest";
import { entityAt, fromTokens } from "../../../../src/core/document.ts";
import { SCORE_UNIT } from "../../../../src/core/model/encoder.ts";
import { TagSet } from "../../../../src/core/sequence/tag-set.ts";
import { seededRandom } from "../../../../src/core/util/random.ts";
import { singleThreadPool } from "../../../../src/core/wasm/thread-pool.ts";
import { scoreEntities } from "../../../../src/evaluate/score.ts";
import { type DenseExample, Head, trainHead } from "../../../../src/models/neural/encoder/head.ts";

const DIMENSIONS = 6;

/** Word 0 is an entity, whose type is set by the post's first word: no token's vector gives its label alone. */
function examples(count: number, seed: number): DenseExample[] {
  const random = seededRandom(seed);
  return Array.from({ length: count }, () => {
    const words = [
      1 + Math.floor(2 * random()),
      ...Array.from({ length: 5 }, () => [0, 3, 4, 5][Math.floor(4 * random())]),
    ];
    const { text, tokens } = fromTokens(words.map(String));
    const entities = tokens
      .filter((_, at) => words[at] === 0)
      .map((token) => entityAt(text, token, words[0] === 1 ? "A" : "B"));
    const vectors = Int8Array.from({ length: words.length * DIMENSIONS }, (_, at) =>
      words[Math.floor(at / DIMENSIONS)] === at % DIMENSIONS ? 100 : 10 * random(),
    );
    return { document: { text, tokens, entities }, vectors };
  });
}

const train = (signal?: AbortSignal) =>
  trainHead({
    labels: ["A", "B"],
    dimensions: DIMENSIONS,
    examples: examples(200, 1),
    dev: examples(30, 2),
    options: { width: 16, hidden: 16, batch: 48, learningRate: 0.02, dropout: 0.05 },
    pool: singleThreadPool(),
    control: { signal },
  });

test("learns labels that depend on distant context, the same way each time", async () => {
  const data = await train();
  const head = new Head(data);
  const unseen = examples(50, 3);
  const documents = unseen.map(({ document }) => document);
  const found = head.find(unseen);
  expect(
    scoreEntities(
      documents.map(({ entities = [] }) => entities),
      found,
    ).f1,
  ).toBeGreaterThan(0.97);

  const [marginals] = head.marginals(unseen);
  expect(marginals).toHaveLength(6 * 5);
  expect(marginals.subarray(25).reduce((sum, value) => sum + value)).toBeCloseTo(1, 4);
  expect(await train()).toEqual(data);
});

test("stops when cancelled", async () => {
  await expect(train(AbortSignal.abort())).rejects.toMatchObject({ name: "AbortError" });
});

test("starts from a fine-tuned transformer's answers, under the corpus's own labels", async () => {
  const scored = new TagSet(["PERSON", "PLACE", "WORK", "PRODUCT"]);
  /** A post whose words are the tags that the transformer is sure of. */
  const read = (text: string, ...marks: [word: number, label: string][]): DenseExample => {
    const words = text.split(" ");
    const post = fromTokens(words);
    const entities = marks.map(([word, label]) => entityAt(post.text, post.tokens[word], label));
    const vectors = words.flatMap((word) => scored.names.map((tag) => (tag === word ? 0 : -8 * SCORE_UNIT)));
    return { document: { ...post, entities }, vectors: Int8Array.from(vectors) };
  };
  const data = await trainHead({
    labels: ["where", "who", "work"],
    dimensions: scored.size,
    scored,
    examples: [1, 2, 3].map(() => read("O B-PERSON O B-PLACE B-PRODUCT", [1, "who"], [3, "where"])),
    options: { iterations: 1, learningRate: 1e-9 },
    pool: singleThreadPool(),
  });
  // It has seen no name of two words, and no work; it has seen that products are not wanted.
  const [found] = new Head(data).find([read("B-PLACE I-PLACE O B-PRODUCT B-WORK B-PERSON")]);
  expect(found.map(({ text, label }) => `${text} ${label}`)).toEqual([
    "B-PLACE I-PLACE where",
    "B-WORK work",
    "B-PERSON who",
  ]);
});

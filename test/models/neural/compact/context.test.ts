import { expect, test } from "vitest";
import { entityAt } from "../../../../src/core/document.ts";
import { encodeModel } from "../../../../src/core/model/file.ts";
import { seededRandom } from "../../../../src/core/util/random.ts";
import { exampleOf } from "../../../../src/models/neural/network/example.ts";
import { load } from "../../../../src/node/host/models.ts";
import { BASE_LABELS, f1On, posts, trainBase, wordOf } from "./support.ts";

const options = { width: 16, hidden: 16, batch: 64, learningRate: 0.01, iterations: 6 };
const open = async (job) => load(await encodeModel(await trainBase({ options, ...job })));

test("a listed name of ordinary words is found, though no training post held it", async () => {
  // Every word is in as many listed pairs as unlisted ones, so only the match tells them apart.
  const pairs = Array.from({ length: 900 }, (_, at) => ({
    name: `${wordOf("THING", Math.floor(at / 30))} ${wordOf("DRUG", at % 30)}`,
    isListed: (Math.floor(at / 30) * 7 + (at % 30) * 3) % 11 < 4,
  }));
  const documents = pairs.map(({ name, isListed }) => {
    const text = `we saw ${name} today`;
    return { text, entities: isListed ? [entityAt(text, { start: 7, end: 7 + name.length }, "WORK")] : [] };
  });
  const job = { labels: ["WORK"], examples: documents.filter((_, at) => at % 7 > 0).map(exampleOf) };
  const unseen = documents.filter((_, at) => at % 7 === 0);
  const names = { titles: pairs.filter(({ isListed }) => isListed).map(({ name }) => name) };
  expect(f1On(await open({ ...job, names }), unseen)).toBeGreaterThan(0.95);
  expect(f1On(await open(job), unseen)).toBeLessThan(0.8);
});

test("a line break tells two names from one", async () => {
  const random = seededRandom(3);
  const documents = Array.from({ length: 300 }, (_, at) => {
    const [first, second] = [0, 0].map(() => wordOf("PERSON", Math.floor(random() * 30)));
    const text = `${first}${at % 2 ? "\n" : " "}${second}`;
    const spans =
      at % 2
        ? [
            [0, 8],
            [9, 17],
          ]
        : [[0, 17]];
    return { text, entities: spans.map(([start, end]) => entityAt(text, { start, end }, "PERSON")) };
  });
  const tagger = await open({ labels: ["PERSON"], examples: documents.slice(40).map(exampleOf) });
  expect(f1On(tagger, documents.slice(0, 40))).toBe(1);
});

test("an unknown word stands on its stem", async () => {
  const inflected = (documents) =>
    documents.map(({ text, entities }) => {
      const grown = text.replace(/ !$/, "er !");
      const stretch = ({ start, end, label }) =>
        entityAt(grown, { start, end: end === text.length - 2 ? end + 2 : end }, label);
      return { text: grown, entities: entities.map(stretch) };
    });
  expect(f1On(await open({}), inflected(posts(60, "unseen", BASE_LABELS)))).toBeGreaterThan(0.9);
});

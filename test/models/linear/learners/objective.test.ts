import { expect, test } from "vitest";
import { TagSet } from "../../../../src/core/sequence/tag-set.ts";
import { seededRandom } from "../../../../src/core/util/random.ts";
import { singleThreadPool } from "../../../../src/core/wasm/thread-pool.ts";
import { parseTemplates } from "../../../../src/models/linear/features/template.ts";
import { AttributeIndex } from "../../../../src/models/linear/learners/bags.ts";
import { prepareTask } from "../../../../src/models/linear/learners/fit.ts";
import { objective } from "../../../../src/models/linear/learners/likelihood.ts";
import { train } from "../../../../src/node.ts";
import { mixtag, scratch } from "../../../support/cli.ts";
import { madeUpPosts } from "../../../support/posts.ts";

test.each([
  ["CRF", false],
  ["MEMM", true],
])("the %s gradient equals finite differences", (_name, local) => {
  const random = seededRandom(4);
  const sentences = madeUpPosts(12).map((post, index) => ({
    document: {
      ...post,
      labelled: index % 3 ? undefined : ["PLACE"],
      attributes: post.tokens.map(() => [["real", random() - 0.5]]),
    },
    layers: {},
  }));
  const pool = singleThreadPool();
  const templates = parseTemplates(["lower[-1..1]", "case[-1]|case", "attributes"]);
  const task = prepareTask(
    { sentences, tags: new TagSet(["PERSON", "PLACE"]), templates, steps: new Map(), settings: {}, pool },
    new AttributeIndex(),
  );
  const evaluate = objective(task, local, task.design.transpose());
  const [weights, gradient, spare] = [0, 1, 2].map(() => pool.heap.floats(task.design.layout.size));
  weights.view.set(weights.view.map(() => random() - 0.5));
  evaluate(weights, gradient);
  for (let at = 0; at < weights.length; at += 3) {
    const lossAt = (change) => {
      weights.view[at] += change;
      const loss = evaluate(weights, spare);
      weights.view[at] -= change;
      return loss;
    };
    expect(Math.abs(gradient.view[at] - (lossAt(0.02) - lossAt(-0.02)) / 0.04)).toBeLessThan(0.01);
  }
});

const ATTRIBUTES = `O\tw=to\tlow
B-LOC\tw=New\tcap\tsim:0.7
I-LOC\tw=Delhi\tcap\tsim:1.5

B-PER\tw=Gita\tcap\tsim:-0.4
O\tw=\\:)\tlow

O\tw=New\tcap
O\tw=to\tlow\tsim:0.1
B-LOC\tw=Goa\tcap\tsim:2
`;

// The losses that python-crfsuite 0.9 reaches on this file.
test.each([
  [0, 1, 8.085785],
  [0.1, 0.05, 4.000657],
])("with c1 %d and c2 %d, an attribute file reaches CRFsuite's loss", async (l1, l2, loss) => {
  const path = scratch({ "train.txt": ATTRIBUTES });
  const { data } = await train(path("train.txt"), { from: "crfsuite", l1, l2 });
  expect(data.trained.entities.training.loss / loss).toBeCloseTo(1, 3);
});

/** The loss on made-up posts whose tokens each have the attributes `of` their word, given how often it occurs. */
async function lossWith(of, spec = {}, options = {}) {
  const posts = madeUpPosts(30);
  const wordsOf = ({ text, tokens }) => tokens.map(({ start, end }) => text.slice(start, end));
  const all = posts.flatMap(wordsOf);
  const corpus = posts.map((post) => ({
    ...post,
    attributes: wordsOf(post).map((word) => of(word, all.filter((other) => other === word).length)),
  }));
  const steps = [{ name: "entities", type: "tagger", crfsuite: true, features: { all: ["attributes"] }, ...spec }];
  const tagger = await train(corpus, { recipe: { steps }, ...options });
  const scores = corpus.flatMap(({ entities, ...post }) => tagger.tag(post).map(({ score }) => score));
  return { loss: tagger.data.trained.entities.training.loss, score: scores.reduce((sum, score) => sum + score) };
}

function expectAlike(a, b) {
  expect(a.loss / b.loss).toBeCloseTo(1, 3);
  expect(a.score / b.score).toBeCloseTo(1, 2);
}

test("three attributes that always occur together act as one with the value √3", async () => {
  expectAlike(
    await lossWith((word) => [`a=${word}`, `b=${word}`, `c=${word}`]),
    await lossWith((word) => [[word, Math.sqrt(3)]]),
  );
});

test("a penalty that grows with an attribute's count acts as a smaller value, unless the l2 option is given", async () => {
  const growing = { l2: 0.2, l2Exponent: 0.5 };
  expectAlike(
    await lossWith((word) => [word], growing),
    await lossWith((word, count) => [[word, count ** -0.25]], { l2: 0.2 }),
  );
  expectAlike(await lossWith((word) => [word], growing, { l2: 0.3 }), await lossWith((word) => [word], { l2: 0.3 }));
});

test("the command trains on attributes and tags them, and refuses raw text", () => {
  const path = scratch({ "train.txt": ATTRIBUTES });
  expect(mixtag(["train", path("train.txt"), "--from", "crfsuite", "--l2", "0.01", "-o", path("m")]).stderr).toMatch(
    /loss \d/,
  );
  const scores = mixtag(["eval", path("train.txt"), "--from", "crfsuite", "--model", path("m"), "--json"]);
  expect(JSON.parse(scores.stdout).f1).toBe(1);
  expect(mixtag(["tag", "--model", path("m"), "--text", "hi"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("--from crfsuite"),
  });
});

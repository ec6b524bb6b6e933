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

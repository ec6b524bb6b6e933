// What `train` refuses before it spends any time.
import { describe, expect, test } from "vitest";
import { matchTypes } from "../../src/models/training/development-set.ts";
import { fitClassifier, train } from "../../src/node.ts";
import { mixtag, scratch } from "../support/cli.ts";
import { madeUpPosts, marked } from "../support/posts.ts";

const POSTS = madeUpPosts(60);
const QUICK = { recipe: "linear", iterations: 5, threads: 1 };

test.each([
  [{ encoder: "no/such-model", layers: [99] }, /--encoder has no effect on the compact recipe.*--recipe encoder/],
  [{ resources: "." }, /--resources has no effect/],
  [{ vectors: "v" }, /--vectors has no effect/],
  [{ recipe: "compact-scratch", extend: true }, /--extend has no effect/],
  [{ recipe: "linear", classifier: "knn" }, /--classifier has no effect.*--recipe typing/],
  [{ recipe: "linear", dropout: 0.5 }, /--dropout has no effect/],
  [{ recipe: "linear", vectors: "v" }, /--vectors has no effect/],
  [{ recipe: "linear", exclude: POSTS }, /--exclude has no effect/],
  [{ recipe: "linear", resources: "no/such/folder" }, /none of the recipe's resources/],
  [{ cost: 1 }, /--cost has no effect.*crf learner.*--learner mira or svm/],
  [{ learner: "mira", l2: 1 }, /--l2 has no effect/],
  [{ recipe: "encoder", l1: 1 }, /--l1 has no effect/],
  [{ recipe: "typing", classifier: "knn", cost: 2 }, /--cost has no effect.*knn/],
  [{ recipe: "typing", iterations: 2 }, /--iterations has no effect/],
  [{ recipe: { kind: "compact", names: "lists" } }, /from scratch/],
  [{ map: { PRESON: "PER" } }, /no type "PRESON"/],
])("%# is refused", async (options, message) => {
  await expect(train(POSTS, options)).rejects.toThrow(message);
});

test("a classifier refuses another's setting", () => {
  expect(() => fitClassifier("knn", [[0], [1]], ["a", "b"], { cost: 2 })).toThrow(/no setting "cost"/);
});

test("a network's options override its recipe", async () => {
  const options = { recipe: "compact-scratch", width: 16, hidden: 8, iterations: 1, threads: 1 };
  expect((await train(POSTS.slice(0, 8), options)).data.readers[0].network.shape).toMatchObject({
    width: 16,
    hidden: 8,
  });
});

describe("the development set", () => {
  const renamed = (map) =>
    madeUpPosts(30, 2).map((post) => ({
      ...post,
      entities: post.entities.map((entity) => ({ ...entity, label: map[entity.label] ?? entity.label })),
    }));

  test.each([{ PERSON: "who", PLACE: "where" }, { PLACE: "CITY" }])("named otherwise, %j, is refused", async (map) => {
    for (const recipe of ["compact", "linear", "encoder", "typing"]) {
      await expect(train(POSTS, { recipe, dev: renamed(map) })).rejects.toThrow(/development posts have.*--map/);
    }
  });

  test("can be renamed", async () => {
    const tagger = await train(POSTS, { ...QUICK, dev: renamed({ PLACE: "CITY" }), map: { CITY: "PLACE" } });
    expect(tagger.labels).toEqual(["PERSON", "PLACE"]);
  });

  test("may differ in rare types, and is not judged on a common one that it leaves out", () => {
    const dev = [...madeUpPosts(30, 2), ...marked("ate [FOOD dal]")];
    expect(matchTypes([...POSTS, ...marked("saw [WORK Dune]")], dev)).toBe(dev);
    expect(matchTypes(POSTS, renamed({ PLACE: "PERSON" }))[0].labelled).toEqual(["PERSON"]);
  });

  test("is not the training set, nor without entities", async () => {
    await expect(train(POSTS, { dev: POSTS })).rejects.toThrow(/also a training post/);
    await expect(train(POSTS, { dev: marked("hello") })).rejects.toThrow(/no entity/);
  });
});

test("the command checks its output first", () => {
  const path = scratch({ "base.mixtag": "" });
  for (const output of ["-", path(), path("base.mixtag")]) {
    expect(mixtag(["train", "absent.conll", "--base", path("base.mixtag"), "-o", output]).status).toBe(2);
  }
});

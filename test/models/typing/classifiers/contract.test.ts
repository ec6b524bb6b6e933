import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { CLASSIFIERS, Classifier, fitClassifier } from "../../../../src/index.ts";
import { settingsFor } from "../../../../src/models/typing/classifiers/options.ts";
import { agreement, clouds } from "./support.ts";

const { train, test: held } = clouds({ spread: 0.1 });

describe.each(CLASSIFIERS)("%s", (name) => {
  const fit = (rows = train.rows, labels = train.labels, options = {}) =>
    fitClassifier(name, rows, labels, settingsFor(name, options));

  test("learns separate clouds", () => {
    expect(agreement(fit().predict(held.rows), held.labels)).toBeGreaterThan(0.93);
  });

  test("gives back labels as they were given", () => {
    const names = ["pear", "apple", "__proto__"];
    const classifier = fit(
      train.rows,
      train.labels.map((label) => names[label]),
    );
    expect(classifier.classes).toEqual(["__proto__", "apple", "pear"]);
    expect(
      agreement(
        classifier.predict(held.rows),
        held.labels.map((label) => names[label]),
      ),
    ).toBeGreaterThan(0.93);
  });

  test("one class, or one sample, is always the answer", () => {
    expect(fit([[1], [2]], ["a", "a"]).predict([[0], [9]])).toEqual(["a", "a"]);
    expect([...fit([[1, 2]], [7]).scores([[5, 5]])]).toEqual([1]);
  });

  test("one sample of each class is enough", () => {
    expect(fit([[0], [4]], [0, 1], { neighbours: 1 }).predict([[0], [4]])).toEqual([0, 1]);
  });

  test("constant columns do no harm, and with nothing else the commonest class wins", () => {
    const widen = (rows) => rows.map((row) => [0, ...row, 1]);
    expect(agreement(fit(widen(train.rows)).predict(widen(held.rows)), held.labels)).toBeGreaterThan(0.93);
    expect(fit(Array(9).fill([3, 3]), [0, 0, 1, 1, 1, 1, 1, 1, 2]).predict([[3, 3]])).toEqual([1]);
  });

  test("refuses NaN, infinity and wrong shapes, naming the place", () => {
    expect(() =>
      fit(
        [
          [1, 2],
          [3, Number.NaN],
        ],
        [0, 1],
      ),
    ).toThrow(/Row 1, column 1 is NaN/);
    expect(() => fit().predict([[0, 0, Number.POSITIVE_INFINITY, 0, 0]])).toThrow(/Row 0, column 2 is Infinity/);
    expect(() => fit([[1, 2], [3]], [0, 1])).toThrow(/Row 1 has 1 values/);
    expect(() => fit([[1], [2]], [0])).toThrow(/2 rows and 1 labels/);
    expect(() => fit([[1], [2]], [0, Number.NaN])).toThrow(/Label 1 is NaN/);
    expect(() => fit([], [])).toThrow(/nothing to learn/);
    expect(() => fit().predict([[1, 2]])).toThrow(/fitted on 5/);
    expect(fit().predict([])).toEqual([]);
  });

  test("survives saving and loading", async () => {
    const classifier = fit();
    const loaded = await Classifier.fromBytes(await classifier.toBytes());
    expect(loaded.scores(held.rows)).toEqual(classifier.scores(held.rows));
  });

  test("the same seed gives the same model, and a row's scores do not depend on its batch", () => {
    const all = fit().scores(held.rows.slice(0, 11));
    const again = fit();
    expect(held.rows.slice(0, 11).flatMap((row) => [...again.scores([row])])).toEqual([...all]);
  });

  test("balancing helps a rare class", () => {
    const overlapping = clouds({ rows: 600, columns: 1, classes: 2, spread: 1.5, seed: 4 }).train;
    const keep = (_, row) => overlapping.labels[row] === 0 || row % 8 === 1;
    const rows = overlapping.rows.filter(keep).map(([value]) => [Math.round(8 * value)]);
    const rare = (balance) =>
      fit(rows, overlapping.labels.filter(keep), { balance }).predict(rows).filter(Boolean).length;
    expect(rare(1)).toBeGreaterThan(rare(0));
  });

  test("scores are a distribution on any small input", () => {
    const value = fc.oneof(fc.integer({ min: -2, max: 2 }), fc.float({ min: -100, max: 100, noNaN: true }));
    const samples = fc.array(fc.tuple(fc.tuple(value, value), fc.nat(3)), { minLength: 1, maxLength: 30 });
    const holds = (pairs) => {
      const rows = pairs.map(([row]) => row);
      const classifier = fit(
        rows,
        pairs.map(([, label]) => label),
        { trees: 5 },
      );
      const scores = classifier.scores(rows);
      expect(scores.every((score) => score >= 0 && score <= 1)).toBe(true);
      expect(scores.reduce((sum, score) => sum + score)).toBeCloseTo(rows.length, 6);
    };
    fc.assert(fc.property(samples, holds), { seed: 1, numRuns: 25 });
  });
});

test("an unknown classifier or setting is refused", () => {
  expect(() => fitClassifier("svm", [[1]], [0])).toThrow(/Choose from logistic/);
  expect(() => fitClassifier("knn", [[1]], [0], { neighbours: 0 })).toThrow(/neighbours/);
});

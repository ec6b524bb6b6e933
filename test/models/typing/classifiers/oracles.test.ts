import { expect, test } from "vitest";
import { toMatrix } from "../../../../src/core/matrix/matrix.ts";
import { applyScaling, fitClassifier, standardScaling } from "../../../../src/index.ts";
import { SvmSolver } from "../../../../src/models/typing/classifiers/svm-solver.ts";
import { agreement, clouds, distance, dot } from "./support.ts";

const { train, test: held } = clouds({ rows: 300, spread: 1.2 });
const sum = (values) => values.reduce((total, value) => total + value, 0);

test.each([2, 3])("logistic regression of %i classes ends where the gradient is zero", (classes) => {
  const { rows, labels } = clouds({ classes, spread: 1.5 }).train;
  const shifted = rows.map(([first, ...rest]) => [Math.fround(3 * first + 2), ...rest]);
  const classifier = fitClassifier("logistic", shifted, labels, { cost: 0.05 });
  const scores = classifier.scores(shifted);
  for (let label = 0; label < classes; label++) {
    for (let column = 0; column <= 5; column++) {
      const loss = sum(
        shifted.map((row, at) => (scores[at * classes + label] - +(labels[at] === label)) * (row[column] ?? 1)),
      );
      const penalty = column < 5 ? ((classes === 2 ? 2 : 1) * classifier.data.state[label * 6 + column]) / 0.05 : 0;
      expect(Math.abs(loss + penalty) / rows.length).toBeLessThan(1e-3);
    }
  }
});

test.each([
  // Enough points for three levels of working sets, and enough columns to widen the smallest.
  [false, { rows: 1100, columns: 3, spread: 1.5 }],
  [true, { rows: 1100, columns: 3, spread: 1.5 }],
  [false, { rows: 500, columns: 90, spread: 5 }],
])("the SVM solver meets the optimality conditions (exponential: %s, %j)", (exponential, shape) => {
  const { rows, labels } = clouds({ ...shape, classes: 2 }).train;
  const lifted = (side) => toMatrix(exponential ? rows.map((row) => [...row, ...side(-dot(row, row) / 2)]) : rows);
  const solver = new SvmSolver(
    { rows: lifted((half) => [half, 1]), points: lifted((half) => [1, half]), exponential },
    rows.length,
  );
  const bounds = Float64Array.from(labels, (label, at) => (label ? 1 : -1) * (1 + (at % 3)));
  const { coefficients, bias } = solver.solve(Int32Array.from(rows.keys()), bounds);
  const kernel = (a, b) => (exponential ? 2 ** (-distance(a, b) / 2) : dot(a, b));
  expect(sum(coefficients)).toBeCloseTo(0, 6);
  for (const [at, row] of rows.entries()) {
    const share = coefficients[at] / bounds[at];
    const margin =
      Math.sign(bounds[at]) *
      coefficients.reduce((total, value, other) => (value ? total + value * kernel(row, rows[other]) : total), bias);
    expect(share >= 0 && share <= 1).toBe(true);
    if (share < 1) expect(margin).toBeGreaterThan(1 - 3e-3);
    if (share > 0) expect(margin).toBeLessThan(1 + 3e-3);
  }
});

test("an RBF SVM learns a ring, which a linear one cannot", () => {
  const ring = ({ rows }) => rows.map((row) => +(distance(row, train.rows[0]) > 12));
  const accuracy = (name) =>
    agreement(fitClassifier(name, train.rows, ring(train), { cost: 10 }).predict(held.rows), ring(held));
  expect(accuracy("svm-rbf")).toBeGreaterThan(Math.max(0.9, accuracy("svm-linear") + 0.05));
});

test.each(["svm-rbf", "svm-linear", "logistic"])("%s takes a repeated row as a higher cost", (name) => {
  const twice = fitClassifier(name, [...train.rows, ...train.rows], [...train.labels, ...train.labels], { cost: 0.5 });
  expect(twice.predict(held.rows)).toEqual(fitClassifier(name, train.rows, train.labels).predict(held.rows));
});

test("nearest neighbours vote as a full sort says", () => {
  const expected = held.rows.flatMap((row) => {
    const nearest = [...train.rows.keys()]
      .sort((a, b) => distance(row, train.rows[a]) - distance(row, train.rows[b]))
      .slice(0, 5);
    return [0, 1, 2].map((label) => nearest.filter((at) => train.labels[at] === label).length / 5);
  });
  expect([...fitClassifier("knn", train.rows, train.labels).scores(held.rows)]).toEqual(expected);
});

test("of equally near rows, the earliest vote", () => {
  const classifier = fitClassifier("knn", [[1], [-1], [1], [1], [-1], [-1], [-1]], [..."bbabaaa"], { neighbours: 4 });
  expect([...classifier.scores([[0]])]).toEqual([0.25, 0.75]);
});

test("naive Bayes multiplies Gaussian densities", () => {
  const [row] = held.rows;
  const joint = [0, 1, 2].map((label) => {
    const own = train.rows.filter((_, at) => train.labels[at] === label);
    return row.reduce((product, value, column) => {
      const mean = sum(own.map((other) => other[column])) / own.length;
      const variance = sum(own.map((other) => (other[column] - mean) ** 2)) / own.length;
      return (product * Math.exp(-((value - mean) ** 2) / 2 / variance)) / Math.sqrt(variance);
    }, own.length);
  });
  const scores = fitClassifier("naive-bayes", train.rows, train.labels).scores([row]);
  for (const label of [0, 1, 2]) expect(scores[label]).toBeCloseTo(joint[label] / sum(joint), 6);
});

test("every node of a tree takes a cut of least Gini impurity, and every leaf is pure", () => {
  // Three columns have few values, and so are cut by counting.
  const train = clouds({ rows: 200, spread: 1.2 }).train;
  for (const row of train.rows) for (const column of [0, 1, 2]) row[column] = Math.round(row[column] * column + row[0]);
  const [nodes] = fitClassifier("tree", train.rows, train.labels).data.state.trees;
  const impurity = (members) =>
    members.length -
    sum([0, 1, 2].map((label) => members.filter((at) => train.labels[at] === label).length ** 2)) /
      (members.length || 1);
  const sides = (members, column, threshold) =>
    [true, false].map((left) => members.filter((at) => train.rows[at][column] <= threshold === left));
  const check = (node, members) => {
    if (nodes[node] < 0) return expect(impurity(members)).toBe(0);
    const cuts = members.flatMap((at) =>
      train.rows[at].map((value, column) => sum(sides(members, column, value).map(impurity))),
    );
    const [left, right] = sides(members, nodes[node], nodes[node + 1]);
    expect(impurity(left) + impurity(right)).toBeCloseTo(Math.min(...cuts), 8);
    check(nodes[node + 2], left);
    check(nodes[node + 2] + 3, right);
  };
  check(0, [...train.rows.keys()]);
});

test("a tree fits more rows than one summary word covers", () => {
  const { rows, labels } = clouds({ rows: 9000, columns: 2, spread: 1 }).train;
  expect(agreement(fitClassifier("tree", rows, labels).predict(rows), labels)).toBe(1);
});

test("a forest beats one tree on noisy clouds, and its seed matters", () => {
  const fit = (name, seed) => fitClassifier(name, train.rows, train.labels, { seed });
  expect(agreement(fit("forest").predict(held.rows), held.labels)).toBeGreaterThan(
    agreement(fit("tree").predict(held.rows), held.labels),
  );
  expect(fit("forest", 1).scores(held.rows)).not.toEqual(fit("forest", 2).scores(held.rows));
});

test("scaling comes from the rows it was fitted on, and only centres a constant column", () => {
  const scaling = standardScaling([
    [1, 0.1],
    [5, 0.1],
  ]);
  expect([...applyScaling([[7, 0.1]], scaling).values]).toEqual([2, 0]);
});

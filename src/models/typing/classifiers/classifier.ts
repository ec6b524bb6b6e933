// The seven classifiers behind one interface. This file checks rows and labels, and saves and loads; each other file is
// an `Algorithm` (algorithm.ts) or a part of one: svm-*.ts serve svm.ts, and tree-grower.ts serves trees.ts.

import { MixtagError } from "../../../core/errors.ts";
import { argmax, groupRows, type Rows, selectRows, toMatrix } from "../../../core/matrix/matrix.ts";
import { decodeModel, encodeModel } from "../../../core/model/file.ts";
import type { ModelData } from "../../../core/model/model.ts";
import { givenNames, parseWith } from "../../../core/options.ts";
import { CLASSIFIERS, type ClassifierName } from "../../training/options.ts";
import { type Algorithm, type Scorer, samplesOf } from "./algorithm.ts";
import { naiveBayes } from "./bayes.ts";
import { logistic } from "./logistic.ts";
import { nearestNeighbours } from "./neighbours.ts";
import { type ClassifierOptions, classifierOptions, settingsFor } from "./options.ts";
import { linearSvm, radialSvm } from "./svm.ts";
import { forest, tree } from "./trees.ts";

const ALGORITHMS: Record<ClassifierName, Algorithm<unknown>> = {
  logistic,
  "svm-rbf": radialSvm,
  "svm-linear": linearSvm,
  knn: nearestNeighbours,
  "naive-bayes": naiveBayes,
  tree,
  forest,
};

/** An SVM keeps a model for every pair of classes. */
const MOST_CLASSES = 256;

type Label = string | number;

export interface ClassifierData<Class extends Label = Label> {
  name: ClassifierName;
  /** Sorted. */
  classes: Class[];
  columns: number;
  /** Absent if there is one class. */
  state?: unknown;
}

/** A fitted classifier. It never changes. */
export class Classifier<Class extends Label = Label> {
  private scorer?: Scorer;

  /** @internal */
  readonly data: ClassifierData<Class>;

  /** @internal */
  constructor(data: ClassifierData<Class>) {
    this.data = data;
  }

  static async fromBytes<Class extends Label = Label>(bytes: Uint8Array): Promise<Classifier<Class>> {
    const { kind, classifier } = (await decodeModel(bytes.slice())) as ModelData & {
      classifier: ClassifierData<Class>;
    };
    if (kind === "classifier") return new Classifier(classifier);
    throw new MixtagError("model", `This is a "${kind}" model, not a classifier.`, "Open it with `load`.");
  }

  get classes(): readonly Class[] {
    return this.data.classes;
  }

  /** Rows × classes; each row sums to 1. An SVM's are rough estimates from its margins. */
  scores(rows: Rows): Float64Array {
    const {
      name,
      columns,
      state,
      classes: { length: classes },
    } = this.data;
    const matrix = toMatrix(rows, columns);
    const scores = new Float64Array(matrix.rows * classes);
    if (classes === 1 || matrix.rows === 0) return scores.fill(1);
    this.scorer ??= ALGORITHMS[name].open(state, classes, columns);
    const { firsts, groups } = groupRows(matrix);
    const distinct = this.scorer(selectRows(matrix, firsts));
    for (let row = 0; row < matrix.rows; row++) {
      const from = groups[row] * classes;
      let sum = 0;
      for (let label = 0; label < classes; label++) sum += distinct[from + label];
      for (let label = 0; label < classes; label++) scores[row * classes + label] = distinct[from + label] / sum;
    }
    return scores;
  }

  /** The class of each row. A tie goes to the class that sorts first. */
  predict(rows: Rows): Class[] {
    const { classes } = this;
    const scores = this.scores(rows);
    const best = (_: unknown, row: number): Class => classes[argmax(scores, row * classes.length, classes.length)];
    return Array.from({ length: scores.length / classes.length }, best);
  }

  toBytes(): Promise<Uint8Array> {
    const { data } = this;
    const header = { kind: "classifier", labels: data.classes.map(String), recipe: { name: data.name } };
    return encodeModel({ ...header, fingerprints: new Float64Array(), classifier: data } as ModelData);
  }
}

/** Fits one of the seven classifiers. Features are taken as they are: standardise them first, except for trees. */
export function fitClassifier<Class extends Label>(
  name: ClassifierName,
  rows: Rows,
  labels: ArrayLike<Class>,
  options: ClassifierOptions = {},
): Classifier<Class> {
  if (!CLASSIFIERS.includes(name)) {
    throw new MixtagError("usage", `There is no classifier "${name}".`, `Choose from ${CLASSIFIERS.join(", ")}.`);
  }
  const settings = parseWith(classifierOptions, options);
  const unread = givenNames(options).find((setting) => !(setting in settingsFor(name, options)));
  if (unread) throw new MixtagError("usage", `The ${name} classifier has no setting "${unread}".`, "Leave it out.");
  const matrix = toMatrix(rows);
  if (matrix.values.length === 0)
    throw new MixtagError("input", "There is nothing to learn from.", "Give at least one row and one column.");
  if (labels.length !== matrix.rows) {
    throw new MixtagError(
      "input",
      `There are ${matrix.rows} rows and ${labels.length} labels.`,
      "Give one label for each row.",
    );
  }
  const given = Array.from(labels);
  const missing = given.findIndex((label) => typeof label !== "string" && !Number.isFinite(label));
  if (missing >= 0)
    throw new MixtagError("input", `Label ${missing} is ${given[missing]}.`, "Give a string or a number.");
  const classes = [...new Set(given)].sort((a, b) => (a < b ? -1 : 1));
  if (classes.length > MOST_CLASSES) {
    throw new MixtagError("limit", `There are ${classes.length} classes.`, `Give at most ${MOST_CLASSES}.`);
  }
  const data = { name, classes, columns: matrix.columns };
  if (classes.length === 1) return new Classifier(data);
  const numbers = new Map(classes.map((label, index) => [label, index]));
  const numbered = new Int32Array(given.map((label) => numbers.get(label) as number));
  const samples = samplesOf(matrix, numbered, classes.length, settings.balance);
  return new Classifier({ ...data, state: ALGORITHMS[name].fit(samples, settings) });
}

// The seven classifiers against scikit-learn on NEEL 2016's mentions: agreement, and CPU time to fit and predict.
// MIXTAG_VECTORS names a file of vectors; without it the bundled model's are used. PARTS chooses among nine, wide
// and tall, which is run only if it is named.
import { writeFileSync } from "node:fs";
import { type Matrix, selectColumns, zeros } from "../src/core/matrix/matrix.ts";
import { seededRandom } from "../src/core/util/random.ts";
import { THESIS_FEATURES } from "../src/models/typing/features.ts";
import { type MentionRows, matrixMaker } from "../src/models/typing/sweep-input.ts";
import { nodeHost } from "../src/node/host/host.ts";
import { trainingResources } from "../src/node/host/train.ts";
import { readRecipe } from "../src/node/io/recipes.ts";
import { CLASSIFIERS, type ClassifierName, fitClassifier, readCorpus } from "../src/node.ts";
import { dataPath, peer, printTable, workPath } from "./harness.ts";

type Fit = [name: ClassifierName, seed: number];
interface Outcome {
  seconds: number;
  predicted: string[];
}

/** CPU seconds after which scikit-learn is given up on, at the wide problem. */
const LIMIT = Number(process.env.LIMIT ?? 10);

function ours(train: MentionRows, test: Matrix, fits: Fit[]): Outcome[] {
  return fits.map(([name, seed]) => {
    const start = process.cpuUsage();
    const predicted = fitClassifier(name, train.matrix, train.labels, { seed }).predict(test);
    const { user, system } = process.cpuUsage(start);
    return { seconds: (user + system) / 1e6, predicted };
  });
}

function theirs({ matrix, labels }: MentionRows, test: Matrix, fits: Fit[], limit = 3600): Outcome[] {
  const files = { train: workPath("train.f32"), test: workPath("test.f32") };
  const task = { ...files, columns: matrix.columns, labels, fits, limit };
  writeFileSync(task.train, matrix.values);
  writeFileSync(task.test, test.values);
  writeFileSync(workPath("classifiers.json"), JSON.stringify(task));
  return peer("classifiers.py", workPath("classifiers.json"));
}

const once = CLASSIFIERS.map((name): Fit => [name, 0]);
const agreement = (a: string[], b: string[]): number =>
  (100 * a.filter((label, at) => label === b[at]).length) / a.length;

function printTimes(title: string, own: Outcome[], other?: Outcome[]): void {
  const withTotal = (outcomes: Outcome[]): number[] => {
    const times = outcomes.map(({ seconds }) => seconds);
    return [...times, times.reduce((sum, time) => sum + time)];
  };
  const peers = other && withTotal(other);
  printTable(
    `${title}: CPU seconds to fit and predict`,
    withTotal(own).map((time, at) => ({
      classifier: CLASSIFIERS[at] ?? "all seven",
      mixtag: time,
      ...(peers && { "scikit-learn": peers[at], "times as fast": peers[at] / time }),
    })),
  );
}

/** Ten copies of each row, each with a little noise, so that none can be merged. */
function tenfold({ matrix, labels }: MentionRows): MentionRows {
  const random = seededRandom(0);
  const tall = zeros(10 * matrix.rows, matrix.columns);
  tall.values = tall.values.map((_, at) => matrix.values[at % matrix.values.length] + 0.2 * (random() - 0.5));
  return { matrix: tall, labels: Array.from({ length: 10 }, () => labels).flat() };
}

const [documents, held] = await Promise.all(
  ["training", "test"].map((part) => readCorpus(dataPath(`neel2016/NEEL2016-${part}_neel.gs`))),
);
const { recipe, file } = await readRecipe("thesis");
const options = { resources: dataPath(), vectors: process.env.MIXTAG_VECTORS, threads: 1, seed: 0 };
const resources = trainingResources(dataPath(), ".", {});
const job = {
  documents,
  dev: [],
  exclude: held,
  recipe,
  source: { file },
  options,
  resources,
  host: nodeHost,
  control: {},
};
const { columns, train, others } = await (await matrixMaker(job, [...THESIS_FEATURES, "vector"]))(documents, [held]);

function problem(picks: number[]): [train: MentionRows, test: Matrix] {
  return [{ ...train, matrix: selectColumns(train.matrix, picks) }, selectColumns(others[0].matrix, picks)];
}

const isWanted = (part: string): boolean => process.env.PARTS?.includes(part) ?? part !== "tall";
const shapeOf = ({ matrix }: MentionRows): string => `${matrix.rows} × ${matrix.columns}`;
const nine = problem(THESIS_FEATURES.flatMap((name) => columns[name]));
const seedsOf = (name: ClassifierName, count: number): Fit[] =>
  Array.from({ length: count - 1 }, (_, at) => [name, at + 1]);
if (isWanted("nine")) {
  // A single tree's accuracy on this test set swings by ten points with its seed, so five seeds say little about it.
  const fits = [...once, ...seedsOf("forest", 5), ...seedsOf("tree", 40)];
  const cold = ours(...nine, once);
  const [own, other] = [ours(...nine, fits), theirs(...nine, fits)];
  const accuracies = (name: ClassifierName, seeds: number): Record<string, string> => {
    const mean = (outcomes: Outcome[]): string => {
      const runs = outcomes.filter((_, at) => fits[at][0] === name).slice(0, seeds);
      return (
        runs.reduce((sum, { predicted }) => sum + agreement(predicted, others[0].labels), 0) / runs.length
      ).toFixed(2);
    };
    return { "accuracy, mixtag": mean(own), "accuracy, scikit-learn": mean(other) };
  };
  printTable("Agreement with scikit-learn, nine features (tree and forest: mean accuracy of five seeds)", [
    ...CLASSIFIERS.map((name, at) => ({
      classifier: name,
      "same prediction, %": agreement(own[at].predicted, other[at].predicted).toFixed(2),
      ...accuracies(name, 5),
    })),
    { classifier: "tree, 40 seeds", ...accuracies("tree", 40) },
  ]);
  printTimes(`${shapeOf(nine[0])}, first call, with compilation`, cold, other.slice(0, once.length));
  printTimes(`${shapeOf(nine[0])}, later calls`, own.slice(0, once.length), other.slice(0, once.length));
}

if (isWanted("wide")) {
  const wide = problem(columns.vector);
  const own = ours(...wide, once);
  printTimes(shapeOf(wide[0]), own);
  const [us, [them]] = [own[CLASSIFIERS.indexOf("svm-linear")], theirs(...wide, [["svm-linear", 0]], LIMIT)];
  printTable(`${shapeOf(wide[0])}: the linear SVM`, [
    {
      "mixtag, CPU s": us.seconds,
      "scikit-learn, CPU s": them?.seconds ?? `over ${LIMIT}`,
      "times as fast": them ? them.seconds / us.seconds : `over ${Math.floor(LIMIT / us.seconds)}`,
      "same prediction, %": them ? agreement(us.predicted, them.predicted).toFixed(1) : "",
    },
  ]);
}

if (isWanted("tall")) {
  const tall = tenfold(nine[0]);
  printTimes(shapeOf(tall), ours(tall, nine[1], once));
}

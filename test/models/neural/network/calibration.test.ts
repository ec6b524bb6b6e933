import { expect, test } from "vitest";
import { entityAt, fromTokens } from "../../../../src/core/document.ts";
import { seededRandom } from "../../../../src/core/util/random.ts";
import { calibrated, fitCalibration, type Prior } from "../../../../src/models/neural/network/calibration.ts";
import { tune } from "../../../../src/models/neural/network/tune.ts";

const sigmoid = (value: number): number => 1 / (1 + Math.exp(-value));

test("recovers the true probabilities behind overconfident scores", () => {
  const random = seededRandom(1);
  const outcomes = Array.from({ length: 5000 }, () => {
    const odds = 6 * random() - 3;
    return { score: sigmoid(2 * odds + 1), correct: random() < sigmoid(odds) };
  });
  const calibration = fitCalibration(outcomes);
  for (const odds of [-2, 0, 2]) expect(calibrated(sigmoid(2 * odds + 1), calibration)).toBeCloseTo(sigmoid(odds), 1);
});

test("leaves scores alone without evidence, and keeps their order with perverse evidence", () => {
  expect(calibrated(0.8, fitCalibration([]))).toBeCloseTo(0.8, 3);
  const perverse = fitCalibration(Array.from({ length: 200 }, (_, at) => ({ score: at / 199, correct: at < 100 })));
  expect(calibrated(0.9, perverse)).toBeGreaterThan(calibrated(0.1, perverse));
  expect(calibrated(0.5, perverse)).toBeCloseTo(0.5, 1);
});

test("a firm prior steadies a few outcomes, and gives way to those that plainly disagree", () => {
  const prior: Prior = { slope: [0.5, 100], level: [0, 16], centre: 2 };
  const scoreAfter = (right: number, count: number) => {
    const outcomes = Array.from({ length: count }, (_, at) => ({ score: sigmoid(2), correct: at < right }));
    return calibrated(sigmoid(2), fitCalibration(outcomes, prior));
  };
  expect(scoreAfter(0, 0)).toBeCloseTo(0.5, 2);
  expect(scoreAfter(14, 20)).toBeLessThan(0.56);
  expect(scoreAfter(48, 50)).toBeGreaterThan(0.88);
  expect(scoreAfter(2, 50)).toBeLessThan(0.12);
});

test("chooses a bias against O that finds the entities that a timid network misses", () => {
  const { text, tokens } = fromTokens(["name", "word"]);
  const posts = new Array(50).fill({ text, tokens, entities: [entityAt(text, tokens[0], "A")] });
  const scores = new Array(50).fill(Float32Array.of(1, 0, -9, 0, 3, 0, -9, 0));
  const { outsideBias } = tune({ labels: ["A"] }, posts, scores);
  expect(outsideBias).toBeGreaterThan(1);
  expect(outsideBias).toBeLessThan(3);
});

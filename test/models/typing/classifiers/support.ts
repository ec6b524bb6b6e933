import { seededRandom } from "../../../../src/core/util/random.ts";

/** Gaussian clouds around random centres; a larger `spread` makes them overlap. */
export function clouds({ rows = 240, columns = 5, classes = 3, spread = 0.2, seed = 1 } = {}) {
  const random = seededRandom(seed);
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  const centres = Array.from({ length: classes }, () => Array.from({ length: columns }, normal));
  const draw = () => {
    const labels = Array.from({ length: rows }, (_, row) => row % classes);
    return {
      labels,
      rows: labels.map((label) => centres[label].map((centre) => Math.fround(centre + spread * normal()))),
    };
  };
  return { train: draw(), test: draw() };
}

export const agreement = (a, b) => a.filter((value, index) => value === b[index]).length / a.length;
export const dot = (a, b) => a.reduce((sum, value, index) => sum + value * b[index], 0);
export const distance = (a, b) => a.reduce((sum, value, index) => sum + (value - b[index]) ** 2, 0);

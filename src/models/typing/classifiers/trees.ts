import { seededRandom } from "../../../core/util/random.ts";
import type { Algorithm, Scorer } from "./algorithm.ts";
import { type Tree, TreeGrower } from "./tree-grower.ts";

interface Forest {
  trees: Tree[];
  /** The leaves' class shares, in rows. */
  shares: Float32Array;
  classWeights: Float64Array;
}

function open({ trees, shares, classWeights }: Forest, classes: number, columns: number): Scorer {
  return ({ rows, values }) => {
    const scores = new Float64Array(rows * classes);
    for (const nodes of trees) {
      for (let row = 0; row < rows; row++) {
        let node = 0;
        while (nodes[node] >= 0)
          node = (nodes[node + 2] | 0) + 3 * +(values[row * columns + (nodes[node] | 0)] > nodes[node + 1]);
        const leaf = nodes[node + 2] | 0;
        if (leaf < classes) scores[row * classes + leaf]++;
        else
          for (let label = 0; label < classes; label++) scores[row * classes + label] += shares[leaf * classes + label];
      }
    }
    return scores.map((score, at) => score * classWeights[at % classes]);
  };
}

export const tree: Algorithm<Forest> = {
  fit(samples, { seed }) {
    const grower = new TreeGrower(samples, seededRandom(seed));
    const trees = [grower.grow(samples.counts, samples.columns)];
    return { trees, shares: new Float32Array(grower.shares), classWeights: samples.classWeights };
  },
  open,
};

/** Each tree sees a bootstrap sample of the rows, and √columns of the columns at each node. */
export const forest: Algorithm<Forest> = {
  fit(samples, settings) {
    const random = seededRandom(settings.seed);
    const grower = new TreeGrower(samples, random);
    const { sampleOfRow } = samples;
    const weights = new Int32Array(samples.rows);
    const trees = Array.from({ length: settings.trees }, () => {
      weights.fill(0);
      for (let draw = 0; draw < sampleOfRow.length; draw++) weights[sampleOfRow[(random() * sampleOfRow.length) | 0]]++;
      return grower.grow(weights, Math.floor(Math.sqrt(samples.columns)));
    });
    return { trees, shares: new Float32Array(grower.shares), classWeights: samples.classWeights };
  },
  open,
};

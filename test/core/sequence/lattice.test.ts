import { describe, expect, test } from "vitest";
import { fromTokens } from "../../../src/core/document.ts";
import { Lattice } from "../../../src/core/sequence/lattice.ts";
import { TagSet } from "../../../src/core/sequence/tag-set.ts";
import { seededRandom } from "../../../src/core/util/random.ts";
import { Heap } from "../../../src/core/wasm/heap.ts";

/** A random lattice, and every legal path through it with its score. */
function randomCase(scheme, labelCount, length, seed, spread = 4) {
  const random = seededRandom(seed);
  const noise = (count) => Float32Array.from({ length: count }, () => spread * (random() - 0.5));
  const tags = new TagSet(
    Array.from({ length: labelCount }, (_, index) => `T${index}`),
    scheme,
  );
  const heap = new Heap();
  const lattice = new Lattice(heap, tags);
  const { stride } = lattice;
  const transitions = noise(lattice.transitionCount);
  const values = noise(length * stride);
  lattice.setTransitions(transitions);
  const paths = () => {
    let partial = [{ path: [], score: 0 }];
    for (let t = 0; t < length; t++) {
      partial = partial.flatMap(({ path, score }) =>
        tags.names.flatMap((_, tag) => {
          if (!tags.isLegal(path.at(-1) ?? -1, tag)) return [];
          const move = transitions[(path.at(-1) ?? tags.size) * stride + tag];
          const ending = t === length - 1 ? transitions[(tags.size + 1) * stride + tag] : 0;
          return [{ path: [...path, tag], score: score + move + ending + values[t * stride + tag] }];
        }),
      );
    }
    return partial;
  };
  return { tags, heap, lattice, transitions, values, paths, scores: heap.copy(values) };
}

const mass = (paths) => paths.reduce((sum, { score }) => sum + Math.exp(score), 0);

describe.each([
  ["bio", 2, 5],
  ["bio", 14, 2],
  ["bio", 7, 1],
  ["io", 3, 5],
  ["plain", 10, 3],
  ["plain", 19, 2],
])("%s with %i labels and %i tokens", (scheme, labelCount, length) => {
  test.each([1, 2, 3])("the best path and span probabilities equal enumeration (seed %i)", (seed) => {
    const { tags, lattice, paths, scores } = randomCase(scheme, labelCount, length, seed);
    const all = paths();
    const best = all.reduce((a, b) => (b.score > a.score ? b : a));
    expect([...lattice.bestPath(scores.address, length).slice(0, length)]).toEqual(best.path);

    const { text, tokens } = fromTokens(Array(length).fill("w"));
    const entities = lattice.entities(scores.address, text, tokens);
    for (const [index, span] of tags.decode(best.path, length).entries()) {
      const holding = all.filter(({ path }) =>
        tags.decode(path, length).some((other) => JSON.stringify(other) === JSON.stringify(span)),
      );
      expect(entities[index].score).toBeCloseTo(mass(holding) / mass(all), 3);
    }
    const last = mass(all.filter(({ path }) => path.at(-1) === 1)) / mass(all);
    expect(lattice.marginals(scores.address, length)[(length - 1) * lattice.stride + 1]).toBeCloseTo(last, 4);
  });

  test.each([undefined, ["T1"]])(
    "the loss and its gradient equal enumeration and finite differences (labelled: %s)",
    (labelled) => {
      const { tags, heap, lattice, transitions, values, paths, scores } = randomCase(scheme, labelCount, length, 5);
      const targets = lattice.targets([{ first: 0, last: 0, label: "T1" }], length, labelled);
      const fits = (tag, t) => (targets[t] >= 0 ? tag === targets[t] : !labelled?.includes(tags.labelOf(tag)));
      const oracle = () => {
        const all = paths();
        return Math.log(mass(all) / mass(all.filter(({ path }) => path.every(fits))));
      };
      const moves = heap.floats(lattice.transitionCount);
      expect(lattice.loss(scores.address, length, heap.copy(targets).address, moves.address)).toBeCloseTo(oracle(), 4);

      for (const [inputs, gradient] of [
        [values, scores.view],
        [transitions, moves.view],
      ]) {
        for (let at = 0; at < inputs.length; at += 1 + (inputs.length >> 4)) {
          const before = oracle();
          inputs[at] += 1e-3;
          expect(gradient[at]).toBeCloseTo((oracle() - before) / 1e-3, 2);
          inputs[at] -= 1e-3;
        }
      }
    },
  );
});

test("a long post with extreme scores keeps a legal path and finite probabilities", () => {
  const length = 20_000;
  const { tags, lattice, scores } = randomCase("bio", 3, length, 9, 1);
  scores.view.set(scores.view.map((score) => score * 300));
  const path = lattice.bestPath(scores.address, length).slice(0, length);
  expect(path.every((tag, t) => tags.isLegal(t > 0 ? path[t - 1] : -1, tag))).toBe(true);
  expect(lattice.marginals(scores.address, length).every((value) => value >= 0 && value < 1.01)).toBe(true);
});

import { describe, expect, test } from "vitest";
import { entityAt, fromTokens } from "../../../../src/core/document.ts";
import { Lattice } from "../../../../src/core/sequence/lattice.ts";
import { TagSet } from "../../../../src/core/sequence/tag-set.ts";
import { seededRandom } from "../../../../src/core/util/random.ts";
import { singleThreadPool } from "../../../../src/core/wasm/thread-pool.ts";
import type { Example } from "../../../../src/models/neural/network/example.ts";
import { initialNetwork } from "../../../../src/models/neural/network/initialise.ts";
import { Loss } from "../../../../src/models/neural/network/loss.ts";
import { Network } from "../../../../src/models/neural/network/network.ts";
import { layoutOf, type Shape, sizeOf } from "../../../../src/models/neural/network/shape.ts";
import { naiveScores } from "../../../support/naive-network.ts";

const tags = new TagSet(["A", "B", "C", "D"]);
const shape: Shape = { inputs: 10, width: 8, hidden: 8, convolutions: 2, tags: tags.size };
const WORDS = 6;
const posts = [[0, 1, 2], [3], [], [4, 4, 5, 0, 1, 2, 3], [5, 0], [2, 2, 1, 4]];

function exampleFor(words: number[], post: number): Example {
  const document = fromTokens(words.map(String));
  const { text, tokens } = document;
  const entities = tokens.length > 1 ? [entityAt(text, { start: 0, end: tokens[1].end }, "B")] : [];
  return { document: { ...document, entities, labelled: post === 3 ? ["B"] : undefined }, weight: post === 4 ? 2 : 1 };
}

function setUp() {
  const random = seededRandom(7);
  const data = initialNetwork(shape, 3);
  data.weights = data.weights.map((weight) => 2 * weight + 0.2 * (random() - 0.5));
  const network = new Network(singleThreadPool(), data);
  const lattice = new Lattice(network.pool.heap, tags);
  const inputs = Float32Array.from({ length: WORDS * network.inputs.columns }, () => random() - 0.5);
  const added = Float32Array.from({ length: WORDS * shape.width }, () => random() - 0.5);
  const forward = (rate: number): void => {
    network.pack();
    network.arrange(
      posts.map(({ length }) => length),
      WORDS,
      posts.flat(),
    );
    network.inputs.view.set(inputs);
    network.embedded.view.set(added);
    network.forward({ rate, random: seededRandom(1) });
  };
  return { data, network, loss: new Loss(network, lattice), lattice, inputs, added, forward };
}

test("scores a batch as a naive network scores each post", () => {
  const { data, network, inputs, added, forward } = setUp();
  forward(0);
  const rowOf = (values: Float32Array, word: number): number[] => [
    ...values.subarray((word * values.length) / WORDS, ((word + 1) * values.length) / WORDS),
  ];
  for (const [post, words] of posts.entries()) {
    const expected = naiveScores(
      data,
      words.map((word) => rowOf(added, word)),
      words.map((word) => rowOf(inputs, word)),
    );
    const found = network.scores.view.subarray(network.batch.starts[post] * network.scores.columns);
    for (const [at, score] of expected.flat().entries()) expect(found[at]).toBeCloseTo(score, 4);
  }
});

describe.each([0, 0.25])("with dropout %d, finite differences match", (rate) => {
  const { network, loss, added, forward } = setUp();
  const examples = posts.map(exampleFor);
  const lossNow = (): number => {
    forward(rate);
    return loss.of(examples);
  };

  /** The relative distance between a gradient and the slopes measured by nudging each value. */
  function errorOf(values: () => Float32Array, gradient: () => Float32Array, start: number, end: number): number {
    lossNow();
    network.backward();
    const claimed = gradient().slice();
    let [error, size] = [0, 0];
    for (let at = start; at < end; at += 1 + ((end - start) >> 7)) {
      const value = values()[at];
      const [above, below] = [1e-3, -1e-3].map((nudge) => {
        values()[at] = value + nudge;
        return lossNow();
      });
      values()[at] = value;
      error += ((above - below) / 2e-3 - claimed[at]) ** 2;
      size += claimed[at] ** 2;
    }
    return Math.sqrt(error / size);
  }

  const { projection, gates, recurrent, convolutions, output } = layoutOf(shape);
  test.each(
    Object.entries({
      projection,
      gates,
      rightward: recurrent[0],
      leftward: recurrent[1],
      lower: convolutions[0],
      upper: convolutions[1],
      output,
    }),
  )("the gradient of the %s layer", (_name, layer) => {
    const end = layer.offset + sizeOf(layer);
    for (const start of [layer.offset, end - layer.outputs]) {
      expect(
        errorOf(
          () => network.weights.view,
          () => network.gradients.view,
          start,
          end,
        ),
      ).toBeLessThan(0.02);
    }
  });

  test("the gradient of the words' rows", () => {
    expect(
      errorOf(
        () => added,
        () => network.embeddedGradient.view,
        0,
        added.length,
      ),
    ).toBeLessThan(0.02);
  });
});

test("a certain teacher gives the same gradient as gold labels", () => {
  const { network, loss, forward } = setUp();
  const gold = posts.map((words) => exampleFor(words, 0));
  const taught = gold.map(({ document }) => {
    const soft = new Uint8Array(document.tokens.length * tags.size);
    for (let token = 0; token < document.tokens.length; token++) {
      soft[token * tags.size + (document.entities?.length && token < 2 ? tags.opening("B") + token : 0)] = 255;
    }
    return { document: { ...document, entities: undefined }, soft };
  });
  const [expected, found] = [gold, taught].map((examples) => {
    forward(0);
    loss.of(examples);
    network.backward();
    return network.gradients.view.slice();
  });
  expect(Math.max(...expected)).toBeGreaterThan(0.1);
  for (const [at, value] of expected.entries()) expect(found[at]).toBeCloseTo(value, 4);
});

test("a teacher whose tags fit no legal path is read as opening its names", () => {
  const { network, loss, forward } = setUp();
  const [inside, opening] = [1, 0].map((offset) => {
    const taught = posts.map((words) => {
      const { document } = exampleFor(words, 0);
      const soft = new Uint8Array(document.tokens.length * tags.size);
      for (const token of document.tokens.keys()) soft[token * tags.size + (token % 2 ? 0 : 1 + offset)] = 255;
      return { document, soft };
    });
    forward(0);
    loss.of(taught);
    return network.scores.view.slice();
  });
  expect(inside).toEqual(opening);
});

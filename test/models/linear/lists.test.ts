import { expect, test } from "vitest";
import { tokenize } from "../../../src/core/text/tokenize.ts";
import { seededRandom } from "../../../src/core/util/random.ts";
import { load, train } from "../../../src/node.ts";

test("steps whose indexes are merged each mark what they would alone", async () => {
  const random = seededRandom(3);
  const words = (count) => Array.from({ length: count }, () => `w${Math.floor(30 * random())}`).join(" ");
  const phrases = (count) => Array.from({ length: count }, () => words(1 + Math.floor(3 * random() ** 0.3)));
  const steps = [400, 3, 100, 250].map((size, index) => ({
    name: `step${index}`,
    type: "lists",
    phrases: { [`A${index}`]: phrases(size), [`B${index}`]: phrases(size) },
  }));
  const open = async (steps) => load(await (await train([], { recipe: { steps } })).toBytes());
  const together = await open([...steps, { name: "all", type: "merge", from: steps.map(({ name }) => name) }]);
  expect(steps.map(({ name }) => together.data.trained[name].position)).toEqual([0, undefined, 1, 2]);

  const texts = Array.from({ length: 100 }, () => words(12));
  for (const step of steps) {
    const layersOf = ({ model }) =>
      texts.map((text) => {
        const { marks, entities } = model.annotate({ text, tokens: tokenize(text) })[0].layers[step.name];
        return { marks: marks.map((set) => set.map(({ name }) => name)), entities };
      });
    expect(layersOf(together)).toEqual(layersOf(await open([step])));
  }
});

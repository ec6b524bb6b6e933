import fc from "fast-check";
import { expect, test } from "vitest";
import { nameKey, soundOf } from "../../src/link/key.ts";

const textsOf = (letters) => fc.string({ unit: fc.constantFrom(...letters), maxLength: 14, size: "max" });

test("a plain name has the key that it would have with an accent", () => {
  function check(name) {
    expect(nameKey(`e${name}`)).toBe(nameKey(`é${name}`));
  }
  fc.assert(fc.property(textsOf("aZ09 '.,-&#+/@[`{"), check), { seed: 1, numRuns: 2000 });
});

test("a key's sound follows the rules that the table's hashes were made with", () => {
  const sounds = { ee: "i", oo: "u", w: "v", ph: "f", q: "k", y: "i", h: "" };
  const naive = (key) =>
    key
      .replace(/ee|oo|w|ph|q|y$|(?<=[bdgjkt])h/g, (letters) => sounds[letters])
      .replace(/(.)\1+/g, "$1")
      .replace(/(?<=[aeiou][^aeiou]{1,3})a(?=[^aeiou])/g, "");
  function check(key) {
    expect(soundOf(key)).toBe(naive(key));
  }
  fc.assert(fc.property(textsOf("aaaeeiouhhpqkwvytrन"), check), { seed: 1, numRuns: 5000 });
});

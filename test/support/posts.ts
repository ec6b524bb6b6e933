import { entityAt, fromTokens } from "../../src/core/document.ts";
import { tokenize } from "../../src/core/text/tokenize.ts";
import { seededRandom } from "../../src/core/util/random.ts";

const FRAMES = [
  [
    "just met PERSON at the mall",
    "PERSON said hola to everyone",
    "omg i love PERSON so much",
    "talking with PERSON about nothing",
  ],
  ["flying to PLACE tomorrow", "kal PLACE jaana hai", "the weather in PLACE is awful", "PERSON lives in PLACE now"],
  ["nothing to see here", "so tired of this rain", "Good morning to the mall"],
].flat();

/** An unlabelled post, as a model takes it. */
export const post = (text) => ({ text, tokens: tokenize(text) });

/** Made-up labelled posts. Names are random syllables, so a new seed gives names that no model has seen. */
export function madeUpPosts(count, seed = 1) {
  const random = seededRandom(seed);
  const pick = (items) => items[Math.floor(random() * items.length)];
  const name = () =>
    pick([..."BDKMRST"]) + Array.from({ length: 3 }, () => pick([..."aeiou"]) + pick([..."lnrsv"])).join("");
  return Array.from({ length: count }, () => {
    const parts = pick(FRAMES)
      .split(" ")
      .map((word) =>
        /^[A-Z]+$/.test(word)
          ? { label: word, words: random() < 0.4 ? [name(), name()] : [name()] }
          : { words: [word] },
      );
    const post = fromTokens([...parts.flatMap(({ words }) => words), `${Math.floor(random() * 1000)}`]);
    let t = 0;
    const entities = parts.flatMap(({ label, words }) => {
      t += words.length;
      return label
        ? [entityAt(post.text, { start: post.tokens[t - words.length].start, end: post.tokens[t - 1].end }, label)]
        : [];
    });
    return { ...post, entities };
  });
}

/** Labelled posts from lines like `went to [PLACE New Delhi]`. */
export function marked(...lines) {
  return lines.map((line) => {
    const entities = [];
    let removed = 0;
    const text = line.replace(/\[(\S+) (.*?)\]/g, (whole, label, name, at) => {
      entities.push({ text: name, label, start: at - removed, end: at - removed + name.length });
      removed += whole.length - name.length;
      return name;
    });
    return { text, entities };
  });
}

export const named = (entities) => entities.map(({ text, label }) => `${label} ${text}`);

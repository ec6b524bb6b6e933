import { fromTokens } from "../../src/core/document.ts";
import { seededRandom } from "../../src/core/util/random.ts";
import { applyTags } from "../../src/corpus/tagged.ts";

/** Posts in which no name comes twice, so only the word before it gives its type: `cues` maps that word to the type. */
export function cuedPosts(count: number, seed: number, cues: Record<string, string> = { meet: "PER", visit: "LOC" }) {
  const random = seededRandom(seed);
  const word = () => Array.from({ length: 7 }, () => "bcdfghjklm"[Math.floor(random() * 10)]).join("");
  return Array.from({ length: count }, (_, at) => {
    const [cue, label] = Object.entries(cues)[at % Object.keys(cues).length];
    return applyTags(fromTokens([word(), cue, word(), word()]), ["O", "O", `B-${label}`, "O"], "iob2");
  });
}

export function conll(posts): string {
  const lines = ({ text, tags }) => text.split(" ").map((word, at) => `${word}\t${tags[at]}\n`);
  return posts.map((post) => lines(post).join("")).join("\n");
}

/** Its `cue` group is all that is needed, and its `noise` group is useless. */
export const RECIPE = JSON.stringify({
  name: "cued",
  steps: [
    { name: "names", type: "tagger", iterations: 15, features: { cue: ["lower[-1]"], noise: ["lower.suffix(1)"] } },
  ],
});

import * as z from "zod";
import { MixtagError } from "../../../core/errors.ts";
import { PhraseBuilder, type PhraseData } from "../../../core/phrases/phrase-index.ts";
import { listsOfWord } from "../../../core/phrases/phrase-trie.ts";
import { kindOf, squeeze } from "../../../core/text/words.ts";
import { type StepKind, stepFields } from "../step.ts";

export const clustersSpec = z.strictObject({ ...stepFields, type: z.literal("clusters"), file: z.string() });

/** Brown clusters, from lines of a bit path, a word and a count. A word's value is its path. */
export const clusters: StepKind<z.output<typeof clustersSpec>, { paths: string[]; index: PhraseData }> = {
  needs: ({ file }) => [file],

  async train({ file }, { job }) {
    const builder = new PhraseBuilder();
    const paths = new Map<string, number>();
    for (const [index, line] of (await job.resources.text(file)).split("\n").entries()) {
      const [path, word] = line.trim().split(/[\t ]+/);
      if (path === "") continue;
      if (word === undefined || !/^[01]+$/.test(path)) {
        throw new MixtagError(
          "resource",
          "This is not a line of Brown clusters.",
          "Write a bit path, a tab and a word.",
          { file, line: index + 1 },
        );
      }
      if (!paths.has(path)) paths.set(path, paths.size);
      // Look-ups ignore the #, so a hashtag would take its word's place.
      if (!/^#./.test(word)) builder.add(word, paths.get(path) as number, [{ start: 0, end: word.length }]);
    }
    return { paths: [...paths.keys()], index: builder.build() };
  },

  open(_spec, { paths, index }) {
    const pathOf = (word: string): string | undefined => paths[listsOfWord(index, word)[0]];
    const ofHandles = pathOf("<@mention>");
    const unlisted = (word: string): string | undefined => {
      const kind = kindOf(word);
      if (kind === "handle") return ofHandles;
      return kind === "word" && /(.)\1/u.test(word)
        ? (pathOf(squeeze(word, 2)) ?? pathOf(squeeze(word, 1)))
        : undefined;
    };
    // Templates such as `firstPart.cluster` mostly ask for the same word again.
    let [latest, path] = ["", "?"];
    const view = (word: string): string => {
      if (word !== latest) [latest, path] = [word, pathOf(word) ?? unlisted(word) ?? "?"];
      return path;
    };
    return { gives: "view", view };
  },
};

import * as z from "zod";
import { listsOfWord, matchForm, PhraseBuilder, type PhraseData } from "../../../core/phrases/phrase-index.ts";
import { tokenize } from "../../../core/text/tokenize.ts";
import { WordCache } from "../../../core/text/word-cache.ts";
import { pause } from "../../../core/util/pause.ts";
import { type StepKind, stepFields } from "../step.ts";

export const habitsSpec = z.strictObject({
  ...stepFields,
  type: z.literal("habits"),
  /** Unlabelled posts, one a line. */
  files: z.array(z.string()).min(1),
});

const SHARES = 6;
const COUNTS = 3;

/** A word's value is a digit for how often people capitalise it inside an ordinary sentence, then one for how common it is. */
export const habits: StepKind<z.output<typeof habitsSpec>, PhraseData> = {
  needs: ({ files }) => files,

  async train({ files }, { job }) {
    const tallies = new Map<string, { seen: number; capitalised: number }>();
    const spellings: { tally: { seen: number; capitalised: number }; isCapitalised: boolean; isLower: boolean }[] = [];
    const words = new WordCache(2 ** 20, (word, slot) => {
      const isCapitalised = /^\p{Lu}/u.test(word);
      const isLower = /^\p{Ll}/u.test(word);
      const form = isCapitalised || isLower ? matchForm(word) : "";
      const tally = tallies.get(form) ?? { seen: 0, capitalised: 0 };
      tallies.set(form, tally);
      spellings[slot] = { tally, isCapitalised, isLower };
    });
    for (const [done, file] of files.entries()) {
      await pause(job.control.signal);
      job.control.onProgress?.({ task: "reading unlabelled posts", done, total: files.length });
      for (const post of (await job.resources.text(file)).split("\n")) {
        const tokens = tokenize(post);
        const slots = words.slotsOf(post, tokens);
        // After a lower-case word, a capital is neither the start of a sentence nor part of a headline.
        for (let t = 1; t < tokens.length; t++) {
          const { tally, isCapitalised } = spellings[slots[t]];
          if (!spellings[slots[t - 1]].isLower) continue;
          tally.seen++;
          if (isCapitalised) tally.capitalised++;
        }
      }
    }
    const builder = new PhraseBuilder();
    for (const [word, { seen, capitalised }] of tallies) {
      if (word === "" || seen === 0) continue;
      const share = Math.floor((SHARES * (capitalised + 0.25)) / (seen + 0.5));
      builder.add(word, share * COUNTS + (seen < 3 ? 0 : seen < 30 ? 1 : 2), [{ start: 0, end: word.length }]);
    }
    return builder.build();
  },

  open(_spec, index) {
    const values = Array.from({ length: SHARES * COUNTS }, (_, band) => `${Math.floor(band / COUNTS)}${band % COUNTS}`);
    return { gives: "view", view: (word) => values[listsOfWord(index, word)[0]] ?? "?" };
  },
};

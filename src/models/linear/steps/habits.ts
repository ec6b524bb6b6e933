import * as z from "zod";
import { matchForm, PhraseBuilder, type PhraseData } from "../../../core/phrases/phrase-index.ts";
import { listsOfWord } from "../../../core/phrases/phrase-trie.ts";
import { CapitalisationCounter } from "../../../core/text/capitalisation.ts";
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
    const counter = new CapitalisationCounter((word) => (/^[\p{Lu}\p{Ll}]/u.test(word) ? matchForm(word) : undefined));
    for (const [done, file] of files.entries()) {
      await pause(job.control.signal);
      job.control.onProgress?.({ task: "reading unlabelled posts", done, total: files.length });
      for (const post of (await job.resources.text(file)).split("\n")) counter.add(post);
    }
    const builder = new PhraseBuilder();
    for (const [word, { inSentence: seen, capitalised }] of counter.counts) {
      if (seen === 0) continue;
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

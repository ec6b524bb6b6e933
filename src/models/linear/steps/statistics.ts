import * as z from "zod";
import { labelsOf } from "../../../core/document.ts";
import { matchForm } from "../../../core/phrases/phrase-index.ts";
import { type Mark, markOf, type Sentence } from "../features/sentence.ts";
import { goldLabels, numbersOfWords, type StepKind, stepFields } from "../step.ts";
import { MarkSets } from "./mark-sets.ts";

export const statisticsSpec = z.strictObject({
  ...stepFields,
  type: z.literal("statistics"),
  /** `rare`: seen fewer than `count` times. `frequent`: among the `count` commonest. `pmi`: its `shares`, in bands. */
  measure: z.enum(["rare", "frequent", "pmi"]),
  count: z.int().min(1).default(10),
  /** A step, such as a stop list, whose marked words are not counted. */
  except: z.string().optional(),
});

export const sharesSpec = z.strictObject({ ...stepFields, type: z.literal("shares") });

type Marked = [word: string, marks: string[]];

interface WordCount {
  seen: number;
  labels: Map<string, number>;
}

/** By match form. */
function countWords(sentences: readonly Sentence[], except?: string): Map<string, WordCount> {
  const words = new Map<string, WordCount>();
  for (const sentence of sentences) {
    const { text, tokens } = sentence.document;
    for (const [t, label] of goldLabels(sentence).entries()) {
      if (except && sentence.layers[except]?.marks?.[t]) continue;
      const word = matchForm(text.slice(tokens[t].start, tokens[t].end));
      const entry = words.get(word) ?? { seen: 0, labels: new Map() };
      words.set(word, entry);
      entry.seen++;
      if (label) entry.labels.set(label, (entry.labels.get(label) ?? 0) + 1);
    }
  }
  return words;
}

/** Marks words by how the training corpus uses them. */
export const statistics: StepKind<z.output<typeof statisticsSpec>, Marked[]> = {
  reads: ({ except }) => (except ? [except] : []),
  learns: () => true,

  train({ measure, count, except }, { sentences }) {
    const all = [...countWords(sentences, except)].sort(([, a], [, b]) => b.seen - a.seen);
    if (measure === "rare") return all.filter(([, { seen }]) => seen >= count).map(([word]): Marked => [word, []]);
    if (measure === "frequent") return all.slice(0, count).map(([word]): Marked => [word, ["frequent"]]);
    // PMI is log p(label | word) less a constant for the label, so bands of that share are bands of PMI.
    return all.map(([word, { seen, labels }]): Marked => {
      const bands = [...labels].map(([label, times]) => `${label}:${Math.floor((5 * times) / (seen + 0.5))}`);
      return [word, bands.length > 0 ? bands : [`none:${Math.min(Math.floor(Math.log2(seen)), 3)}`]];
    });
  },

  open({ measure }, marked, _steps, vocabulary) {
    const sets = new MarkSets();
    const known = new Map(marked.map(([word, marks]) => [word, sets.of(marks.join(), () => marks.map(markOf))]));
    const unknown = measure === "rare" ? [markOf("rare")] : undefined;
    const cached: (Mark[] | undefined)[] = [undefined];
    vocabulary.listen((slot, form) => {
      cached[slot] = known.get(form()) ?? unknown;
    });
    return {
      gives: "marks",
      annotate(sentence) {
        const slots = vocabulary.slotsOf(sentence);
        return { marks: sentence.document.tokens.map((_, t) => cached[slots[t]]) };
      },
    };
  },
};

interface SharesData {
  labels: string[];
  /** Only words that were seen in an entity, each with a number for each label. */
  words: [word: string, shares: number[]][];
}

/** For each label, the share of a word's uses in the training corpus that have it. */
export const shares: StepKind<z.output<typeof sharesSpec>, SharesData> = {
  learns: () => true,

  train(_spec, { sentences, job }) {
    // From the whole corpus, so that every fold has the same dimensions.
    const labels = labelsOf(job.documents);
    const named = [...countWords(sentences)].filter(([, count]) => count.labels.size > 0);
    return {
      labels,
      words: named.map(([word, count]) => [word, labels.map((label) => (count.labels.get(label) ?? 0) / count.seen)]),
    };
  },

  open(_spec, { labels, words }) {
    const known = new Map(words);
    return numbersOfWords(labels, (word) => known.get(matchForm(word)) ?? []);
  },
};

import * as z from "zod";
import { PhraseBuilder, type PhraseData } from "../../../core/phrases/phrase-index.ts";
import { longestMatches, type PhraseMatch, PhraseMatcher } from "../../../core/phrases/phrase-matcher.ts";
import type { Vocabulary } from "../../../core/phrases/vocabulary.ts";
import { pause } from "../../../core/util/pause.ts";
import type { Resources } from "../../training/job.ts";
import { type Mark, markOf, type Sentence } from "../features/sentence.ts";
import { type Step, type StepKind, stepFields } from "../step.ts";
import { type MarkSet, MarkSets } from "./mark-sets.ts";
import { asMerged, type MergedLists, type OwnLists } from "./merged-lists.ts";

const namedLists = z.record(z.string(), z.array(z.string())).optional();

export const listsSpec = z.strictObject({
  ...stepFields,
  type: z.literal("lists"),
  /** List names, each with its files of one phrase a line. */
  files: namedLists,
  /** Folders in which every file is a list, named after it. */
  folders: z.array(z.string()).optional(),
  /** List names, each with its phrases. */
  phrases: namedLists,
  /** A W-NUT `dictionaries.conf`, which gives the lists beside it Freebase types, and the list that each type joins. */
  conf: z.strictObject({ file: z.string(), types: z.record(z.string(), z.string()) }).optional(),
  /** Adds the training corpus's entities, in a list for each label. */
  training: z.boolean().optional(),
  /** Forgives one typo, or stretched letters, in one word of a phrase. */
  fuzzy: z.boolean().optional(),
});

/** The lists that a conf file gives one of `types`, as a name and a path. The published one names some that do not exist. */
async function listsOfConf(file: string, types: Record<string, string>, resources: Resources): Promise<string[][]> {
  const folder = file.replace(/\/[^/]*$/, "");
  const present = await resources.list(folder);
  return (await resources.text(file)).split("\n").flatMap((line) => {
    const [list, ...given] = line.trim().split(/[\s,]+/);
    const type = given.find((name) => Object.hasOwn(types, name));
    return type && present.includes(`${folder}/${list}`) ? [[types[type], `${folder}/${list}`]] : [];
  });
}

type ListsStep = Step & { search(sentence: Sentence): PhraseMatch[] };

/** Searches each sentence once, however many steps ask. */
function searchOf(index: PhraseData, vocabulary: Vocabulary): ListsStep["search"] {
  const matcher = new PhraseMatcher(index, vocabulary);
  let latest: Sentence | undefined;
  let matches: PhraseMatch[] = [];
  return (sentence) => {
    if (sentence !== latest) matches = matcher.matches(sentence);
    latest = sentence;
    return matches;
  };
}

/** Word lists. As features, each list marks its own longest matches; as rules, a match's first list is its label. */
export const lists: StepKind<z.output<typeof listsSpec>, OwnLists | MergedLists> = {
  needs: ({ files = {}, folders = [], conf }) => [
    ...Object.values(files).flat(),
    ...folders,
    ...(conf ? [conf.file] : []),
  ],
  learns: ({ training = false }) => training,

  async train({ files = {}, folders = [], conf, phrases = {}, training, fuzzy }, { sentences, job }) {
    const builder = new PhraseBuilder(fuzzy);
    const names: string[] = [];
    const add = (name: string, entries: readonly string[]): void => {
      const list = names.includes(name) ? names.indexOf(name) : names.push(name) - 1;
      for (const entry of entries) builder.add(entry, list);
    };
    if (training)
      for (const { document } of sentences) for (const { text, label } of document.entities ?? []) add(label, [text]);
    for (const [name, entries] of Object.entries(phrases)) add(name, entries);
    const named = Object.entries(files).flatMap(([name, paths]) => paths.map((path) => [name, path]));
    for (const folder of folders)
      for (const path of await job.resources.list(folder)) named.push([path.replace(/^.*[/\\]|\.txt$/g, ""), path]);
    if (conf) named.push(...(await listsOfConf(conf.file, conf.types, job.resources)));
    for (const [done, [name, path]] of named.entries()) {
      await pause(job.control.signal);
      job.control.onProgress?.({ task: "reading word lists", done, total: named.length });
      add(name, (await job.resources.text(path)).split("\n"));
    }
    return { names, index: builder.build() };
  },

  open({ fuzzy }, data, steps, vocabulary): ListsStep {
    const { names, sets: listsIn, position, merged } = "index" in data ? asMerged(data) : data;
    const search = typeof merged === "string" ? (steps.get(merged) as ListsStep).search : searchOf(merged, vocabulary);
    const marksOf = names.map((name) => ["U", "B", "I", "L"].map((place) => markOf(`${place}-${name}`)));
    const sets = new MarkSets();
    const alone = (set: number): Mark[] => listsIn[set].map((list) => marksOf[list][0]);
    const free = new Int32Array(names.length);

    function marksFor(matches: readonly PhraseMatch[], length: number): (MarkSet | undefined)[] {
      const marks = new Array<MarkSet | undefined>(length);
      free.fill(0);
      for (let at = 0; at < matches.length; at++) {
        const { first, last } = matches[at];
        const set = matches[at].lists[position];
        if (set === 0) continue;
        // Most matches are of one word that no other match covers, and only a misspelling can match it again.
        if (first === last && !marks[first] && !fuzzy) {
          marks[first] = sets.of(set, alone);
          continue;
        }
        for (const list of listsIn[set]) {
          if (first < free[list]) continue;
          free[list] = last + 1;
          for (let t = first; t <= last; t++)
            marks[t] = sets.with(marks[t], marksOf[list][first === last ? 0 : t === first ? 1 : t < last ? 2 : 3]);
        }
      }
      return marks;
    }

    return {
      gives: "marks",
      labels: names,
      search,
      annotate(sentence, wanted, read) {
        const { text, tokens } = sentence.document;
        const matches = search(sentence);
        const marks = read ? marksFor(matches, tokens.length) : undefined;
        if (!wanted) return { marks };
        const own = matches.filter(({ lists }) => lists[position] > 0);
        const entities = longestMatches(own).map(({ first, last, lists }) => {
          const [start, end] = [tokens[first].start, tokens[last].end];
          return { text: text.slice(start, end), label: names[listsIn[lists[position]][0]], start, end, score: 1 };
        });
        return { marks, entities };
      },
    };
  },
};

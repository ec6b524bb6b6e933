// How well the bundled model finds names in hashtags and types handles. `dev` as the argument keeps off the test sets.

import { modelLabelled } from "../scripts/model-labelled.ts";
import type { Document, Entity, Span } from "../src/core/document.ts";
import { isHashtag } from "../src/core/text/hashtags.ts";
import { tokenize } from "../src/core/text/tokenize.ts";
import { scoreEntities } from "../src/evaluate/score.ts";
import { nodeHost } from "../src/node/host/host.ts";
import { load, readCorpus } from "../src/node.ts";
import { Tagger } from "../src/tagger/tagger.ts";
import { dataPath, printTable } from "./harness.ts";

const development = process.argv[2] === "dev";
const tagger = await load(process.argv[3]);
const byCaseAlone = await Tagger.open({ ...tagger.data, segmenter: undefined }, nodeHost);

const hashtagsOf = (text: string): Span[] => tokenize(text).filter((token) => isHashtag(text, token));
const overlap = (a: Span, b: Span): boolean => a.start < b.end && b.start < a.end;

/** Each hashtag as its sign and one word. */
function unsplit(text: string): Document {
  const tokens = tokenize(text).flatMap(({ start, end }) =>
    isHashtag(text, { start, end })
      ? [
          { start, end: start + 1 },
          { start: start + 1, end },
        ]
      : { start, end },
  );
  return { text, tokens };
}

const WAYS: Record<string, (text: string) => Entity[]> = {
  "kept whole": (text) => tagger.tag(unsplit(text)),
  "split by case": (text) => byCaseAlone.tag(text),
  "split by case and words": (text) => tagger.tag(text),
};

function scoreHashtags(
  corpus: string,
  posts: Document[],
  labels: readonly string[],
): Record<string, string | number>[] {
  const inHashtags = (text: string, entities: Entity[]): Entity[] =>
    entities.filter(
      ({ start, end, label }) =>
        labels.includes(label) && hashtagsOf(text).some((tag) => tag.start < start && end <= tag.end),
    );
  const lowered = (text: string): string => text.replace(/#\w+/g, (tag) => tag.toLowerCase());
  const gold = posts.map(({ text, entities = [] }) => inHashtags(text, entities));
  const wholeTags = (all: Entity[][]): Entity[][] =>
    all.map((entities, post) =>
      entities.filter(({ start, end }) =>
        hashtagsOf(posts[post].text).some((tag) => tag.start + 1 === start && tag.end === end),
      ),
    );
  return Object.entries(WAYS).map(([way, tag]) => {
    const found = posts.map(({ text }) => inHashtags(text, tag(text)));
    const foundLowered = posts.map(({ text }) => inHashtags(text, tag(lowered(text))));
    const { precision, recall, f1 } = scoreEntities(gold, found);
    return {
      corpus,
      "mentions (whole tags)": `${gold.flat().length} (${wholeTags(gold).flat().length})`,
      hashtags: way,
      P: 100 * precision,
      R: 100 * recall,
      F1: 100 * f1,
      "F1, lower-cased": 100 * scoreEntities(gold, foundLowered).f1,
      "F1, whole tags only": 100 * scoreEntities(wholeTags(gold), wholeTags(found)).f1,
    };
  });
}

async function neel(split: string): Promise<Document[]> {
  const path = (ending: string): string => dataPath(`neel2016/NEEL2016-${split}${ending}`);
  const posts = await readCorpus(path("_neel.gs"), { posts: path(".tsv"), skipInvalid: true, onWarning: () => {} });
  return posts
    .filter(({ entities }) => entities?.length)
    .map(({ text, entities = [] }) => ({
      text,
      entities: entities.map((entity) => ({
        ...entity,
        label: entity.label.replace("Character", "Person").toUpperCase(),
      })),
    }));
}

// NEEL files films and songs under Product.
const neelLabels = ["PERSON", "LOCATION", "ORGANIZATION"];
const neelPosts = development ? [...(await neel("training")), ...(await neel("dev"))] : await neel("test");
printTable("Names in hashtags", [
  ...scoreHashtags(development ? "NEEL 2016 training and dev" : "NEEL 2016 test", neelPosts, neelLabels),
  ...scoreHashtags("model-labelled dev", modelLabelled(dataPath()).dev, tagger.labels),
]);

// BTC often writes a handle as two tokens, so its posts are read again as raw text.
const BTC_LABELS: Record<string, string> = { PER: "PERSON", LOC: "LOCATION", ORG: "ORGANIZATION" };
const outcomes: { gold: string; found: Entity }[] = [];
for (const { text, entities = [] } of await readCorpus(dataPath(development ? "btc/btc.dev" : "btc/btc.test"))) {
  const joined = text.replace(/@ (?=\w)/g, " @");
  for (const found of tagger.tag(joined, { handles: true }).filter(({ start }) => joined[start - 1] === "@")) {
    const gold = entities.find((entity) => overlap(entity, found));
    if (gold) outcomes.push({ gold: BTC_LABELS[gold.label], found });
  }
}
const percent = (right: (outcome: (typeof outcomes)[number]) => boolean): number =>
  (100 * outcomes.filter(right).length) / outcomes.length;
printTable(`Types of BTC's labelled handles (${development ? "dev" : "test"})`, [
  {
    handles: outcomes.length,
    "--handles": percent(({ gold, found }) => gold === found.label),
    "always PERSON": percent(({ gold }) => gold === "PERSON"),
  },
]);

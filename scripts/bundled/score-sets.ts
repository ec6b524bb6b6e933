// The sets that the model card scores, as raw text under the ready models' conventions.
import { join } from "node:path";
import { type Document, type Entity, entityAt } from "../../src/core/document.ts";
import { readCorpus } from "../../src/node/io/corpus.ts";
import { heldOut, modelLabelled } from "../model-labelled.ts";
import { DATA, postsOf } from "../post-sources.ts";
import { asBundled, withSignsJoined } from "./conventions.ts";
import { nearCopyOf } from "./near-copies.ts";

export type Post = Document & { entities: Entity[] };

export interface ScoreSet {
  name: string;
  posts: Post[];
  /** Brings a post's gold or found entities to what the set can judge. */
  view?(entities: Entity[], post: Post): Entity[];
}

const read = async (file: string): Promise<Post[]> => (await readCorpus(join(DATA, file))).map(asBundled);
const readJoined = async (file: string): Promise<Post[]> =>
  (await readCorpus(join(DATA, file))).map(withSignsJoined).map(asBundled);

/** People, places and organisations. W-NUT 2016's `musicartist` is a person or a band, so it counts neither way. */
function sharedTypes(entities: Entity[], post: Post): Entity[] {
  const artists = post.entities.filter(({ label }) => label === "musicartist");
  return entities.filter(
    ({ start, end, label }) =>
      /^(?:PERSON|LOCATION|ORGANIZATION)$/.test(label) &&
      !artists.some((artist) => artist.start < end && start < artist.end),
  );
}

/** Drops types. With `merge`, also joins neighbours, for a corpus that marks words and not where a name ends. */
function untyped(merge: boolean): ScoreSet["view"] {
  return (entities, { text }) => {
    const names: Entity[] = [];
    for (const { start, end } of entities) {
      const joins = merge && names.length > 0 && text.slice(names[names.length - 1].end, start).trim() === "";
      names.push(entityAt(text, { start: joins ? (names.pop() as Entity).start : start, end }, "NAME"));
    }
    return names;
  };
}

const only =
  (labels: RegExp) =>
  (post: Post): Post => ({ ...post, entities: post.entities.filter(({ label }) => labels.test(label)) });

export async function developmentSets(): Promise<ScoreSet[]> {
  return [
    { name: "held-out", posts: heldOut().dev as Post[] },
    { name: "dense", posts: modelLabelled().dev as Post[] },
    { name: "wnut17", posts: await readJoined("wnut17/emerging.dev.conll") },
    { name: "calcs18", posts: (await read("calcs18-spa-eng/train.txt")).slice(-2500), view: sharedTypes },
    { name: "hin-eng", posts: await read("hin-eng-ner/dev.conll"), view: sharedTypes },
  ];
}

export async function testSets(): Promise<ScoreSet[]> {
  const iconFiles = ["1_FB_BN_EN_CR.txt", "2_TWT_BN_EN_CR.txt", "3_WA_BN_EN_CR_CORRECTED.txt"];
  const icon = await readCorpus(
    iconFiles.map((file) => join(DATA, "icon-ben-eng", file)),
    { tagColumn: 2 },
  );
  const isCopy = nearCopyOf(postsOf("hiner"));
  const hiner = (await read("hiner/test.conll")).filter(({ text }) => !isCopy(text));
  return [
    { name: "held-out", posts: heldOut().test as Post[] },
    { name: "wnut16", posts: await read("wnut16/test"), view: sharedTypes },
    { name: "wnut17", posts: await readJoined("wnut17/emerging.test.annotated") },
    { name: "calcs18", posts: await read("calcs18-spa-eng/validation.txt"), view: sharedTypes },
    { name: "hin-eng", posts: await read("hin-eng-ner/test.conll"), view: sharedTypes },
    { name: "btc", posts: await readJoined("btc/btc.test"), view: sharedTypes },
    { name: "hiner", posts: hiner.map(only(/^(?:PERSON|LOCATION|ORGANIZATION|WORK)$/)), view: untyped(false) },
    { name: "icon", posts: icon.map(asBundled).map(only(/^ne\b/)), view: untyped(true) },
  ];
}

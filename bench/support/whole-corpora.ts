// The corpora of docs/neural.md's table. No model that one starts from has learnt other labels of its posts.
import { required } from "../../scripts/bundled/work.ts";
import { ORIGINS, postsOf } from "../../scripts/post-sources.ts";
import type { Document } from "../../src/core/document.ts";
import { fingerprint, fingerprintsOf } from "../../src/core/text/fingerprint.ts";
import { unlabelledPosts } from "../harness.ts";
import { baseWithout } from "./english-base.ts";
import { CORPORA, type Splits, splits } from "./paper-corpora.ts";

interface WholeCorpus {
  read(): Promise<Splits>;
  /** Files of unlabelled posts like its own. */
  sources: string[];
  /** How many of them the teacher reads, if not the usual number. */
  limit?: number;
  /** What stands in for the default model and for `accurate`, where those are ruled out. */
  base?(): Promise<string>;
  transformer?(): { encoder: string; layers: number[] };
}

/** The ready models learnt model labels for a fifth of these posts, which are left out. */
async function calcs(): Promise<Splits> {
  const { train, dev = [], test } = await CORPORA.calcs18();
  const learnt = new Set(ORIGINS.flatMap((origin) => postsOf(origin)).map(fingerprint));
  const isNew = ({ text }: Document): boolean => !learnt.has(fingerprint(text));
  return { train: train.filter(isNew), dev: dev.filter(isNew), test };
}

const wnut17 = (): Promise<Splits> =>
  splits(["wnut17/wnut17train.conll"], "wnut17/emerging.dev.conll", "wnut17/emerging.test.annotated");

const everyPost = (corpus: Splits): Document[] => Object.values(corpus).flat();
const base = async (): Promise<string> => baseWithout([await CORPORA.wnut16(), await wnut17()].flatMap(everyPost));

export const WHOLE_CORPORA: Record<string, WholeCorpus> = {
  wnut16: {
    read: CORPORA.wnut16,
    sources: ["en-semeval", "en-tweeteval", "en-emoji"],
    base,
    // `accurate` learnt W-NUT 2017's labels of these posts.
    transformer: () => ({
      encoder: required("ENGLISH_ENCODER", "the folder that scripts/export-spacy-encoder.py writes"),
      layers: [3, 7, 10],
    }),
  },
  // TweetEval's check-ins (`@ Tampa`) would be most of the posts chosen, and are nothing like these.
  wnut17: { read: wnut17, sources: ["en-reddit", "en-youtube-2022", "en-semeval"], limit: 36_000, base },
  calcs18: { read: calcs, sources: ["es-en", "es"] },
  "hin-eng-ner": { read: CORPORA["hin-eng-ner"], sources: ["hi-en"] },
};

/** The posts of `sources` that are in none of the splits. */
export function unlabelledFor(corpus: Splits, sources: string[]): Document[] {
  const held = new Set(fingerprintsOf(everyPost(corpus)));
  const texts = sources.flatMap((source) => unlabelledPosts(source));
  return texts.filter((text) => !held.has(fingerprint(text))).map((text) => ({ text }));
}

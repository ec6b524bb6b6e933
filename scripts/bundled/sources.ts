// All that the ready models learn from. Nothing else in the data folder is under terms that allow it.
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Document } from "../../src/core/document.ts";
import { fingerprint, fingerprintsOf } from "../../src/core/text/fingerprint.ts";
import { learnSegmenter } from "../../src/core/text/segmenter.ts";
import type { TokenStyle } from "../../src/core/text/token-style.ts";
import { tokenizerFor } from "../../src/models/neural/distill/student.ts";
import { readCorpus } from "../../src/node/io/corpus.ts";
import { heldOut, modelLabelled } from "../model-labelled.ts";
import { writtenPosts } from "../model-written.ts";
import { DATA, ORIGINS, postsOf, transliterations } from "../post-sources.ts";
import { asBundled, withSignsJoined } from "./conventions.ts";
import { publicLists, writtenLists } from "./lists.ts";
import { nearCopyOf } from "./near-copies.ts";
import { once } from "./work.ts";

/** Open corpora with guidelines of their own. The teacher learns each with a head of its own, and later relabels it. */
const CORPORA = {
  wnut17: ["wnut17/wnut17train.conll"],
  btc: ["btc/btc.train"],
  "il-ner-hindi": ["il-ner-hindi/train.txt"],
  "bengali-rifat": ["bengali-rifat/train.txt"],
};
const MOJIBAKE = /[ðâÃà][\u0080-\u00bfŸ€]/;
const LONGEST_POST = 700;

async function readOpen(...files: string[]): Promise<Document[]> {
  const paths = files.map((file) => join(DATA, file)).filter(existsSync);
  // A few tags of the Hindi and Bengali corpora are malformed.
  const posts = paths.length > 0 ? await readCorpus(paths, { skipInvalid: true }) : [];
  return posts.map(withSignsJoined);
}

const plain = (posts: Document[]): Document[] => posts.map(({ text, entities }) => ({ text, entities }));

export const { train, dev, corpora, unlabelled, pairs } = await once("posts", async () => {
  const [own, drawn] = [modelLabelled(), heldOut()];
  const dev = [...drawn.dev, ...own.dev, ...(await readOpen("wnut17/emerging.dev.conll")).map(asBundled)];
  // A post in Roman letters and the same post in Bengali script count as copies.
  const reserved = new Set([...dev, ...drawn.test].map(({ text }) => text));
  const twins = transliterations().filter((pair) => pair.some((text) => reserved.has(text)));
  const isReserved = nearCopyOf([...reserved, ...twins.flat()]);
  const usable = (posts: Document[]): Document[] => plain(posts.filter(({ text }) => !isReserved(text)));

  const train = usable([...own.train, ...writtenPosts()]);
  const corpora: Record<string, Document[]> = {};
  for (const [name, files] of Object.entries(CORPORA)) corpora[name] = usable(await readOpen(...files));
  const seen = new Set(fingerprintsOf([...train, ...dev]));
  const unlabelled = [
    ...ORIGINS.flatMap((origin) => postsOf(origin)),
    ...Object.values(corpora)
      .flat()
      .map(({ text }) => text),
  ].filter((text) => {
    const isNew = seen.size < seen.add(fingerprint(text)).size;
    return isNew && text.length <= LONGEST_POST && /\p{L}/u.test(text) && !MOJIBAKE.test(text) && !isReserved(text);
  });
  const pairs = transliterations().filter((pair) => !pair.some(isReserved));
  return { train, dev: plain(dev), corpora, unlabelled, pairs };
});

export const lists = { ...writtenLists(), ...publicLists() };

const segmenter = await once("segmenter", () => learnSegmenter(unlabelled, Object.values(lists).flat()));

/** How the ready models read a post. */
export const reading = { social: true, segmenter, tokenStyle: ["posts"] as TokenStyle };
export const tokenized = tokenizerFor(reading);

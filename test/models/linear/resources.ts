// A tiny --resources folder with every file that the shipped recipes name, each in its real layout.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { load, train } from "../../../src/node.ts";
import { scratch } from "../../support/cli.ts";

/** Posts whose tokens are `word/language/part of speech/chunk/entity`. */
const POSTS = [
  "we/en/PRON/B-np/O love/en/VERB/B-vp/O Ana/ne/PROPN/B-np/B-PER",
  "they/en/PRON/B-np/O visit/en/VERB/B-vp/O San/ne/PROPN/B-np/B-LOC Juan/ne/PROPN/I-np/I-LOC !/univ/PUNCT/O/O",
  "yo/xx/PRON/B-np/O quiero/xx/VERB/B-vp/O pizza/en/NOUN/B-np/O !/univ/PUNCT/O/O",
  "ami/xx/PRON/B-np/O Dhaka/ne/PROPN/B-np/B-LOC jabo/xx/VERB/B-vp/O",
  "Ravi/ne/PROPN/B-np/B-PER khana/xx/NOUN/B-np/O khayega/xx/VERB/B-vp/O",
  "we/en/PRON/B-np/O visit/en/VERB/B-vp/O Ravi/ne/PROPN/B-np/B-PER",
].map((post) => post.split(" ").map((token) => token.split("/")));

/** Token-per-line text. `other` is the corpus's name for the language that is not English. */
function columns(row: (token: string[], index: number) => string, other = "xx"): string {
  return POSTS.map((post) => `${post.map(row).join("\n").replaceAll("\txx", `\t${other}`)}\n\n`).join("");
}

const conllu = columns(([word, , pos], index) => [index + 1, word, word, pos, ..."______"].join("\t"));
const entities = columns(([word, , , , entity]) => `${word}\t${entity}`);

const FILES: Record<string, string | Uint8Array> = {
  "ark-pos/oct27.train": columns(([word, , pos]) => `${word}\t${pos}`),
  "btc/btc.train": entities,
  "calcs18-spa-eng/validation.txt": "hola\tO\nLuz\tB-PER\n",
  "hin-eng-pos/train.txt": columns(([word, language, pos]) => `${word}\t${language}\t${pos}`, "hi"),
  "icon-ben-eng/4_BN_EN_TRAIN_2015.txt": columns(([word, language, pos]) => `${word}\t${language}\t${pos}`, "bn"),
  "lince-lid-spa-eng/train.conll": columns(
    ([word, language]) => `${word}\t${language.replace("en", "lang1")}`,
    "lang2",
  ),
  "ritter/chunk.txt": columns(([word, , , chunk]) => `${word} ${chunk.toLowerCase()}`),
  "ritter/pos.txt": columns(([word, , pos]) => `${word} ${pos}`),
  "ud-hindi/hi_pud-ud-test.conllu": conllu,
  "ud-spanish/es_gsd-ud-dev.conllu": conllu,
  "wnut17/wnut17train.conll": entities,
  "lexicons/50mpaths2.txt.gz": gzipSync("00\twe\t9\n00\tthey\t8\n01\tlove\t7\n10\tdhaka\t6\n"),
  "lexicons/wikidata/cities.txt": "Dhaka\nSan Juan\n",
  "lexicons/wikidata/companynames.txt": "Infosys\n",
  "lexicons/wikidata/movies.txt": "Sholay\n",
  "lexicons/wikidata/music_artists.txt": "A R Rahman\n",
  "lexicons/wikidata/persons.txt": "Sania Mirza\n",
  "lexicons/wnut16/dictionaries.conf": "film.film /film/film\n",
  "lexicons/wnut16/english.stop": "the\nin\non\n",
  "lexicons/wnut16/film.film": "Lagaan\n",
  "lexicons/wnut16/lower.10000": "match\nticket\nhotel\nvisit\n",
};

export function writeResources(folder: string): void {
  for (const [path, contents] of Object.entries(FILES)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), contents);
  }
}

/** A recipe's model, opened from its bytes once its resources are gone. */
export async function trained(posts, options) {
  const resources = scratch()("resources");
  writeResources(resources);
  const bytes = await (await train(posts, { resources, threads: 1, iterations: 15, ...options })).toBytes();
  rmSync(resources, { recursive: true });
  return load(bytes);
}

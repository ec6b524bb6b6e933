// The posts of the data folder that the ready models may read as text, by origin.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

export const DATA = process.env.MIXTAG_DATA ?? "../shared/data";

/** A file's lines, or none if the data folder lacks it. */
export function linesOf(path: string, data = DATA): string[] {
  const file = join(data, path);
  if (existsSync(file)) return readFileSync(file, "utf8").split("\n").filter(Boolean);
  console.error(`${file} is missing, and is left out.`);
  return [];
}

/** Each post of BanglaTLit in Roman letters and in Bengali script. */
export function transliterations(data = DATA): string[][] {
  return linesOf("unlabelled/bn-roman-and-script.tsv", data)
    .slice(1)
    .map((line) => line.split("\t"))
    .filter((pair) => pair.length === 2);
}

/** Only the words are read: HiNER's own labels are under terms that the ready models cannot take on. */
function hinerSentences(data: string): string[] {
  const file = join(data, "hiner/train.conll");
  const sentences = existsSync(file) ? readFileSync(file, "utf8").split("\n\n") : [];
  return sentences.flatMap((sentence) => sentence.match(/^\S+/gm)?.join(" ") ?? []);
}

const READERS: Record<string, ((data: string) => string[]) | undefined> = {
  "en-reddit-2021-24": (data) =>
    linesOf("unlabelled/en-reddit-2021-24.jsonl", data).map((line) => JSON.parse(line).text),
  "bn-script": (data) => transliterations(data).map(([, script]) => script),
  "bengali-banglakit": (data) => linesOf("bengali-banglakit/main.jsonl", data).map((line) => JSON.parse(line)[0]),
  hiner: hinerSentences,
};

export const VARIETIES = {
  English: [
    "en-reddit-2021-24",
    "en-youtube-2022",
    "en-bluesky-news-2026",
    "en-reddit-titles-2021-24",
    "en-isarcasm",
    "en-semeval",
    "en-tweeteval",
    "en-emoji",
    "en-crisislex",
    "en-reddit",
  ],
  Spanish: ["es-news-tweets-2021-22", "es-youtube-brighter", "es"],
  Hinglish: ["hi-en"],
  Spanglish: ["es-en"],
  Banglish: ["bn-en", "bn-en-bnsentmix"],
  Devanagari: ["hiner"],
  "Bengali script": ["bn-script", "bengali-banglakit"],
};

export const ORIGINS = [...Object.values(VARIETIES).flat(), "multi-crisislex"];

export function postsOf(origin: string, data = DATA): string[] {
  return READERS[origin]?.(data) ?? linesOf(`unlabelled/${origin}.txt`, data);
}

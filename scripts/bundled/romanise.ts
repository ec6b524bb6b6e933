// Spells Devanagari and Bengali script in Roman letters, roughly as people type them. There are many more labelled
// sentences in those scripts than in Hinglish and Banglish, and their labels carry over word by word.
import { type Document, entityAt } from "../../src/core/document.ts";
import { pick, type Random, seededRandom } from "../../src/core/util/random.ts";

const [DEVANAGARI, BENGALI] = [0x900, 0x980];
export const INDIC = /[\u0900-\u09ff]{3}/;
const INDIC_WORD = /[\u0900-\u0963\u0966-\u09e3\u09e6-\u09ef\u200c\u200d]+|[।॥]/g;

/** Spellings by a letter's place in its script's block, which the two scripts share. `/` parts choices. */
function table(first: number, spellings: string): [number, string[]][] {
  return spellings.split(" ").map((choices, at) => [first + at, choices.split("/")]);
}
const vowels = (long: string): string => `${long} i i/i/ee u u/u/oo ri ri e e e ai o o o au`;
const consonants = (ph: string, y: string, v: string): string =>
  `k kh g gh ng ch/ch/c ch/chh j jh n t th d dh n t th d dh n n p ${ph} b bh/${y === "j" ? "v" : "bh"} m ${y} r r l l l ${v} sh/sh/s sh/s s h`;

interface Script {
  inherent: string;
  letters: Map<number, string[]>;
}

function scriptOf(inherent: string, long: string, ph: string, y: string, v: string): Script {
  const own = inherent === "o" ? vowels(long).replace("ai", "oi").replace("au", "ou") : vowels(long);
  const signs = [...table(0x01, `${inherent === "o" ? " ng" : "n n"} h`), ...table(0x4e, "t")];
  return {
    inherent,
    letters: new Map([
      ...signs,
      ...table(0x05, `${inherent} ${own}`),
      ...table(0x15, consonants(ph, y, v)),
      ...table(0x3e, own),
      ...table(0x66, "0 1 2 3 4 5 6 7 8 9"),
    ]),
  };
}

const SCRIPTS = new Map([
  [DEVANAGARI, scriptOf("a", "a/a/aa", "ph/f", "y", "v/w")],
  [BENGALI, scriptOf("o", "a", "f/f/ph", "j", "b")],
]);
const [NUKTA, VIRAMA, YA] = [0x3c, 0x4d, 0x2f];
const WITH_NUKTA: Record<number, string | undefined> = { 28: "z", 33: "r", 34: "rh", 43: "f", 47: "y" };
const isConsonant = (place: number): boolean => place >= 0x15 && place <= 0x39;
const isVowelSign = (place: number): boolean => place >= 0x3e && place <= 0x4c;

function romanWord(word: string, random: Random): string {
  const block = word.charCodeAt(0) & ~0x7f;
  const script = SCRIPTS.get(block);
  if (!script || /[।॥]/.test(word)) return script ? "." : word;
  const places = [...word.normalize("NFC")].map((letter) => letter.charCodeAt(0) - block);
  const sounds: { text: string; kind: "consonant" | "vowel" | "inherent" }[] = [];
  for (const [at, place] of places.entries()) {
    const choices = script.letters.get(place);
    if (!choices) continue;
    const hasNukta = places[at + 1] === NUKTA;
    const isGlide = place === YA && places[at - 1] === VIRAMA;
    const text = (hasNukta && WITH_NUKTA[place]) || (isGlide ? "y" : pick(choices, random));
    sounds.push({ text, kind: isConsonant(place) || place < 4 ? "consonant" : "vowel" });
    const next = places[at + (hasNukta ? 2 : 1)];
    if (isConsonant(place) && next !== VIRAMA && !isVowelSign(next))
      sounds.push({ text: script.inherent, kind: "inherent" });
  }
  // The inherent vowel is silent at the end of a word, and between two syllables that have vowels of their own.
  const hasVowel = (at: number): boolean => at in sounds && sounds[at].kind !== "consonant";
  for (let at = sounds.length - 1; at > 1; at--) {
    const isLast = at === sounds.length - 1;
    const isSilent = isLast
      ? block === DEVANAGARI || hasVowel(at - 2)
      : hasVowel(at - 2) && !hasVowel(at + 1) && hasVowel(at + 2);
    if (sounds[at].kind === "inherent" && isSilent) sounds.splice(at, 1);
  }
  return sounds.map(({ text }) => text).join("");
}

/** How people spelt each word, from posts that they wrote in both ways with the same number of words. */
function attestedSpellings(pairs: readonly string[][]): Map<string, string[]> {
  const spellings = new Map<string, string[]>();
  for (const [roman, native] of pairs) {
    const [typed, words] = [roman.toLowerCase().match(/[a-z]+/g) ?? [], native.match(/[\u0980-\u09e3]+/g) ?? []];
    if (typed.length !== words.length) continue;
    for (const [at, word] of words.entries())
      if (!spellings.get(word)?.push(typed[at])) spellings.set(word, [typed[at]]);
  }
  return spellings;
}

function romanised({ text, entities = [] }: Document, attested: Map<string, string[]>, random: Random): Document {
  const spell = (part: string): string =>
    part.replace(INDIC_WORD, (word) => {
      const typed = attested.get(word);
      return typed && typed.length > 1 ? pick(typed, random) : romanWord(word, random);
    });
  let [result, read] = ["", 0];
  const moved = entities.map(({ start, end, label }) => {
    result += spell(text.slice(read, start));
    const first = result.length;
    result += spell(text.slice(start, end));
    read = end;
    return entityAt(result, { start: first, end: result.length }, label);
  });
  return { text: result + spell(text.slice(read)), entities: moved.filter(({ start, end }) => start < end) };
}

/** The posts that are in Devanagari or Bengali script, as people would type them in Roman letters. */
export function romanisedCopies(posts: readonly Document[], pairs: readonly string[][]): Document[] {
  const [attested, random] = [attestedSpellings(pairs), seededRandom(1)];
  return posts.filter(({ text }) => INDIC.test(text)).map((post) => romanised(post, attested, random));
}

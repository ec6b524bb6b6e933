// The features of each paper's recipe have the values that the paper describes, and are the ones that get scored.
import { describe, expect, test } from "vitest";
import { tokenize } from "../../../src/core/text/tokenize.ts";
import { readCorpus, type Tagger, train } from "../../../src/node.ts";
import { marked, named } from "../../support/posts.ts";
import { trained } from "./resources.ts";

const sentencesOf = (tagger, text, columns) => tagger.model.annotate({ text, tokens: tokenize(text), columns });

/** The features that a step gives the first `word` of a post: the values of each template, without any `[0]`. */
function featuresOf(tagger, step, text, word) {
  for (const sentence of sentencesOf(tagger, text)) {
    const t = sentence.document.tokens.findIndex(({ start, end }) => text.slice(start, end) === word);
    if (t < 0) continue;
    const features = {};
    for (const { name, value } of tagger.model.steps.get(step).scorer().extractor.describe(sentence, t)) {
      const [, template, written] = /^(.*?\])=(.*)$/.exec(name);
      const key = template.replaceAll("[0]", "");
      if (value !== 0) features[key] = `${features[key] ?? ""} ${written}${value === 1 ? "" : `:${value}`}`.trim();
    }
    return features;
  }
  throw new Error(`"${word}" is no token of "${text}".`);
}

/** Each row is a post, one of its words, and some features of that word; `undefined` is a feature that is not set. */
function hasFeatures(recipe, step, posts, rows) {
  let tagger: Tagger | undefined;
  test.each(rows)("in %j, %j has %j", async (text, word, expected) => {
    tagger ??= await trained(posts, { recipe });
    const features = featuresOf(tagger, step, text, word);
    expect(Object.fromEntries(Object.keys(expected).map((name) => [name, features[name]]))).toEqual(expected);
  });
}

const EDGE = "<edge>";

describe("W-NUT 2016, section 2", () => {
  // `we` occurs ten times, and `visit` nine.
  const towns = ["Agra", "Puri", "Goa", "Pune", "Kota", "Leh", "Ooty", "Gaya", "Diu"];
  const posts = marked(...towns.map((town) => `we visit [geo-loc ${town}]`), "we love [person Ana]");
  hasFeatures("wnut16", "untyped", posts, [
    ["we love Lagaan", "Lagaan", { lexical: "U-film.film", stop: undefined }],
    ["we visit San Juan", "Juan", { lexical: undefined, wikidata: "L-cities", btc: "I-LOC" }],
    ["they love Ravi", "love", { "pos[-2]": EDGE, "pos[-1]": "PRON", pos: "VERB", "pos[1]": "PROPN", "pos[2]": EDGE }],
    ["they love Ravi", "love", { "chunk[-1]": "B-np", chunk: "B-vp", "chunk[1]": "B-np", "chunk[2]": undefined }],
    ["The end", "The", { stop: "U-stop", firstWord: "1", lastWord: undefined }],
    ["the end !", "end", { firstWord: undefined, lastWord: "1" }],
    ["we visit", "we", { rare: undefined }],
    ["we visit", "visit", { rare: "rare", "longerThan(4)": "1", hasDigit: undefined }],
    ["we love", "love", { "longerThan(4)": undefined, initialCapital: undefined }],
    ["an iPhone-6s", "iPhone-6s", { hasDigit: "1", initialCapital: undefined, innerCapital: "1", shape: "aAaaaa-0a" }],
    ["Chelsea", "Chelsea", { initialCapital: "1", innerCapital: undefined }],
    ["Chelsea", "Chelsea", { "lower.prefix(4)": "chel", "lower.suffix(4)": "lsea", "lower.suffix(5)": undefined }],
    ["meet @ Ana", "Ana", { "special[-1]": "@", special: undefined }],
    ["go #Goa", "#Goa", { special: "#" }],
    ["a b c d e f g h", "d", { "lower[-3]": "a", "lower[-1]": "c", "lower[3]": "g", "lower[4]": undefined }],
  ]);

  test.each([
    // The lexicon's shorter name displaces the typed model's, and is then no span of the untyped model.
    ["published", []],
    ["merged", ["facility Infosys Hall"]],
  ])("at the stage %s the lexicon wins, and only the untyped model's spans are kept", async (stage, expected) => {
    const lines = ["we visit [facility Ana Hall] now", "we visit [facility Dhaka] now", "we love pizza now"];
    const tagger = await trained(marked(...Array(6).fill(lines).flat()), { recipe: "wnut16", stage });
    const found = (text, step) => named(sentencesOf(tagger, text)[0].layers[step].entities);
    expect(found("we visit San Juan now", "typed")).toEqual(["facility San Juan"]);
    expect(named(tagger.tag("we visit San Juan now"))).toEqual(["geo-loc San Juan"]);
    expect(found("we visit Infosys Hall now", "untyped")).toEqual(["ENTITY Infosys Hall"]);
    expect(found("we visit Infosys Hall now", "lexicon")).toEqual(["company Infosys"]);
    expect(named(tagger.tag("we visit Infosys Hall now"))).toEqual(expected);
  });
});

describe("CALCS 2018, section 3", () => {
  const posts = marked(
    "we visit [LOC Paris] in the rain",
    "they visit [LOC Paris]",
    "yo quiero [PER Paris]",
    "the paris hat",
    ...["Ana", "Luz", "Eva", "Leo"].map((name) => `we love [PER ${name}]`),
  );
  hasFeatures("calcs18", "entities", posts, [
    ["yo quiero pizza", "quiero", { language: "lang2", wordPos: "VERB", "wordPos[-1]": "PRON", "wordPos[2]": EDGE }],
    ["yo quiero pizza", "pizza", { language: "lang1", "wordPos.first(2)": "NO", "wordPos.first(2)[-2]": "PR" }],
    // In the helper's corpus a name before a Spanish word counts as Spanish.
    ["ami Dhaka jabo", "Dhaka", { language: "lang2", nameToken: "ne", noisy: "B-LOC" }],
    ["running", "running", { "stem-en": "run", "longerThan(5)": "1" }],
    ["corriendo", "corriendo", { "stem-es": "corr", firstWord: "1", lastWord: "1" }],
    ["a b NASA d e", "NASA", { word: "NASA", lower: "nasa", "lower[-2]": "a", "lower[2]": "e", allCapitals: "1" }],
    ["Paris", "Paris", { allCapitals: undefined, initialCapital: "1", "longerThan(5)": undefined }],
    ["Paris", "Paris", { "lower.prefix(3)": "par", "lower.suffix(1)": "s", "lower.suffix(4)": undefined }],
    ["PS42", "PS42", { hasDigit: "1", "digits(2)": "1", alphanumeric: "1", shape: "AA00" }],
    ["420", "420", { hasDigit: "1", "digits(2)": undefined, alphanumeric: undefined, special: undefined }],
    ["hola @luz", "@luz", { special: "@#" }],
    ["the rain", "the", { stop: "U-stop", frequent: undefined }],
    ["the rain", "rain", { stop: undefined, frequent: "frequent", pmi: undefined }],
    // Of its four uses, two are places and one is a person.
    ["PARIS", "PARIS", { pmi: "LOC:0.5 PER:0.25" }],
    ["we love Ana", "Ana", { mentions: "B-ENTITY", "mentions[-2]": "O", "mentions[2]": EDGE }],
  ]);
});

describe("Banerjee et al. 2017, section 5", () => {
  const posts = marked("ami [LOC Dhaka] jabo", "we love [PER Ana]");
  hasFeatures("cmcs-tourism", "entities", posts, [
    ["ami Dhaka jabo", "Dhaka", { "lower[-1]": "ami", "lower[1]": "jabo", "lower[2]": undefined, length: "5" }],
    ["ami Dhaka jabo", "jabo", { language: "bn", case: "lower", "dictionary|language": undefined }],
    ["NJP", "NJP", { case: "upper" }],
    ["Puri", "Puri", { case: "title" }],
    ["iPad", "iPad", { case: "mixed" }],
    ["gr8", "gr8", { alphanumeric: "1" }],
    ["they visit San Juan", "visit", { "dictionary|language": "en|U-english" }],
    ["Mr. Singh", "Singh", { "gazetteers[-1]": "U-honorifics" }],
    ["Sunday", "Sunday", { gazetteers: "U-weekdays" }],
    ["June", "June", { gazetteers: "U-months" }],
    ["arrvd at 11:31", "11:31", { "at[-1]": "at", clock: "separator", "timeUnit[1]": EDGE }],
    ["@ 4.20 pm", "4.20", { "at[-1]": "at", clock: "separator", "timeUnit[1]": "unit" }],
    ["in 1890", "1890", { "digits(4)": "1", "at[-1]": undefined, clock: undefined }],
    ["22km", "22km", { distance: "unit" }],
    ["3000 ft", "3000", { distance: undefined, "distance[1]": "unit" }],
    ["Puri Express", "Puri", { "transport[1]": "vehicle", "event[1]": undefined }],
    ["Rash Mela", "Rash", { "event[1]": "event", "transport[1]": undefined }],
    ["Rs. 5 only", "5", { "currency[-1]|number": "currency|number", "number|currency[1]": undefined }],
    ["only 5 taka", "5", { "currency[-1]|number": undefined, "number|currency[1]": "number|currency" }],
    ["2nd", "2nd", { quantity: "ordinal" }],
    ["third", "third", { quantity: "ordinal" }],
    ["two", "two", { quantity: "cardinal" }],
    // A message is cut into segments, and context ends with them.
    ["khub bhalo!!!...Puri jabo", "Puri", { "lower[-1]": EDGE }],
    ["wicket", "wicket", { cricket: undefined }],
  ]);
  describe("sports", () => {
    hasFeatures("cmcs-sports", "entities", posts, [
      ["wicket", "wicket", { cricket: "U-cricket" }],
      ["22km", "22km", { distance: undefined, alphanumeric: "1" }],
    ]);
  });
});

describe("FIRE 2015, section 2", () => {
  const posts = marked("[PERSON Gita] ko [LOCATION Agra] jana hai");
  hasFeatures("fire15", "entities", posts, [
    ["a b C d e", "C", { "word[-2]": "a", "word[-1]": "b", word: "C", "word[1]": "d", "word[2]": "e" }],
    ["a b C d e", "C", { "word[-1]|word": "b|C", "word|word[1]": "C|d", "word[3]": undefined }],
    ["Modiji", "Modiji", { ji: "suffix" }],
    ["go #Dhoni", "#Dhoni", { word: "#Dhoni", "lower.bare": "dhoni", "lower.bare.prefix(2)": "dh" }],
    ["मोदी जी", "मोदी", { ji: undefined, "ji[1]": "word" }],
    ["Gita ko jana hain", "Gita", { "ko[1]": "ko" }],
    ["Mrs. Rao", "Rao", { "honorific[-1]": "U-honorifics" }],
    ["Diwali", "Diwali", { gazetteers: "U-festivals" }],
    ["Sholay", "Sholay", { gazetteers: expect.stringContaining("U-films") }],
    ["they love Ravi", "Ravi", { pos: "PROPN", chunk: "B-np" }],
    ["Ravi khana khayega", "khana", { "pos-hi": "NOUN" }],
    ["on 15 August 1947", "August", { temporal: "I-DATE" }],
    ["on Monday", "Monday", { temporal: "B-DAY" }],
    ["see http://t.co/x Gita", "Gita", { "word[-1]": "see" }],
  ]);
});

describe("the linear recipe", () => {
  hasFeatures("linear", "entities", marked("we love [PER Ana]"), [
    ["#AmitShahKiLoot", "#AmitShahKiLoot", { "firstPart.lower": "amit", "lastPart.lower": "loot" }],
    ["@INCIndia_2", "@INCIndia_2", { "firstPart.lower": "inc", "lastPart.lower": "india" }],
    ["#VisitDhaka", "#VisitDhaka", { "firstPart.cluster": "?", "lastPart.cluster": "10" }],
    ["#Bogotá2024", "#Bogotá2024", { "letters.lower": "bogota", "lastPart.lower": "bogotá" }],
    ["#दिल्ली", "#दिल्ली", { "letters.lower": "दिल्ली", "firstPart.lower": "दिल्ली" }],
    ["Agra", "Agra", { "letters.lower": "agra", "firstPart.lower": "agra", "lastPart.lower": "agra" }],
    ["in 2024", "2024", { "letters.lower": undefined, "firstPart.lower": undefined }],
    ["http://t.co/Ab", "http://t.co/Ab", { "letters.lower": undefined, "lastPart.lower": undefined }],
  ]);
});

/** Compares a step's scores with the sum of the weights of each token's features, one at a time. */
function expectNaiveScores(tagger, step, texts, columnsOf) {
  const scorer = tagger.model.steps.get(step).scorer();
  const { keys, starts, tags, values } = tagger.data.trained[step].weights;
  const indices = new Map(Array.from(keys, (key, index) => [key, index]));
  const { stride, heap } = scorer.lattice;
  let worst = 0;
  for (const text of texts) {
    for (const sentence of sentencesOf(tagger, text, columnsOf?.(text))) {
      const { length } = sentence.document.tokens;
      const address = scorer.score(sentence);
      const gaps = new Float32Array(heap.memory.buffer, address, length * stride).slice();
      for (let t = 0; t < length; t++) {
        for (const { key, value } of scorer.extractor.describe(sentence, t)) {
          const index = indices.get(key);
          for (let at = starts[index]; at < starts[index + 1]; at++) gaps[t * stride + tags[at]] -= value * values[at];
        }
      }
      for (const gap of gaps) worst = Math.max(worst, Math.abs(gap));
    }
  }
  expect(worst).toBeLessThan(1e-4);
}

test.each([
  ["wnut16", "typed"],
  ["calcs18", "entities"],
  ["cmcs-tourism", "entities"],
])("%s scores a token by the sum of its features' weights", async (recipe, step) => {
  const posts = await readCorpus("examples/cmcs-tourism.jsonl");
  const texts = posts.slice(20, 60).map(({ text }) => text);
  expectNaiveScores(await trained(posts.slice(0, 40), { recipe }), step, texts);
});

test("scores stay right when a layer has more distinct values than are kept, over many posts or in one", async () => {
  // With 121 tags and 17 offsets, fewer than 200 values of a layer are kept.
  const posts = marked(...Array.from({ length: 60 }, (_, index) => `[L${index} w${index}] w${index + 1}`));
  const columnsOf = (text) => ({ id: text.split(" ") });
  const steps = [{ name: "entities", type: "tagger", iterations: 3, features: { all: ["column(id)[-8..8]"] } }];
  const corpus = posts.map((post) => ({ ...post, tokens: tokenize(post.text), columns: columnsOf(post.text) }));
  const tagger = await train(corpus, { recipe: { steps }, threads: 1 });
  const words = (from, count) => Array.from({ length: count }, (_, index) => `w${(from + 7 * index) % 400}`).join(" ");
  const texts = [...Array.from({ length: 12 }, (_, post) => words(post, 40)), words(3, 400), words(0, 9)];
  expectNaiveScores(tagger, "entities", texts, columnsOf);
});

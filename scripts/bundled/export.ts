// Writes what fine-tune.py reads into $MIXTAG_WORK/teacher. A post is its words, each after a control character that
// says what lies before it.
import { join } from "node:path";
import { type Document, labelsOf, type TokenizedDocument } from "../../src/core/document.ts";
import { TagSet } from "../../src/core/sequence/tag-set.ts";
import { alignEntities } from "../../src/core/text/align.ts";
import { applyTokenStyle } from "../../src/core/text/token-style.ts";
import { tokenize } from "../../src/core/text/tokenize.ts";
import { seededRandom } from "../../src/core/util/random.ts";
import { keyOf } from "../../src/models/neural/compact/keys.ts";
import { Augmenter } from "../../src/models/neural/distill/augment.ts";
import { wordsOf } from "../../src/models/neural/transformer/words.ts";
import { writeAtomically } from "../../src/node/io/streams.ts";
import { LABELS } from "../model-written.ts";
import { writtenLists } from "./lists.ts";
import { corpora, dev, lists, reading, tokenized, train, unlabelled } from "./sources.ts";
import { TEACHER } from "./work.ts";

const PASSES = 5;
const AUGMENTATION = { lower: 0.15, upper: 0.03, swap: 0.12 };
const [LINE_BREAK, TOUCHING, SPACE] = ["\x1d", "\x1e", "\x1f"];

const write = (name: string, lines: string[]): Promise<void> =>
  writeAtomically(join(TEACHER, name), new TextEncoder().encode(`${lines.join("\n")}\n`));

function lineOf(post: TokenizedDocument): string {
  return wordsOf(post)
    .map(([word, touches, afterBreak]) => (afterBreak ? LINE_BREAK : touches ? TOUCHING : SPACE) + word)
    .join("");
}

function recordOf(post: TokenizedDocument, tags: TagSet, fields: object = {}): string {
  const path = tags.encode(alignEntities(post).spans, new Int32Array(post.tokens.length));
  return JSON.stringify({ ...fields, words: lineOf(post), tags: [...path] });
}

const tags = new TagSet(LABELS);
const examples = train.map((post) => ({ document: tokenized(post) }));
const augmenter = new Augmenter(examples, tags, AUGMENTATION, writtenLists(), reading.tokenStyle);
const random = seededRandom(1);
const passes = Array.from({ length: PASSES }, (_, pass) =>
  examples.map((example) => recordOf(augmenter.vary(example, random).document, tags, { pass })),
);
await write("train.jsonl", passes.flat());
await write(
  "dev.jsonl",
  dev.map((post) => recordOf(tokenized(post), tags)),
);
await write(
  "corpora.jsonl",
  Object.entries<Document[]>(corpora).flatMap(([corpus, posts]) => {
    const own = new TagSet(labelsOf(posts));
    return posts.map((post) => recordOf(tokenized(post), own, { corpus }));
  }),
);

// The words that the teacher is to give vectors for, likeliest in a post first.
const uses = new Map<string, number>();
function count({ text, tokens }: TokenizedDocument, weight: number): void {
  for (const { start, end } of tokens) {
    if (text[start] === "@" || end - start > 24) continue;
    const key = keyOf(text.slice(start, end));
    // There is little text in Devanagari and Bengali script, so a word seen once in them is worth a row.
    uses.set(key, (uses.get(key) ?? 0) + (key >= "\u0900" && key < "\u0a00" ? 2 * weight : weight));
  }
}
const lines = unlabelled.map((text) => {
  const post = tokenized({ text });
  count(post, 1);
  return lineOf(post);
});
await write("unlabelled.txt", lines);
for (const { document } of examples) count(document, 1);
for (const [title, names] of Object.entries(lists)) {
  for (const text of names) {
    count(
      { text, tokens: applyTokenStyle(reading.tokenStyle, text, tokenize(text)) },
      LABELS.includes(title) ? 3 : 1.1,
    );
  }
}
const words = [...uses].filter(([key, weight]) => weight > 1 && /^[\p{L}\p{N}][\p{L}\p{M}\p{N}'&.]*$/u.test(key));
await write(
  "words.txt",
  words.sort((a, b) => b[1] - a[1]).map(([key]) => key),
);
console.error(`${train.length} labelled posts, ${unlabelled.length} unlabelled ones and ${words.length} words`);

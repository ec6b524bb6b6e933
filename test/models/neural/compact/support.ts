import { type Document, entityAt } from "../../../../src/core/document.ts";
import { seededRandom } from "../../../../src/core/util/random.ts";
import { singleThreadPool } from "../../../../src/core/wasm/thread-pool.ts";
import { scoreEntities } from "../../../../src/evaluate/score.ts";
import type { VectorSource } from "../../../../src/models/neural/compact/lexicon.ts";
import { type CompactJob, trainCompact } from "../../../../src/models/neural/compact/train.ts";
import { exampleOf } from "../../../../src/models/neural/network/example.ts";
import type { Tagger } from "../../../../src/tagger/tagger.ts";

// Made-up words of four kinds. Neither spelling nor context gives a word's kind away: only its vector does.
export const KINDS = ["PERSON", "PLACE", "DRUG", "THING"];
const EACH = 60;
const random = seededRandom(5);
const letter = (from: string): string => from[Math.floor(random() * from.length)];
const words = Array.from({ length: KINDS.length * EACH }, () =>
  Array.from({ length: 4 }, () => letter("bdgklmnprstv") + letter("aeiou")).join(""),
);

export const vectors: VectorSource = {
  words,
  dimensions: 6,
  values: Float32Array.from({ length: 6 * words.length }, (_, at) =>
    Math.floor(at / 6) % KINDS.length === at % 6 ? 1 : 0.3 * (random() - 0.5),
  ),
};

/** The first half of each kind's words is for training, and the second is unseen. */
export const wordOf = (kind: string, index: number): string => words[index * KINDS.length + KINDS.indexOf(kind)];

/** `labels` gives the label of each kind that is an entity. */
export function posts(count: number, half: "seen" | "unseen", labels: Record<string, string>): Document[] {
  const draw = seededRandom(count);
  const pick = (length: number): number => Math.floor(draw() * length);
  return Array.from({ length: count }, () => {
    let text = ["we saw", "ayer vi", "kal dekha"][pick(3)];
    const entities = [" ", " and "].flatMap((joint) => {
      const kind = KINDS[pick(KINDS.length)];
      const start = text.length + joint.length;
      text += joint + wordOf(kind, pick(EACH / 2) + (half === "seen" ? 0 : EACH / 2));
      return labels[kind] ? [entityAt(text, { start, end: text.length }, labels[kind])] : [];
    });
    return { text: `${text} !`, entities };
  });
}

export const BASE_LABELS = { PERSON: "PERSON", PLACE: "PLACE" };

export function trainBase(changes: Partial<CompactJob> = {}): ReturnType<typeof trainCompact> {
  return trainCompact({
    labels: ["PERSON", "PLACE"],
    examples: posts(300, "seen", BASE_LABELS).map(exampleOf),
    vectors: [vectors],
    options: { width: 16, hidden: 16, batch: 64, learningRate: 0.01, iterations: 4 },
    pool: singleThreadPool(),
    ...changes,
  });
}

export function f1On(tagger: Tagger, documents: Document[]): number {
  return scoreEntities(
    documents.map(({ entities = [] }) => entities),
    documents.map(({ text }) => tagger.tag(text)),
  ).f1;
}

// From a hub classifier's pieces to words and entities, as the transformers pipeline does with aggregation "first".
import { type Entity, entityAt, firstEndingAfter, type Span, type TokenizedDocument } from "../../../core/document.ts";
import { argmax } from "../../../core/matrix/matrix.ts";
import type { PlacedPiece } from "../../../core/model/classifier.ts";
import type { TagSet } from "../../../core/sequence/tag-set.ts";

/** A word, with the probabilities of its first piece in the order of a `TagSet`. */
export interface ScoredWord extends Span {
  probabilities: Float32Array;
}

const ENDS_IN_LETTER = /[\p{L}\p{N}\p{M}\u200c\u200d]$/u;
const STARTS_WITH_LETTER = /^[\p{L}\p{N}\p{M}]/u;

/**
 * Joins pieces into words, each with the index of its first piece. Where no `continuation` mark tells, a word is a run
 * of letters and digits. (There the pipeline looks only for spaces, and so takes "Paris," for a word.)
 */
export function joinPieces(
  text: string,
  pieces: readonly PlacedPiece[],
  continuation: string,
): (Span & { first: number })[] {
  const words: (Span & { first: number })[] = [];
  for (const [index, { text: piece, start, end }] of pieces.entries()) {
    if (start === end) continue;
    const word = words.at(-1);
    const joined = continuation
      ? piece.startsWith(continuation)
      : ENDS_IN_LETTER.test(text.slice(Math.max(0, start - 2), start)) &&
        STARTS_WITH_LETTER.test(text.slice(start, end));
    // The pieces of one character's bytes overlap.
    if (word && (joined || start < word.end)) word.end = end;
    // SentencePiece opens some words with a lone "▁", which then carries the word's label.
    else words.push({ start, end, first: pieces[index - 1]?.text === "▁" ? index - 1 : index });
  }
  return words;
}

/** Each word takes its likeliest tag, and any tag but I of the same label ends an entity. Its score is their mean. */
export function entitiesOfWords(text: string, words: readonly ScoredWord[], tags: TagSet): Entity[] {
  const best = words.map(({ probabilities }) => argmax(probabilities, 0, tags.size));
  const entities: Entity[] = [];
  for (let first = 0, next = 1; first < words.length; first = next++) {
    const label = tags.labelOf(best[first]);
    if (label === undefined) continue;
    let sum = words[first].probabilities[best[first]];
    for (; best[next] === tags.continuing(best[first]); next++) sum += words[next].probabilities[best[next]];
    const span = { start: words[first].start, end: words[next - 1].end };
    entities.push({ ...entityAt(text, span, label), score: Math.round((sum / (next - first)) * 1e4) / 1e4 });
  }
  return entities;
}

/** The probability of each tag at each of our tokens, which is that of the token's first word with a letter or digit. */
export function marginalsOfWords(
  { text, tokens }: TokenizedDocument,
  words: readonly ScoredWord[],
  tags: TagSet,
): Float32Array {
  const { size } = tags;
  const marginals = new Float32Array(tokens.length * size);
  let previous: ScoredWord | undefined;
  for (const [token, { start, end }] of tokens.entries()) {
    const overlapping: ScoredWord[] = [];
    for (let at = firstEndingAfter(words, start); words[at]?.start < end; at++) overlapping.push(words[at]);
    const word =
      overlapping.find(({ start, end }) => STARTS_WITH_LETTER.test(text.slice(start, end))) ?? overlapping[0];
    const row = marginals.subarray(token * size, (token + 1) * size);
    if (word) row.set(word.probabilities);
    else row[0] = 1;
    // A word's later tokens carry its entity on. Elsewhere I can have no more than the token before gave the label.
    for (let opening = 1; tags.scheme === "bio" && opening < size; opening += 2) {
      const before = (token - 1) * size + opening;
      const [whole, open] = [
        row[opening] + row[opening + 1],
        token > 0 ? marginals[before] + marginals[before + 1] : 0,
      ];
      row[opening + 1] = Math.min(word === previous ? whole : row[opening + 1], open);
      row[opening] = whole - row[opening + 1];
    }
    previous = word;
  }
  return marginals;
}

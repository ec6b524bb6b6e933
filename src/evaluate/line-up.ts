// Puts another system's output on the gold posts' own text, so that spans can be compared.

import { type Document, type Entity, entityAt, firstEndingAfter, type Span } from "../core/document.ts";
import { describeSource, MixtagError } from "../core/errors.ts";
import { splitTokens } from "../core/text/align.ts";
import { tokenize } from "../core/text/tokenize.ts";
import { hasUnspaced } from "../core/text/unspaced.ts";
import { quote } from "../corpus/problems.ts";

/** A system may normalise some words. Posts that differ in more of theirs only happen to be as long. */
const MOST_UNLIKE = 0.75;

const wordsOf = (text: string, tokens: readonly Span[]): string[] =>
  tokens.map(({ start, end }) => text.slice(start, end));

/** The first and last of `tokens` that a span touches. The last is before the first if it touches none. */
export function touched(tokens: readonly Span[], { start, end }: Span): [first: number, last: number] {
  const last = firstEndingAfter(tokens, end - 1);
  return [firstEndingAfter(tokens, start), tokens[last]?.start < end ? last : last - 1];
}

/** Moves entities from the pieces that they touch in one text to the same pieces of `text`. */
function carry(entities: readonly Entity[], from: readonly Span[], to: readonly Span[], text: string): Entity[] {
  return entities.flatMap((entity) => {
    const [first, last] = touched(from, entity);
    if (last < first) return [];
    return [{ ...entity, ...entityAt(text, { start: to[first].start, end: to[last].end }, entity.label) }];
  });
}

/**
 * A corpus of tokens cannot say "Miami" inside "#Miami", so a prediction that cuts a token is scored as that token.
 * Predictions that then overlap stay separate, and at most one of them can be right. In a script without spaces, finding
 * where a word ends is part of the task.
 */
export function widenToTokens({ text, tokens, entities = [] }: Document, predicted: Entity[]): Entity[] {
  if (!tokens) return predicted;
  const pieces = splitTokens(tokens, entities);
  return predicted.map((entity) => (!hasUnspaced(entity.text) && carry([entity], pieces, pieces, text)[0]) || entity);
}

const charactersOf = (text: string): Span[] =>
  Array.from(text.matchAll(/\S/g), ({ index }) => ({ start: index, end: index + 1 }));

function refuse(cause: string, { source }: Document): never {
  throw new MixtagError("input", cause, "Give one prediction for each gold post, in the same order.", source);
}

const quoted = ({ text, source }: Document): string => `${quote(text)}${source ? ` (${describeSource(source)})` : ""}`;

/** A table from `tag` has no row for a post in which nothing was found. Those posts are put back. */
function withEmptyPosts(
  gold: readonly Document[],
  found: readonly Document[],
  warn: (message: string) => void,
): readonly Document[] {
  if (found.length >= gold.length || !found.every(({ predicted, entities }) => predicted && entities?.length))
    return found;
  let next = 0;
  const all = gold.map(({ text }) => (found[next]?.text === text ? found[next++] : { text }));
  if (next === 0 || next < found.length) return found;
  warn(`${gold.length - next} gold posts are not among the predictions, and count as having none.`);
  return all;
}

/** The entities of each predicted post, as spans of the gold post in the same place. */
export function lineUp(
  gold: readonly Document[],
  given: readonly Document[],
  warn: (message: string) => void,
): Entity[][] {
  const predictions = withEmptyPosts(gold, given, warn);
  let [changed, compared, example] = [0, 0, ""];
  let [words, unlike] = [0, 0];
  let firstChanged: Document | undefined;
  const lined = gold.slice(0, predictions.length).map((wanted, post) => {
    const found = predictions[post];
    const entities = found.entities ?? [];
    if (found.text === wanted.text) return entities;
    const [from, to] = [found.tokens ?? tokenize(found.text), wanted.tokens ?? tokenize(wanted.text)];
    if (found.text.replace(/\s/g, "") === wanted.text.replace(/\s/g, "")) {
      return carry(entities, charactersOf(found.text), charactersOf(wanted.text), wanted.text);
    }
    if (from.length !== to.length) {
      refuse(
        `Post ${post + 1} has ${from.length} tokens, and the gold post ${quoted(wanted)} has ${to.length}.`,
        found,
      );
    }
    const [theirs, ours] = [wordsOf(found.text, from), wordsOf(wanted.text, to)];
    const differing = [...ours.keys()].filter((at) => ours[at] !== theirs[at]);
    const place = found.source ? describeSource(found.source) : `post ${post + 1}`;
    example ||= `${quote(theirs[differing[0]])} for ${quote(ours[differing[0]])} in ${place}`;
    changed += differing.length;
    compared++;
    firstChanged ??= found;
    words += ours.length;
    unlike += differing.filter((at) => ours[at].toLowerCase() !== theirs[at].toLowerCase()).length;
    return carry(entities, from, to, wanted.text);
  });
  if (gold.length !== predictions.length) {
    const cause = `There are ${predictions.length} predicted posts and ${gold.length} gold posts.`;
    refuse(cause, predictions[gold.length] ?? predictions.at(-1) ?? gold[0]);
  }
  if (firstChanged && unlike > MOST_UNLIKE * words) {
    refuse(`These are other posts than the gold file's: ${example}.`, firstChanged);
  }
  if (changed > 0) {
    warn(
      `${changed} tokens in ${compared} posts differ from the gold file's, and were lined up by position: ${example}.`,
    );
  }
  return lined;
}

import { tokenize } from "../../../core/text/tokenize.ts";
import { fold, kindOf } from "../../../core/text/words.ts";

/** A word seen once in all the posts is unlikely to be met again. */
const RARE_WEIGHT = 0.3;
/** What a word that is never capitalised is worth, beside 1 for a word that always is. */
const PLAIN_WEIGHT = 0.15;
/** What a post costs a teacher beyond its tokens. */
const OVERHEAD = 4;
const STEP = 0.8;

/**
 * Indices of `posts`, those that teach most for their length first: posts with words that earlier ones lack, above all
 * words that look like names. It is greedy coverage with a falling threshold, so its time is linear in the posts.
 */
export function mostInstructiveFirst(posts: readonly string[]): number[] {
  const vocabulary = new Map<string, { count: number; capitalised: number; taught: number }>();
  let waiting = posts.map((text, index) => {
    const tokens = tokenize(text);
    const words = tokens.flatMap(({ start, end }, position) => {
      const word = fold(text.slice(start, end));
      if (kindOf(word) !== "word") return [];
      const key = word.toLowerCase();
      const entry = vocabulary.get(key) ?? { count: 0, capitalised: 0, taught: 0 };
      vocabulary.set(key, entry);
      entry.count++;
      if (position > 0 && /^\p{Lu}\p{Ll}/u.test(word)) entry.capitalised++;
      return [entry];
    });
    return { index, words: [...new Set(words)], cost: tokens.length + OVERHEAD };
  });

  const order: number[] = [];
  for (let threshold = 0.5; threshold > 1e-4; threshold *= STEP) {
    waiting = waiting.filter(({ index, words, cost }) => {
      let gain = 0;
      for (const { count, capitalised, taught } of words) {
        gain += ((count > 1 ? 1 : RARE_WEIGHT) * (PLAIN_WEIGHT + capitalised / count)) / (1 + taught);
      }
      if (gain / cost < threshold) return true;
      for (const word of words) word.taught++;
      order.push(index);
      return false;
    });
  }
  return order.concat(waiting.map(({ index }) => index));
}

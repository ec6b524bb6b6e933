// Near-copies of a post: retweets with a comment, template sentences, the same joke twice.

/** Two posts are near-copies if this share of all their word pairs are in both. */
const LEAST_OVERLAP = 0.4;

function pairsOf(text: string): Set<string> {
  const words =
    text
      .toLowerCase()
      .replace(/https?:\S*|@ ?\w+|^\s*rt\b/g, "")
      .match(/[\p{L}\p{N}\p{M}_]+/gu) ?? [];
  return new Set(words.length < 2 ? words : words.slice(1).map((word, at) => `${words[at]} ${word}`));
}

/** A test of whether a text is one of `posts`, or a near-copy of one. */
export function nearCopyOf(posts: readonly string[]): (text: string) => boolean {
  const holders = new Map<string, number[]>();
  const sizes = posts.map((text, post) => {
    const pairs = pairsOf(text);
    for (const pair of pairs) if (!holders.get(pair)?.push(post)) holders.set(pair, [post]);
    return pairs.size;
  });
  const shared = new Uint16Array(posts.length);
  return (text) => {
    const pairs = pairsOf(text);
    const touched: number[] = [];
    for (const pair of pairs) for (const post of holders.get(pair) ?? []) if (shared[post]++ === 0) touched.push(post);
    const isCopy = touched.some((post) => shared[post] >= LEAST_OVERLAP * (pairs.size + sizes[post] - shared[post]));
    for (const post of touched) shared[post] = 0;
    return isCopy;
  };
}

// What each pass reads. From posts that all hold a type, a network learns that any word in such a place is of that type,
// and that posts like these always hold one. The examples added here say otherwise.
import { scriptBlockOf } from "../../../core/text/words.ts";
import { groupBy } from "../../../core/util/groups.ts";
import { pick, seededRandom } from "../../../core/util/random.ts";
import type { Example } from "../network/example.ts";
import { exampleFrom, holdsName, isName, NO_TYPE, type Post, type Segment, type Swap } from "./segments.ts";

/** Examples of each kind, for each of the user's posts that holds a name. */
const SHARES = {
  /** Her post, with other names of the same types. */
  renamed: 0.7,
  /** Her post, with words and names of no such type in their places. */
  emptied: 1,
  /** Another post, with her names in the places of their lookalikes. */
  planted: 0.7,
  /** Another post, with something that is nearly a lookalike. */
  near: 2,
  /** Any other post. */
  other: 2,
};
/** Her posts count as at least and at most so many: a handful still needs counter-examples, and a large corpus few. */
const [FEWEST, MOST] = [50, 300];
const FEWEST_OTHERS = 100;
const LOWER_CASED = 0.2;
/** The share of emptied places that get a word, rather than a name that the base knows. */
const WORDS = 0.6;

/** A handle, a link or a sign cannot trade places with a name. */
const isSwappable = ({ key }: Segment): boolean => /^[\p{L}\p{N}][^@#/]*$/u.test(key) && /\p{L}/u.test(key);

/** Segments are swapped within one script. */
const poolOf = ({ key }: Segment, kind?: string): string => `${scriptBlockOf(key)} ${kind}`;

function poolsOf(
  segments: readonly Segment[],
  kindOf: (segment: Segment) => string | undefined,
): Map<string, Segment[]> {
  const distinct = new Map(segments.map((segment) => [`${kindOf(segment)} ${segment.key}`, segment]));
  return groupBy([...distinct.values()].filter(isSwappable), (segment) => poolOf(segment, kindOf(segment)));
}

/** How many more posts without names it takes to have `ratio` of them for each post with. */
export function shortfall(posts: readonly Post[], ratio: number): number {
  const nameless = posts.filter((post) => !holdsName(post) && !post[0].document.labelled).length;
  return Math.max(0, ratio * posts.filter(holdsName).length - nameless);
}

/** The examples of each pass, from the user's `posts` and from `others` whose lookalikes are marked. */
export function mixtureOf(posts: readonly Post[], others: readonly Post[], seed: number): (pass: number) => Example[] {
  const originals = posts.map((post) => exampleFrom(post));
  if (others.length === 0) return () => originals;
  const holding = posts.filter(holdsName);
  const names = poolsOf(holding.flat().filter(isName), ({ label }) => label);
  const strangers = poolsOf(
    others.flat().filter(({ maybe }) => maybe === undefined),
    ({ type }) => (type === NO_TYPE ? "word" : "name"),
  );
  const withLookalikes = others.filter((post) => post.some(({ maybe }) => maybe !== undefined));
  const withNearMisses = others.filter((post) => post.some(({ near }) => near));
  const positive = Math.min(Math.max(holding.length, FEWEST), MOST);
  // Her own posts without names are the best counter-examples, so the more she has, the fewer are added.
  const negative = (positive * shortfall(posts, SHARES.other)) / (SHARES.other * holding.length || 1);

  return (pass) => {
    const random = seededRandom(1000 * seed + pass);
    const oneOf = <Item>(items: readonly Item[] = []): Item => pick(items, random);
    const draw = (from: readonly Post[], count: number, swap?: Swap): Example[] =>
      Array.from({ length: from.length && Math.round(count) }, () =>
        exampleFrom(
          oneOf(from),
          (segment) => (isSwappable(segment) ? swap?.(segment) : undefined),
          random() < LOWER_CASED,
        ),
      );
    const rename: Swap = (segment) => oneOf(names.get(poolOf(segment, segment.label)));
    const plant: Swap = (segment) => oneOf(names.get(poolOf(segment, segment.maybe)));
    const empty: Swap = (segment) =>
      isName(segment) ? oneOf(strangers.get(poolOf(segment, random() < WORDS ? "word" : "name"))) : undefined;
    return [
      ...originals,
      ...draw(holding, SHARES.renamed * positive, rename),
      ...draw(holding, SHARES.emptied * negative, empty),
      ...draw(withLookalikes, SHARES.planted * positive, plant),
      ...draw(withNearMisses, SHARES.near * negative),
      ...draw(others, Math.max(SHARES.other * negative, FEWEST_OTHERS)),
    ];
  };
}

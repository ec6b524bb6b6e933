// What each pass reads. From posts that all hold a type, a network learns that any word in such a place is of that type,
// and that posts like these always hold one. The examples added here say otherwise.
import { groupBy } from "../../../core/util/groups.ts";
import { pick, seededRandom } from "../../../core/util/random.ts";
import type { Example } from "../network/example.ts";
import { capitalised, isSwappable, poolOf, poolsOf, textOf } from "../network/rewrite.ts";
import type { Lookalike } from "./lookalikes.ts";
import type { Material } from "./material.ts";
import { exampleFrom, holdsName, isName, NO_TYPE, type Post, type Segment, type Swap, segmentAt } from "./segments.ts";

/** Examples of each kind, for each of the user's posts that holds a name: of a type that the base has, and of a new one. */
const SHARES = {
  /** Her post, with other names of the same types. */
  renamed: [1, 0.7],
  /** Her post, with words and names of no such type in their places. */
  emptied: [0.3, 1],
  /** Another post, with her names in the places of their lookalikes. */
  planted: [0, 0.7],
  /** Another post, with something that is nearly a lookalike. */
  near: [0, 2],
  /** Any other post. */
  other: [0.5, 2],
};
/** With this many posts without names for each post with, she has counter-examples enough. */
const ENOUGH_NAMELESS = 2;
/** Her posts count as at least and at most so many: a handful still needs counter-examples, and a large corpus few. */
const [FEWEST, MOST] = [50, 300];
const FEWEST_OTHERS = 100;
const FEWEST_NAMES = 12;
const LOWER_CASED = 0.2;
/** The share of emptied places that get a word, rather than a name that the base knows. */
const WORDS = 0.6;
/** The share of a renamed post's other hashtags that get new words too, so that being new is no sign of a name. */
const REWORDED = 0.6;

const isSigned = ({ key, first, last }: Segment): boolean => first === last && /^[@#]\p{L}/u.test(key);

/** A hashtag or handle like `place`, made of other words: `#NewYork`. */
function signedLike(place: Segment, parts: readonly (Segment | undefined)[]): Segment | undefined {
  const words = parts.flatMap((part) => (part && textOf(part).match(/[\p{L}\p{M}\p{N}]+/gu)) ?? []);
  if (words.length === 0) return undefined;
  const text = place.key[0] + words.map(capitalised).join("");
  return { ...segmentAt({ text, tokens: [{ start: 0, end: text.length }] }, 0, 0, place.type), label: place.label };
}

/** A network would learn a handful of names by heart, so the likest lookalikes make up the number. */
function withStandIns(names: readonly Segment[], lookalikes: readonly Lookalike[]): Segment[] {
  return [...groupBy(names, ({ label }) => label)].flatMap(([label, own]) => {
    const wanted = FEWEST_NAMES - new Set(own.map(({ key }) => key)).size;
    const likest = lookalikes
      .filter((lookalike) => lookalike.label === label && !lookalike.isKnown)
      .sort((a, b) => b.likeness - a.likeness)
      .slice(0, Math.max(wanted, 0));
    return [...own, ...likest.map(({ segments: [segment] }) => ({ ...segment, label, maybe: undefined }))];
  });
}

/** How many more posts without names it takes to have `ratio` of them for each post with. */
export function shortfall(posts: readonly Post[], ratio: number): number {
  const nameless = posts.filter((post) => !holdsName(post) && !post[0].document.labelled).length;
  return Math.max(0, ratio * posts.filter(holdsName).length - nameless);
}

/** The examples of each pass, from the user's `posts` and from `others` whose lookalikes are marked. */
export function mixtureOf(
  posts: readonly Post[],
  { others, novelty, isNovel, lookalikes }: Material,
  seed: number,
): (pass: number) => Example[] {
  const originals = posts.map((post) => exampleFrom(post));
  if (others.length === 0) return () => originals;
  const holding = posts.filter(holdsName);
  const names = poolsOf(withStandIns(holding.flat().filter(isName), isNovel ? lookalikes : []));
  const strangers = poolsOf(
    others.flat().filter(({ maybe }) => maybe === undefined),
    ({ type }) => (type === NO_TYPE ? "word" : "name"),
  );
  const withLookalikes = others.filter((post) => post.some(({ maybe }) => maybe !== undefined));
  const withNearMisses = others.filter((post) => post.some(({ near }) => near));
  const positive = Math.min(Math.max(holding.length, FEWEST), MOST);
  // Her own posts without names are the best counter-examples, so the more she has, the fewer are added.
  const negative = (positive * shortfall(posts, ENOUGH_NAMELESS)) / (ENOUGH_NAMELESS * holding.length || 1);
  const shareOf = ([familiar, novel]: number[]): number => familiar + novelty * (novel - familiar);

  return (pass) => {
    const random = seededRandom(1000 * seed + pass);
    const oneOf = <Item>(items: readonly Item[] = []): Item => pick(items, random);
    const draw = (from: readonly Post[], count: number, swap?: Swap): Example[] =>
      Array.from({ length: from.length && Math.round(count) }, () =>
        exampleFrom(oneOf(from), swap, random() < LOWER_CASED),
      );
    const name = (place: Segment, label?: string): Segment | undefined =>
      label === undefined ? undefined : oneOf(names.get(poolOf(place, label)));
    const stranger = (place: Segment, kind: string): Segment | undefined => oneOf(strangers.get(poolOf(place, kind)));
    const rename: Swap = (place) => {
      if (!isSigned(place)) return isSwappable(place) ? name(place, place.label) : undefined;
      if (isName(place)) return signedLike(place, [name(place, place.label)]);
      if (place.key[0] !== "#" || place.maybe || random() >= REWORDED) return undefined;
      return signedLike(place, [stranger(place, "word"), random() < 0.5 ? stranger(place, "word") : undefined]);
    };
    const plant: Swap = (place) => (place.maybe && isSwappable(place) ? name(place, place.maybe) : undefined);
    const empty: Swap = (place) =>
      isName(place) && isSwappable(place) ? stranger(place, random() < WORDS ? "word" : "name") : undefined;
    return [
      ...originals,
      ...draw(holding, shareOf(SHARES.renamed) * positive, rename),
      ...draw(holding, shareOf(SHARES.emptied) * negative, empty),
      ...draw(withLookalikes, shareOf(SHARES.planted) * positive, plant),
      ...draw(withNearMisses, shareOf(SHARES.near) * negative),
      ...draw(others, Math.max(shareOf(SHARES.other) * negative, FEWEST_OTHERS)),
    ];
  };
}

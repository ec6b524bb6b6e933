// Labels posts from a list of names (distant supervision). A listed word can mean something else, and the base model
// shows where: most listed foods are no name to it, so `Kevin Bacon` and `Turkey` the country are not foods.

import type { Entity, TokenizedDocument } from "../../../core/document.ts";
import { MixtagError } from "../../../core/errors.ts";
import { HashtagSplitter } from "../../../core/text/hashtags.ts";
import { isCommon, type SegmenterData } from "../../../core/text/segmenter.ts";
import { groupBy } from "../../../core/util/groups.ts";
import { pick, type Random, shuffle } from "../../../core/util/random.ts";
import { compileNames, NameList } from "../../../rules/name-list.ts";
import { exampleOf } from "../network/example.ts";
import { holdsName, NO_TYPE, type Post, type Reader, segmentAt, segmentsOf } from "./segments.ts";

/** A common name teaches little after a few posts, and would crowd out the rare ones. */
const POSTS_FOR_A_NAME = 4;
const MOST_POSTS = 1500;
/** A reading is usual for a list if the base gives it to this share of the names. */
const USUAL = 0.2;
/** The base's score at which its reading counts against the list's. */
const SURE = 0.8;

interface Match {
  name: Entity;
  /** What the base found there. */
  old?: Entity;
}

const keyOf = ({ label, text }: Entity): string => `${label} ${text.toLowerCase()}`;
const readingOf = ({ name, old }: Match): string => `${name.label} ${old?.label ?? NO_TYPE}`;

/** Each name has one vote, shared among its matches. */
function usualReadings(matches: readonly Match[]): Set<string> {
  const votes = new Map<string, number>();
  for (const group of groupBy(matches, ({ name }) => keyOf(name)).values()) {
    for (const match of group)
      for (const key of [readingOf(match), match.name.label]) votes.set(key, (votes.get(key) ?? 0) + 1 / group.length);
  }
  const isUsual = (match: Match): boolean =>
    (votes.get(readingOf(match)) ?? 0) >= USUAL * (votes.get(match.name.label) ?? 0);
  return new Set(matches.filter(isUsual).map(readingOf));
}

/** Posts with the names that no post holds, each in the place of another of its label. */
function postsForAbsent(
  names: Record<string, string[]>,
  posts: readonly Post[],
  reader: Reader,
  random: Random,
): Post[] {
  return Object.entries(names).flatMap(([label, list]) => {
    const hosts = posts.filter((post) => post.some((segment) => segment.label === label));
    if (hosts.length === 0) {
      const remedy = "Give posts that use some of the names, and write each name alone on its line.";
      const cause = `No post holds any of the ${list.length} listed names of ${label}, such as ${JSON.stringify(list[0])}.`;
      throw new MixtagError("input", cause, remedy);
    }
    const present = new Set(hosts.flat().flatMap((segment) => (segment.label === label ? segment.key : [])));
    const absent = list.filter((name) => !present.has(name.toLowerCase()));
    return shuffle(absent, random)
      .slice(0, MOST_POSTS - Math.min(posts.length, MOST_POSTS))
      .flatMap((text) => {
        const host = pick(hosts, random);
        const place = host.findIndex((segment) => segment.label === label);
        const [name] = reader.pieces({ text });
        if (!name) return [];
        return [host.with(place, { ...segmentAt(name, 0, name.tokens.length - 1, host[place].type), label })];
      });
  });
}

const singular = (word: string): string => word.toLowerCase().replace(/(?:e?s|e)$/, "");

/** A column saved from a spreadsheet starts with the type's own name, as in `Food` for `foods.csv`. */
function withoutHeading(label: string, list: string[]): string[] {
  return list.length > 1 && singular(list[0]) === singular(label) ? list.slice(1) : list;
}

/** The posts that hold listed names, labelled with them, and the rest. */
export function labelByList(
  documents: readonly TokenizedDocument[],
  lists: Record<string, string[]>,
  reader: Reader,
  segmenter: SegmenterData | undefined,
  random: Random,
): { posts: Post[]; rest: TokenizedDocument[] } {
  const names = Object.fromEntries(Object.entries(lists).map(([label, list]) => [label, withoutHeading(label, list)]));
  const list = new NameList(compileNames(names), new HashtagSplitter(segmenter), segmenter);
  const uses = new Map<string, number>();
  const rest: TokenizedDocument[] = [];
  const matched: { document: TokenizedDocument; found: Entity[]; matches: Match[] }[] = [];
  for (const post of documents) {
    const entities = matched.length < MOST_POSTS ? list.find(post) : [];
    if (entities.every((name) => (uses.get(keyOf(name)) ?? 0) >= POSTS_FOR_A_NAME)) {
      rest.push(post);
      continue;
    }
    for (const name of entities) uses.set(keyOf(name), (uses.get(keyOf(name)) ?? 0) + 1);
    const { document } = exampleOf({ ...post, entities, labelled: Object.keys(names) });
    const found = reader.find(document);
    const oldAt = (name: Entity): Entity | undefined =>
      found.find(({ start, end }) => start < name.end && end > name.start);
    matched.push({ document, found, matches: entities.map((name) => ({ name, old: oldAt(name) })) });
  }

  const usual = usualReadings(matched.flatMap(({ matches }) => matches));
  const isMeant = (match: Match): boolean => {
    const { name, old } = match;
    if (!old) return usual.has(readingOf(match)) || !segmenter || !isCommon(segmenter, name.text);
    const isLonger = old.start < name.start || old.end > name.end;
    return !isLonger && (usual.has(readingOf(match)) || (old.score ?? 1) < SURE);
  };
  const labelled = matched.map(({ document, found, matches }) =>
    segmentsOf({ ...document, entities: matches.filter(isMeant).map(({ name }) => name) }, found),
  );
  return { posts: [...labelled, ...postsForAbsent(names, labelled.filter(holdsName), reader, random)], rest };
}

// People, organisations, products and works: model-written names, with Wikidata's ids where a table has the same thing.

import { groupBy } from "../../src/core/util/groups.ts";
import { nameKey } from "../../src/link/key.ts";
import { isPlace, type Kind } from "../../src/link/table.ts";
import { type WrittenName, writtenNames } from "../model-written.ts";
import type { Draft, Item } from "./draft.ts";
import { aliasLines, lexicon, split } from "./sources.ts";

/** A row of one of Wikidata's tables. */
interface Row {
  id: number;
  kind: Kind;
  /** Its class. */
  sort: string;
  names: string[];
  /** Of its article in the English Wikipedia. */
  title: string;
  /** It dates from before 1900. */
  isOld: boolean;
  fame: number;
}

/** The first that matches a class gives its kind. Events, periods, states and the like have none. */
const CLASSES: [Kind, RegExp][] = [
  [
    "person",
    /^(?:human$|human (?:bib|who)|fictional.(?:human|char)|famous-|nobel-)|(?:emperors|monarchs|presidents|ministers|kings|sultans|caliphs|chancellors|pharaohs|shahs)$/,
  ],
  ["landmark", /stadium|buildings|castle|palace|bridges|museum|landmarks|cathedral|mosque/],
  [
    "organization",
    /business|compan|enterprise|corporation|manufacturer|organi[sz]ation|party|university|(?:musical|rock|girl) (?:group|duo)|band$|chain|airline|clubs|franchises|teams|newspaper|channels|television (?:station|network)|websites?|networking|communities|record label|studio|agency|developer|publisher|bank$/,
  ],
  [
    "product",
    /video.games?$|consoles|apps|operating-systems|browser|programming-l|engines|(?:automobile|phone).model|aircraft|brand|candy|crisps|cereals|toy|board.game/,
  ],
  [
    "work",
    /albums|^films?|film series|tv-shows|(?:television|animated) series|books|work$|novel|podcasts|plays?$|musicals|paintings?$|song$/,
  ],
];

/** A written work or product is a row's thing only if its topic and the row's class name the same medium. */
const MEDIA = [
  /album|k-pop|latin-music/,
  /film/,
  /series|tv-|show|drama|cartoon|podcast/,
  /book|novel|work$/,
  /game/,
  /^cars|automobile/,
  /aircraft/,
];

/** The classes that a written organisation of some topic can have. A shop's class is `shop` and its category. */
const CLASSES_OF_TOPICS: [topic: RegExp, sort: RegExp][] = [
  [/^parties/, /party|organization|business/],
  [/^agencies/, /organi[sz]ation|agency|bank/],
  [/^bands/, /band|group|duo/],
  [/^football/, /^football/],
  [/^media/, /newspaper|website|channel|network|station|agency|compan|business/],
  [/^banks/, /^(?!shop )|bank|telecom|mobile|insurance|financ|money/],
  [/^(?:retailers|fashion|vehicles)/, /^(?!.*(?:band|group|duo))/],
  [/./, /^(?!shop |.*(?:band|group|duo))/],
];

/** What Wikipedia puts in brackets after a namesake of some topic. */
const CALLINGS: [topic: RegExp, calling: RegExp][] = [
  [/^actors/, /act(?:or|ress)\)/],
  [/^(?:singers|rappers)/, /(?:singer|musician|rapper)\)/],
  [/^bands/, /(?:band|group)\)/],
  [/compan|brands|studios|vehicles|retailers/, /\((?:company|brand)\)/],
];
/** The topics whose things posts name together. A thing's field is its place here, from 1. */
const FIELDS = [
  /^politicians-(?:india|pakistan)/,
  /^politicians-latam/,
  /^politicians|^parties|^agencies/,
  /^football/,
  /^(?:basketball|baseball|nfl|north-american-teams)/,
  /^cricket/,
  /^motorsport/,
  /^combat/,
  /^(?:actors-(?:bollywood|south-indian|bengali)|singers-south-asia|hindi-|south-indian-films|bengali-works)/,
  /^(?:actors-|directors|hollywood|tv-series|fictional-(?:film|comics))/,
  /anime/,
  /^(?:singers|rappers|bands|albums|k-pop)/,
];
const SOUTH_ASIAN_TOPIC = /india|pakistan|south-asia|bollywood|bengali|hindi|^cricket$/;
const INDIC = /[\u0900-\u09ff]/;
const ALIAS_COST = 0.5;
/** About 1,000 page views. */
const LEAST_FAME = -1;

const familyOf = (kind: Kind): Kind => (kind === "product" ? "organization" : kind);
const mediumOf = (name: string): RegExp | undefined => MEDIA.find((pattern) => pattern.test(name));

/** What a part of a series mostly goes by: the words after its colon. */
export function subtitleOf(title: string): string | undefined {
  return /: (?!(?:Part|Season|Vol|Chapter|Episode)\b)(\S+ .+)$/.exec(title)?.[1];
}

/** A row's name as posts write it: without a legal form, a club's letters, an article or a middle initial. */
function plainName(name: string, kind: Kind): string {
  if (kind === "person") return name.replace(/(?<=\p{Ll}) \p{Lu}\. /u, " ");
  if (kind !== "organization") return name;
  return name.replace(/^(?:The|FC|S\.C\.) (?=.+ )|,? (?:Inc\.|(?:A\.)?F\.C\.|[FC][CF]|Corporation)$/g, "");
}

function wikidataRows(): Row[] {
  const rows = new Map<number, Row>();
  for (const row of [...lexicon("names/wikidata-2026.tsv"), ...lexicon("names/wikidata-2021.tsv")]) {
    const sort = row.class ?? split(row.instance_of)[0] ?? "";
    const [kind] = CLASSES.find(([, pattern]) => pattern.test(sort)) ?? [];
    const id = -Number(row.qid.slice(1));
    const title = (row.class ? decodeURIComponent(row.enwiki) : row.enwiki).replaceAll("_", " ");
    const fame = Math.min(4, Math.log(Number(row.page_views) / 3000)) - (hasNamesakes(title) ? 2 : 0);
    if (!kind || !title || rows.has(id) || !(fame > LEAST_FAME)) continue;
    // Some labels have lost a sign that tells two things apart, as that of Google+ has.
    const spellings = [title, ...(title.startsWith(row.label) ? [] : [row.label])].map((name) =>
      name.replace(/ \(.*\)$/, ""),
    );
    const names = [...new Set(spellings.flatMap((name) => [name, plainName(name, kind)]))].filter(
      (name) => !/^(?:Q\d+)?$/.test(name),
    );
    rows.set(id, { id, kind, sort, title, names, isOld: Number(row.year) < 1900, fame });
  }
  for (const { qid, hi } of lexicon("names/wikidata-hindi.tsv")) rows.get(-Number(qid.slice(1)))?.names.push(hi);
  // A brand's shops may have its name where its id is another thing's, so only names with one id count.
  const brands = lexicon("names/brands-nsi.tsv").filter(({ qid }) => /^Q\d+$/.test(qid));
  const ids = new Map<string, Set<string>>();
  for (const { qid, name } of brands) ids.set(nameKey(name), (ids.get(nameKey(name)) ?? new Set()).add(qid));
  for (const { qid, name, categories, countries } of brands) {
    const id = -Number(qid.slice(1));
    const isWidespread = /\b(?:001|us|gb|ca|au|in|mx|es)\b/.test(countries);
    if (rows.has(id) || ids.get(nameKey(name))?.size !== 1 || !isWidespread) continue;
    rows.set(id, {
      id,
      kind: "organization",
      sort: `shop ${categories}`,
      title: name,
      names: [name],
      isOld: false,
      fame: 1,
    });
  }
  return [...rows.values()];
}

/** Wikipedia gives the bare name to another thing, or to none. */
function hasNamesakes(title: string): boolean {
  return title.endsWith(")");
}

/** Whether a row that shares a written thing's name is that thing. In doubt it is not, and the thing goes without an id. */
function isSameThing({ topic, spellings }: WrittenName, kind: Kind, row: Row): boolean {
  if (familyOf(row.kind) !== familyOf(kind)) return false;
  if (hasNamesakes(row.title)) {
    return spellings.includes(row.title) || CALLINGS.some(([of, calling]) => of.test(topic) && calling.test(row.title));
  }
  if (kind === "person") {
    const canBeOld = /history|authors|politicians|directors|business|fictional/.test(topic);
    return /^fictional/.test(topic) === /^fictional/.test(row.sort) && (canBeOld || !row.isOld);
  }
  if (kind === "work" || (mediumOf(topic) && kind === "product") || (row.kind === "product" && mediumOf(row.sort))) {
    return mediumOf(topic) !== undefined && mediumOf(topic) === mediumOf(row.sort);
  }
  return CLASSES_OF_TOPICS.find(([of]) => of.test(topic))?.[1].test(row.sort) ?? false;
}

/** Those of aliases/things.txt, whose lines start with a label. They add to a written thing that has their first name. */
function furtherNames(): WrittenName[] {
  return aliasLines("things.txt").map(([label, ...spellings]) => ({ label, topic: "further", rank: 30, spellings }));
}

/** Adds the written things, and gives the item of each row that is one of them. */
function addWrittenThings(draft: Draft, rows: Row[]): Map<Row, Item> {
  const rowsByKey = new Map<string, Row[]>();
  const things = [...writtenNames(), ...furtherNames()];
  const usualNames = new Set(things.map(({ spellings }) => nameKey(spellings[0])));
  const seriesOf = ({ title }: Row): string => title.split(": ")[0];
  const series = groupBy(
    rows.filter(({ title }) => subtitleOf(title)),
    seriesOf,
  );
  for (const row of rows) {
    // Without its initial, the name of Michael B. Jordan is another man's.
    if (row.kind === "person" && usualNames.has(nameKey(row.title))) {
      row.names = row.names.filter((name) => name === row.title || !usualNames.has(nameKey(name)));
    }
    // One film's subtitle may be another's title, as `Civil War` is, so it counts only for an unlisted part of a series.
    const isPart = (series.get(seriesOf(row))?.length ?? 0) > 1 && !usualNames.has(nameKey(row.title));
    const subtitle = row.kind === "work" && isPart ? subtitleOf(row.title) : undefined;
    for (const key of new Set([row.title, ...row.names, subtitle ?? row.title].map(nameKey))) {
      if (!rowsByKey.get(key)?.push(row)) rowsByKey.set(key, [row]);
    }
  }
  const itemsOfRows = new Map<Row, Item>();
  const byName = new Map<string, Item>();
  const media = new Map<Item, Set<RegExp | undefined>>();

  for (const written of things) {
    const { label, topic, rank, spellings } = written;
    if (label === "LOCATION" || topic === "given-names") continue;
    const kind = label.toLowerCase() as Kind;
    const fame = 5.5 - 0.5 * Math.log1p(rank);
    // A short alias may be a namesake's whole name, and a product's alias that of its series.
    const matches = spellings
      .filter(
        (spelling, at) => at === 0 || (kind !== "work" && kind !== "product" && / .* |\w{3} \w{3}/.test(spelling)),
      )
      .map((spelling) => (rowsByKey.get(nameKey(spelling)) ?? []).filter((row) => isSameThing(written, kind, row)))
      .find((found) => found.length > 0);
    const row = matches?.length === 1 ? matches[0] : undefined;
    const identity = `${familyOf(kind)} ${nameKey(spellings[0])}`;
    const extended = topic === "further" ? draft.named(spellings[0]) : [];
    const item =
      byName.get(identity) ??
      (row && itemsOfRows.get(row)) ??
      extended.find((naming) => naming.item.kind === kind)?.item ??
      draft.add({ kind, name: spellings[0], id: 0, fame });
    byName.set(identity, item);
    item.fame = Math.max(item.fame, fame);
    const isSouthAsianBody = /^(?:parties|agencies)/.test(topic) && spellings.some((spelling) => INDIC.test(spelling));
    item.field ||= FIELDS.findIndex((field) => field.test(isSouthAsianBody ? "politicians-india" : topic)) + 1;
    item.isSouthAsian ||= isSouthAsianBody || SOUTH_ASIAN_TOPIC.test(topic);
    if (row && !item.id && !itemsOfRows.has(row)) {
      item.id = row.id;
      itemsOfRows.set(row, item);
    }
    if (kind === "work") media.set(item, (media.get(item) ?? new Set()).add(mediumOf(topic)));
    const nickname = topic === "north-american-teams" ? (spellings[0].match(/(?<= )\w+s$/) ?? []) : [];
    for (const [at, spelling] of [...spellings, ...nickname].entries()) {
      const usage = { isWritten: true, needsContext: spelling.endsWith("~") };
      draft.name(item, spelling.replace(/~$/, ""), item.fame - fame + (at > 0 ? ALIAS_COST : 0), usage);
    }
  }
  // A book and its film are one title, which has the id of neither.
  for (const [item, { size }] of media) if (size > 1) item.id = 0;
  return itemsOfRows;
}

function addRow(draft: Draft, { id, kind, title, names, fame }: Row, known?: Item): void {
  if (kind === "landmark") {
    // A landmark is of use only with a position, which a written one has.
    const written = draft.named(title).find(({ item }) => item.kind === kind && item.position && item.name === title);
    if (written) written.item.id = id;
    return;
  }
  // A row that may or may not be a written thing would only split that thing's mentions.
  const isWritten = (name: string): boolean =>
    draft.named(name).some((naming) => naming.isWritten && familyOf(naming.item.kind) === familyOf(kind));
  if (!known && names.some(isWritten)) return;
  const item = known ?? draft.add({ kind, name: names[0], id, fame });
  for (const name of names) draft.name(item, name, item.fame - fame);
}

function addClubs(draft: Draft): void {
  for (const { name, aliases } of lexicon("names/football-clubs.tsv")) {
    const spellings = [name, ...split(aliases)].filter((spelling) => !spelling.includes("("));
    const clubOf = (spelling: string): Item | undefined =>
      draft.named(spelling).find(({ item }) => item.kind === "organization")?.item;
    const isClub = (spelling: string): boolean => /\b(?:A?FC|CF|SC|United|City|Town|Real|Club)\b/.test(spelling);
    const known = spellings.filter(isClub).map(clubOf).find(Boolean);
    if (!known && spellings.some(clubOf)) continue;
    const item = known ?? draft.add({ kind: "organization", name, id: 0, fame: 1.5 });
    // A club's town alone may as well be its cricket team or its council.
    for (const spelling of spellings) {
      if (!draft.named(spelling).some((naming) => isPlace(naming.item))) draft.name(item, spelling, item.fame - 1.5);
    }
  }
}

export function addThings(draft: Draft): void {
  const rows = wikidataRows();
  const written = addWrittenThings(draft, rows);
  for (const row of rows) addRow(draft, row, written.get(row));
  addClubs(draft);
}

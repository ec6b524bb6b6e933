// People, organisations, products and works: model-written names, with Wikidata's ids where a table has the same thing.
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
  /** Wikipedia gives the bare name to this thing, not to a namesake. */
  isPrimary: boolean;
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
  /(?<!film |book-)series|tv-|show|drama|cartoon|podcast/,
  /book|novel|work$/,
  /game/,
  /car|automobile/,
  /aircraft/,
];
const ALIAS_COST = 0.5;

const familyOf = (kind: Kind): Kind => (kind === "product" ? "organization" : kind);

function wikidataRows(): Row[] {
  const rows = new Map<number, Row>();
  for (const row of [...lexicon("names/wikidata-2026.tsv"), ...lexicon("names/wikidata-2021.tsv")]) {
    const sort = row.class ?? split(row.instance_of)[0] ?? "";
    const [kind] = CLASSES.find(([, pattern]) => pattern.test(sort)) ?? [];
    const id = -Number(row.qid.slice(1));
    if (!kind || !row.label || /^Q\d+$/.test(row.label) || rows.has(id)) continue;
    const title = (row.class ? decodeURIComponent(row.enwiki) : row.enwiki).replaceAll("_", " ");
    const isPrimary = title !== "" && !/\)$|, /.test(title);
    const fame = Math.max(-1, Math.min(4, Math.log(Number(row.page_views) / 3000))) - (isPrimary ? 0 : 2);
    const names = [row.label, title.replace(/ \(.*\)$/, ""), row.label.replace(/,? (?:Inc\.|F\.C\.|Corporation)$/, "")];
    if (fame > -2) rows.set(id, { id, kind, sort, names: [...new Set(names.filter(Boolean))], isPrimary, fame });
  }
  for (const { qid, hi } of lexicon("names/wikidata-hindi.tsv")) rows.get(-Number(qid.slice(1)))?.names.push(hi);
  // A brand's shops may have its name where its id is another thing's, so only names with one id count.
  const brands = lexicon("names/brands-nsi.tsv").filter(({ qid }) => /^Q\d+$/.test(qid));
  const ids = new Map<string, Set<string>>();
  for (const { qid, name } of brands) ids.set(nameKey(name), (ids.get(nameKey(name)) ?? new Set()).add(qid));
  for (const { qid, name, countries } of brands) {
    const id = -Number(qid.slice(1));
    const isWidespread = /\b(?:001|us|gb|ca|au|in|mx|es)\b/.test(countries);
    if (rows.has(id) || ids.get(nameKey(name))?.size !== 1 || !isWidespread) continue;
    rows.set(id, { id, kind: "organization", sort: "shop", names: [name], isPrimary: false, fame: 1 });
  }
  return [...rows.values()];
}

function isSameThing({ topic }: WrittenName, kind: Kind, row: Row): boolean {
  if (familyOf(row.kind) !== familyOf(kind)) return false;
  if (row.sort === "shop") return /retailers|fashion|banks|vehicles/.test(topic);
  const [medium, written] = [row.sort, topic].map((name) => MEDIA.find((pattern) => pattern.test(name)));
  if (kind === "work" || (kind === "product" && written) || (row.kind === "product" && medium)) {
    return medium !== undefined && medium === written && row.isPrimary;
  }
  if (kind === "person" && /^fictional/.test(topic) !== /^fictional/.test(row.sort)) return false;
  return (
    row.isPrimary || (kind === "organization" && row.fame > 0 && /band|group/.test(row.sort) === (topic === "bands"))
  );
}

/** Those of aliases/things.txt, whose lines start with a label. They add to the things of the same name. */
function furtherNames(): WrittenName[] {
  return aliasLines("things.txt").map(([label, ...spellings]) => ({ label, topic: "further", rank: 30, spellings }));
}

export function addThings(draft: Draft): void {
  const rows = wikidataRows();
  const rowsByKey = new Map<string, Row[]>();
  for (const row of rows) {
    for (const key of new Set(row.names.map(nameKey))) if (!rowsByKey.get(key)?.push(row)) rowsByKey.set(key, [row]);
  }
  const itemsOfRows = new Map<Row, Item>();
  const byName = new Map<string, Item>();

  for (const written of [...writtenNames(), ...furtherNames()]) {
    const { label, topic, rank, spellings } = written;
    if (label === "LOCATION" || topic === "given-names") continue;
    const kind = label.toLowerCase() as Kind;
    const fame = 5.5 - 0.5 * Math.log1p(rank);
    // An alias of one word may be a namesake's whole name.
    const matches = spellings
      .filter((spelling, at) => at === 0 || (kind !== "work" && / .* |\w{3} \w{3}/.test(spelling)))
      .map((spelling) => (rowsByKey.get(nameKey(spelling)) ?? []).filter((row) => isSameThing(written, kind, row)))
      .find((found) => found.length > 0);
    const row = matches?.length === 1 ? matches[0] : undefined;
    const identity = `${familyOf(kind)} ${nameKey(spellings[0])}`;
    const item =
      byName.get(identity) ?? (row && itemsOfRows.get(row)) ?? draft.add({ kind, name: spellings[0], id: 0, fame });
    byName.set(identity, item);
    item.fame = Math.max(item.fame, fame);
    if (row && !item.id && !itemsOfRows.has(row)) {
      item.id = row.id;
      itemsOfRows.set(row, item);
    }
    for (const [at, spelling] of spellings.entries()) {
      draft.name(item, spelling, item.fame - fame + (at > 0 ? ALIAS_COST : 0), { isWritten: true });
    }
  }

  for (const row of rows) {
    const { id, kind, names, fame, isPrimary } = row;
    let item = itemsOfRows.get(row);
    if (!item && kind === "landmark") {
      // A landmark is of use only with a position, which a written one has.
      const written = draft.named(names[0]).find((naming) => naming.item.kind === kind && !naming.item.id);
      if (written && isPrimary) written.item.id = id;
      continue;
    }
    // A row that may or may not be a written thing would only split that thing's mentions.
    const isWritten = (name: string): boolean =>
      draft.named(name).some((naming) => naming.isWritten && familyOf(naming.item.kind) === familyOf(kind));
    if (!item && isWritten(names[0])) continue;
    item ??= draft.add({ kind, name: names[0], id, fame });
    for (const name of names) draft.name(item, name, item.fame - fame);
  }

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

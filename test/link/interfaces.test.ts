// `link` through the library, a gazetteer, the command and the service.
import { readFileSync } from "node:fs";
import { afterEach, describe, expect, test, vi } from "vitest";
import { load as loadInBrowser } from "../../src/index.ts";
import { formatCorpus, load, readCorpus, serve, tagStream } from "../../src/node.ts";
import { tagResponse } from "../../src/server/schemas.ts";
import { fakeTagger, shown } from "../rules/fake.ts";
import { mixtag, scratch } from "../support/cli.ts";
import { travelModel } from "../support/travel-model.ts";

const idsOf = (entities) => entities.map(({ link }) => link?.id);
const LONDON = { england: "geonames:2643743", ontario: "geonames:6058560" };
const text = "😍 we flew to London today";

test("a plain tagger links at once, and only when asked", async () => {
  const tagger = await load();
  expect(tagger.tag(text, { link: true })).toMatchObject([{ text: "London", link: { id: LONDON.england } }]);
  expect(tagger.tag(text)[0]).not.toHaveProperty("link");
  expect(() => tagger.tag(text, { near: "Toronto" })).toThrow("Add --link");
});

test("a model that answers in batches links too", async () => {
  const [entities] = await fakeTagger({}, true).tagAll([text], { link: true, near: "Toronto", offsets: "codepoint" });
  expect(entities).toMatchObject([{ start: 13, link: { id: LONDON.ontario } }]);
});

test("the ignore list and the filters also hold for places that linking adds", () => {
  const post = "Trump visits Mozambique";
  expect(shown(post, fakeTagger().tag(post, { link: true }))).toEqual(["Trump/PERSON", "Mozambique/LOCATION"]);
  const ignoring = fakeTagger().withLists({ ignore: ["Mozambique"] });
  expect(shown(post, ignoring.tag(post, { link: true }))).toEqual(["Trump/PERSON"]);
  expect(shown(post, fakeTagger().tag(post, { link: true, labels: ["PERSON"] }))).toEqual(["Trump/PERSON"]);
});

test("a model with other conventions gains links and nothing else", () => {
  const post = "London or Mozambique #abflood";
  expect(fakeTagger({ social: false }).tag(post, { link: true })[0].link?.id).toBe(LONDON.england);
  expect(fakeTagger({ social: false }).tag(post, { link: true })).toHaveLength(1);
});

describe("a gazetteer", () => {
  const names = [
    "name;label;id;aliases;lat;lon",
    "Zorb Max;PRODUCT;SKU-1;zmax|the big zorb;;",
    "Zorb Maximum;PRODUCT;SKU-1;;;",
    "London;LOCATION;depot-7;;42,98;-81,25",
    "Head Office;LOCATION;geonames:5913490;;;",
    "Quuxly;ORGANIZATION;;Quux Inc;;",
    "Paris;LOCATION;;;;",
  ].join("\r\n");
  const post = "zmax, #ZorbMaximum or zorb maxxx? London, head office, Quux Inc, Paris";

  test("gives its own ids, aliases and positions, and a model's file carries them", async () => {
    const listed = await load(await (await travelModel()).toBytes(), {
      gazetteer: scratch({ "names.csv": names })("names.csv"),
      fuzzy: true,
    });
    const links = (await load(await listed.toBytes())).tag(post, { link: true }).flatMap(({ link }) => link ?? []);
    expect(links).toMatchObject([
      ...Array(3).fill({ id: "SKU-1", name: "Zorb Max" }),
      { id: "depot-7", lat: 42.98, lon: -81.25 },
      { id: "geonames:5913490", name: "Head Office", country: "CA" },
      { id: "name:Quuxly", name: "Quuxly" },
      { name: "Paris", country: "FR" },
    ]);
  });

  test("a name that it gives two ids has no link", () => {
    const PRODUCT = ["a", "b"].map((id) => ({ name: `Zorb ${id}`, id, aliases: ["Zorb"] }));
    expect(idsOf(fakeTagger().withLists({ gazetteer: { PRODUCT } }).tag("zorb, zorb b", { link: true }))).toEqual([
      undefined,
      "b",
    ]);
  });

  test.each(["91,0", "north,0", "10,"])("with the position %s is refused by line", async (position) => {
    const path = scratch({ "places.csv": `name,label,lat,lon\nA,LOCATION,1,2\nB,LOCATION,${position}\n` });
    await expect(load(undefined, { gazetteer: path("places.csv") })).rejects.toThrow("places.csv:3");
  });

  test("may have a minus sign and degrees, but not one label typed two ways", async () => {
    const path = scratch({
      "signs.csv": "name,label,lat,lon\nZorb Depot,LOCATION,51.1°,−114\n",
      "twins.csv": "name,label\nA,LOCATION\nB,location\n",
    });
    const linker = await (await load("small", { gazetteer: path("signs.csv") })).linker();
    expect(linker.byId("name:Zorb_Depot")).toMatchObject({ lat: 51.1, lon: -114 });
    await expect(load("small", { gazetteer: path("twins.csv") })).rejects.toThrow('twins.csv:3: The label "location"');
  });
});

describe("files", () => {
  test("a table has the columns of links even if its first posts have none", () => {
    const { stdout } = mixtag(["tag", "--link", "--to", "csv", "--all-posts", "--text", "ok"]);
    expect(stdout).toContain("score,link_id,link_name,link_lat,link_lon,link_country,link_region");
  });

  test.each(["jsonl", "csv", "tsv", "xlsx"] as const)("%s keeps links", async (to) => {
    const post = "Trump in London, Ontario and #abflood";
    const entities = fakeTagger().tag(post, { link: true });
    const path = scratch({ [`out.${to}`]: await formatCorpus([{ text: post, entities }], { to }) });
    const posts = await readCorpus(path(`out.${to}`));
    expect(posts.map((read) => [read.entities, read.fields])).toEqual([[entities, undefined]]);
  });

  test("a format with no place for links refuses them", () => {
    expect(mixtag(["tag", "--link", "--to", "conll", "--text", text])).toMatchObject({ status: 2 });
  });

  test("highlighted text says what a name was linked to", () => {
    const { stdout } = mixtag(["tag", "--link", "--near", "Toronto", "--to", "highlight", "--text", text]);
    expect(stdout).toContain("[London](LOCATION → London, Ontario, CA)");
  });
});

test("threads and the service give the library's links", async () => {
  const model = (await travelModel()).withLists({ gazetteer: { LOCATION: ["London"] } });
  const options = { link: true, near: "Toronto" };
  const expected = model.tag(text, options);
  expect(idsOf(expected)).toContain(LONDON.ontario);

  const answers = new Set<string>();
  for await (const { entities } of tagStream(Array(30_000).fill(text), { ...options, model, threads: 2 })) {
    answers.add(JSON.stringify(entities));
  }
  expect([...answers]).toEqual([JSON.stringify(expected)]);

  const service = await serve({ model, port: 0, threads: 1 });
  const ask = (body: object) => fetch(`${service.url}/v1/tag`, { method: "POST", body: JSON.stringify(body) });
  try {
    expect(tagResponse.parse(await (await ask({ text, ...options })).json()).results).toEqual([{ entities: expected }]);
    expect((await ask({ text, link: true, near: "Nowhereton" })).status).toBe(400);
  } finally {
    await service.close();
  }
});

describe("in a browser", () => {
  afterEach(() => vi.unstubAllGlobals());

  test("the table is fetched once, when it is first awaited", async () => {
    const fetched = vi.fn(async (address: URL) => new Response(readFileSync(address)));
    vi.stubGlobal("fetch", fetched);
    const model = await loadInBrowser(await (await travelModel()).toBytes());
    const tagger = model.withLists({ gazetteer: { LOCATION: ["London"] } });
    expect(() => tagger.tag(text, { link: true })).toThrow("await tagger.linker()");
    await expect(tagger.linker(new Uint8Array(100))).rejects.toThrow("not the link table");
    await expect(tagger.linker(await model.toBytes())).rejects.toThrow("not the link table");
    expect(fetched).not.toHaveBeenCalled();

    await Promise.all([tagger.linker(), tagger.tagAll([text], { link: true })]);
    expect(idsOf(tagger.tag(text, { link: true }))).toContain(LONDON.england);
    expect(fetched).toHaveBeenCalledOnce();
  });
});

import { describe, expect, test } from "vitest";
import { EntityCounter } from "../../src/api.ts";
import { buildReport } from "../../src/report/build.ts";
import { FormTally } from "../../src/things/forms.ts";
import { post } from "../corpus/support.ts";
import { fakeTagger } from "../rules/fake.ts";
import { tagged, times } from "./support.ts";

async function rows(posts, corrections?) {
  const { things } = await buildReport([posts.flat()], { corrections });
  return things.map(({ name, type, mentions }) => `${name} ${type} ${mentions}`);
}

const town = times(20, "[Moore](LOCATION 0.8 Moore), [Oklahoma](LOCATION 0.9 Oklahoma)");

describe("what most posts say", () => {
  test("settles a doubtful type, but not one that a post shows", async () => {
    const posts = [
      town,
      times(8, "pray for [Moore](PERSON 0.6)"),
      tagged("ask Mrs [Moore](PERSON 0.6)"),
      tagged("[Demi Moore](PERSON) is here. go [Moore](PERSON 0.6)"),
    ];
    expect(await rows(posts)).toEqual([
      "Moore LOCATION 28",
      "Oklahoma LOCATION 20",
      "Demi Moore PERSON 2",
      "Moore PERSON 1",
    ]);
  });

  test("leaves a real second sense, and labels without scores", async () => {
    expect(await rows([times(10, "[Jordan](LOCATION 0.95)"), times(6, "[Jordan](PERSON 0.95)")])).toHaveLength(2);
    expect(await rows([town, post("[Moore](PERSON)")])).toContain("Moore PERSON 1");
  });

  test("chooses among namesakes, unless a post places its own elsewhere", async () => {
    const west = [
      times(9, "[West](LOCATION 0.8 WestTX), [Texas](LOCATION 0.9 Texas)"),
      times(4, "[West](LOCATION 0.6 WestCM)"),
    ];
    expect(await rows([...west, tagged("[west](LOCATION)")])).toEqual(["West LOCATION 14", "Texas LOCATION 9"]);
    const berlin = [
      times(9, "[Berlin](LOCATION 0.9 Berlin)"),
      tagged("[Berlin](LOCATION), [Vermont](LOCATION 0.9 Vermont)"),
    ];
    expect(await rows(berlin)).toEqual(["Berlin LOCATION 9", "Berlin LOCATION 1", "Vermont LOCATION 1"]);
  });

  test("leaves a name unlinked where the posts are divided between namesakes", async () => {
    const linked = [times(4, "[West](LOCATION 0.8 WestTX)"), times(5, "[West](LOCATION 0.8 WestCM)")];
    expect(await rows([...linked, times(9, "[West](LOCATION)")])).toHaveLength(3);
  });

  test("takes a short name for the collection's own long one", async () => {
    const bare = times(6, "[Harris](PERSON 0.6 Kamala)");
    expect(await rows([bare])).toEqual(["Kamala Harris PERSON 6"]);
    expect(await rows([bare, times(9, "[Ed Harris](PERSON)")])).toEqual(["Ed Harris PERSON 15"]);
    expect(await rows([bare, times(40, "[Harris County](LOCATION 0.9 Harris)")])).toEqual([
      "Harris County LOCATION 46",
    ]);
    const either = [times(6, "[Perry](PERSON)"), times(5, "[Rick Perry](PERSON)"), times(5, "[Katy Perry](PERSON)")];
    expect(await rows(either)).toHaveLength(3);
  });

  test("gives a surname to the collection's own bearer, if its link is to someone never named in full", async () => {
    const posts = [times(10, "[Harris](PERSON 0.9 Kamala)"), times(13, "[Ana Harris Vork](PERSON)")];
    expect(await rows(posts)).toEqual(["Ana Harris Vork PERSON 23"]);
    expect(await rows([...posts, times(2, "[Kamala Harris](PERSON 0.9 Kamala)")])).toHaveLength(2);
  });

  test("joins the parts of a name with two surnames", async () => {
    const parts = ["Vork Manero", "Tarun Vork", "Vork"].map((name) => tagged(`[${name}](PERSON)`));
    expect(await rows([times(9, "[Tarun Vork Manero](PERSON)"), parts])).toEqual(["Tarun Vork Manero PERSON 12"]);
  });

  test.each([
    ["[SC](ORGANIZATION)", "Supreme Court", 1],
    ["[ZU](ORGANIZATION)", "University of Zorbia", 1],
    ["#My[SC](ORGANIZATION)exam", "Supreme Court", 2],
    ["[sc](ORGANIZATION)", "Supreme Court", 2],
    ["[UT](ORGANIZATION)", "USA Today", 2],
  ])("the two letters of %s and %s make %d rows", async (short, long, expected) => {
    const rare = ["Sun Club", "Sea Cadets", "Star Cinema"].map((name) => tagged(`[${name}](ORGANIZATION)`));
    const found = await rows([times(6, short), times(6, `[${long}](ORGANIZATION)`), rare]);
    expect(found).toHaveLength(expected + rare.length);
  });

  test("counts a common word in hashtags and before a stop, but not in an address", async () => {
    const doubtful = tagged("[Zorb](PERSON 0.6)");
    expect(await rows([doubtful, times(5, "#zorb is my zorb!")])).toEqual([]);
    expect(await rows([doubtful, times(20, "see zorb.com")])).toEqual(["Zorb PERSON 1"]);
  });

  test("takes a country's team for the country", async () => {
    const posts = [times(9, "[Vermont](ORGANIZATION 0.95)"), times(3, "[Vermont](LOCATION 0.9 Vermont)")];
    expect(await rows(posts)).toEqual(["Vermont LOCATION 12"]);
    const paper = [times(9, "[The Texan](ORGANIZATION 0.95)"), times(3, "[The Texan](LOCATION 0.9 Texas)")];
    expect(await rows(paper)).toContain("The Texan ORGANIZATION 9");
  });

  test("leaves out an unknown place that only hashtags name, but no person or listed name", async () => {
    const posts = times(9, "#[yychelps](LOCATION) #[zorbo](PERSON) #[depot7](LOCATION 1) #[Moore](LOCATION 0.8 Moore)");
    expect(await rows(posts)).toEqual(["zorbo PERSON 9", "depot7 LOCATION 9", "Moore LOCATION 9"]);
  });

  test("takes no surname for a common word because full names have it in lower case", async () => {
    const full = ["ali", "asif", "omar"].map((name) => times(20, `[${name} vork](PERSON)`));
    expect(await rows([tagged("[Vork](PERSON 0.6)"), ...full])).toContain("Vork PERSON 1");
  });

  test("leaves out storms and common words, and says so", async () => {
    const posts = [
      times(3, "Hurricane Zelda is coming"),
      times(5, "[Zelda](PERSON) took our roof"),
      tagged("hum [karen](PERSON 0.6)"),
      times(30, "kya karen yaar"),
    ];
    const { things, merges } = await buildReport([posts.flat()]);
    expect(things).toEqual([]);
    expect(merges.map(({ spelling, reason }) => `${spelling}: ${reason}`)).toEqual([
      "Zelda: storm",
      "karen: common word",
    ]);
  });
});

describe("with the link table", () => {
  async function linkedRows(posts) {
    const linker = await fakeTagger().linker();
    const linked = posts.flat().map(({ text, entities }) => ({
      text,
      entities: linker.link({ text, tokens: [] }, entities),
    }));
    const { things } = await buildReport([linked], {}, { linker });
    return things.map(({ name, country, mentions }) => [name, country, mentions].filter(Boolean).join(" "));
  }

  test("a nickname goes to someone who is named often, and only then", async () => {
    const nickname = times(9, "[Pappu](PERSON)");
    expect(await linkedRows([nickname, times(30, "[Rahul Gandhi](PERSON)")])).toEqual(["Rahul Gandhi 39"]);
    expect(await linkedRows([nickname, times(3, "[Rahul Gandhi](PERSON)")])).toEqual(["Pappu 9", "Rahul Gandhi 3"]);
  });

  test("a town far from all that its posts name loses its link, unless it has no rival", async () => {
    const posts = times(9, "[Morley](LOCATION) and [Benghazi](LOCATION) help [Alberta](LOCATION)");
    expect(await linkedRows([posts])).toEqual(["Morley 9", "Benghazi LY 9", "Alberta CA 9"]);
    const [alone, atHome] = [times(30, "[Morley](LOCATION)"), times(5, "[Morley](LOCATION) and [Wales](LOCATION)")];
    expect(await linkedRows([posts, alone])).toContain("Morley 39");
    expect(await linkedRows([posts, alone, atHome])).toContain("Morley GB 44");
  });
});

describe("spellings", () => {
  test("of an unknown name merge, each with its reason", async () => {
    const others = [
      "Vorkiwal",
      "vorkivaal",
      "Vorkiwalji",
      "Tarun Vorkiawl",
      "Dr. Tarun K. Vorkiwal",
      "वोरकीवाल",
      "#TarunVorkiwal",
    ];
    const posts = [times(9, "[Tarun Vorkiwal](PERSON)"), others.map((name) => tagged(`[${name}](PERSON)`))];
    const { things, merges } = await buildReport([posts.flat()]);
    expect(things).toMatchObject([{ name: "Tarun Vorkiwal", id: "name:Tarun_Vorkiwal", mentions: 16 }]);
    expect(Object.fromEntries(merges.map(({ spelling, reason }) => [spelling, reason]))).toEqual({
      Vorkiwal: "short form",
      vorkivaal: "spelling",
      Vorkiwalji: "spelling",
      "Tarun Vorkiawl": "spelling",
      "Dr. Tarun K. Vorkiwal": "spelling",
      वोरकीवाल: "other script",
      "#TarunVorkiwal": "same letters",
    });
  });

  test.each([
    ["Mark Smith", "Mary Smith"],
    ["Daniel", "Daniela"],
    ["Galaxy S22", "Galaxy S23"],
    ["Apollo 1", "Apollo 11"],
    ["Brendan", "Brandan"],
    ["😀", "😡"],
  ])("%s and %s stay apart", async (common, rare) => {
    expect(await rows([times(20, `[${common}](PERSON)`), tagged(`[${rare}](PERSON)`)])).toHaveLength(2);
  });

  test("y and i are one letter in a full name, and two in a given name", async () => {
    const both = (a, b) => rows([times(3, `[${a}](PERSON)`), times(2, `[${b}](PERSON)`)]);
    expect(await both("Volodymyr Vorky", "Volodimir Vorki")).toHaveLength(1);
    expect(await both("Bryan", "Brian")).toHaveLength(2);
  });

  test("initials and clipped names find an organisation", async () => {
    const posts = [
      times(20, "[River Rescue Society](ORGANIZATION) [Parliament](ORGANIZATION)"),
      tagged("[RRS](ORGANIZATION) [Parl](ORGANIZATION)"),
    ];
    expect(await rows(posts)).toEqual(["River Rescue Society ORGANIZATION 21", "Parliament ORGANIZATION 21"]);
  });
});

describe("corrections", () => {
  const posts = [times(5, "[Modi](PERSON 0.9 Modi)"), times(3, "[Feku](PERSON)"), times(2, "[NaMo](PERSON 0.9 Modi)")];

  test.each([
    [{ spelling: "feku", name: "Narendra Modi" }, ["Narendra Modi PERSON 10"]],
    [{ spelling: "Feku", name: "wikidata:Q1" }, ["Narendra Modi PERSON 10"]],
    [{ spelling: "Feku", name: "NaMo" }, ["Narendra Modi PERSON 10"]],
    [{ spelling: "Modi", name: "name:Feku" }, ["Feku PERSON 8", "Narendra Modi PERSON 2"]],
    [{ spelling: "Feku", name: "–" }, ["Narendra Modi PERSON 7"]],
    [{ spelling: "Feku", name: "-" }, ["Narendra Modi PERSON 7"]],
    [{ spelling: "Feku", type: "NICKNAME" }, ["Narendra Modi PERSON 7", "Feku NICKNAME 3"]],
    [{ spelling: "NaMo", name: "NaMo" }, ["Narendra Modi PERSON 5", "Feku PERSON 3", "NaMo PERSON 2"]],
    [{ spelling: "Feku", foundAs: "WORK", name: "-" }, ["Narendra Modi PERSON 7", "Feku PERSON 3"]],
  ])("%o", async (correction, expected) => {
    expect(await rows(posts, [correction])).toEqual(expected);
  });

  test("two spellings can be given one new name", async () => {
    const corrections = ["Feku", "NaMo"].map((spelling) => ({ spelling, name: "Nicknames" }));
    expect(await rows(posts, corrections)).toEqual(["Narendra Modi PERSON 5", "Nicknames PERSON 5"]);
  });
});

test("a summary has the rows of a report", () => {
  const counter = new EntityCounter();
  for (const each of [...times(2, "[NY](LOCATION 0.9 NYC)"), tagged("[nyc](LOCATION 0.9 NYC)")]) counter.add(each);
  expect(counter.summary()).toEqual([
    { label: "LOCATION", mentions: 3, names: [{ name: "New York City", count: 3, spellings: ["NY", "nyc"] }] },
  ]);
});

test("a full tally forgets rare names and keeps the counts of common ones", () => {
  const tally = new FormTally(100);
  for (let at = 0; at < 1000; at++) tally.add(tagged(`[Common](PERSON) [Rare${at}](PERSON)`));
  const forms = tally.forms();
  expect(forms.length).toBeLessThanOrEqual(102);
  expect(forms[0]).toMatchObject({ text: "Common", mentions: 1000 });
  expect(tally.approximate).toBe(true);
  expect(tally.forgotten.get("PERSON") + forms.length - 1).toBe(1000);
});

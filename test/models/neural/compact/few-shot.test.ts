// What users bring to the bundled model: a few posts that all hold the type, or a list of names.
import { readFileSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { describeSummary } from "../../../../src/models/training/summary.ts";
import { load, train } from "../../../../src/node.ts";
import { mixtag, scratch } from "../../../support/cli.ts";
import { marked, named } from "../../../support/posts.ts";

const list = (names: string) => names.split(", ");
const DISHES = list(
  "sushi, pizza, ramen, tacos, biryani, paella, lasagna, pancakes, dumplings, risotto, falafel, bacon, turkey, pasta, " +
    "burritos, curry, steak, salad, brownies, samosas, nachos, meatballs, porridge, cheesecake, fried rice, pad thai, " +
    "apple pie, gnocchi, hummus, kebab",
);
const UNSEEN = list("spaghetti, waffles, enchiladas, ravioli, noodles, sausages, muffins, quesadillas, soup, burgers");
const FRAMES = list(
  "had _ for lunch today, craving _ so bad, the _ here is amazing, mum made _ last night, who wants _ with me, " +
    "just ordered _ again, nothing beats _ on a rainy day",
);
const served = (dish: string, at: number) => FRAMES[at % FRAMES.length].replace("_", dish);
const UNRELATED = [
  "had a meeting for two hours today",
  "craving a holiday so bad",
  "the weather here is amazing",
  "mum made curtains last night",
  "just ordered headphones again",
  "nothing beats Netflix on a rainy day",
  "Messi scored twice against Real Madrid",
  "my new iPhone and Xbox came today",
  "kal Delhi me bahut traffic tha",
  "no puedo creer que Shakira viene a Miami",
  "why is the bus always late",
  "finished my homework at midnight",
];
const foods = (tagger, text: string) => tagger.tag(text, { labels: ["FOOD"] }).map((entity) => entity.text);
const foundAmong = (tagger, dishes: string[]) =>
  dishes.filter((dish, at) => foods(tagger, served(dish, at)).includes(dish)).length;
const posts = marked(...[...DISHES, ...DISHES.slice(0, 15)].map((dish, at) => served(`[FOOD ${dish}]`, at)));

describe("from posts that all hold the type", () => {
  let [tagger, summary] = [];
  beforeAll(async () => {
    tagger = await train(posts, { extend: true, onSummary: (given) => (summary = given) });
  });

  test("an extension finds new names, and leaves the old types and other posts alone", async () => {
    expect(foundAmong(tagger, UNSEEN)).toBeGreaterThanOrEqual(7);
    const bundled = await load();
    for (const text of UNRELATED) expect(tagger.tag(text)).toEqual(bundled.tag(text));
    const text = "sushi in Lisbon with my new iPhone and Xbox";
    expect(named(tagger.tag(text))).toEqual([
      "FOOD sushi",
      ...named(bundled.tag(text)).filter((name) => !/sushi/.test(name)),
    ]);
  });

  test("training says what was learnt, what it cost and what to do next", () => {
    const [{ label, names, heldOut, unseen }] = summary.types;
    expect([label, names, heldOut.gold]).toEqual(["FOOD", DISHES.length, posts.length]);
    expect(unseen.found + unseen.missed.length).toBe(unseen.count);
    expect(unseen.count).toBeGreaterThanOrEqual(DISHES.length - 15);
    expect(summary.elsewhere.lost.length).toBeLessThan(0.02 * summary.elsewhere.oldNames);
    expect(describeSummary(summary).join("\n")).toMatch(
      /^FOOD: learnt from 30 names.*\nIn \d+ posts.*\nThe old types lost.*\nNext, /,
    );
  });

  test("two names are enough to find some others", async () => {
    const few = marked(...FRAMES.slice(0, 6).map((_, at) => served(`[FOOD ${["lasagna", "biryani"][at % 2]}]`, at)));
    const model = await train(few, { extend: true });
    expect(foundAmong(model, UNSEEN)).toBeGreaterThanOrEqual(3);
    expect(UNRELATED.flatMap((text) => foods(model, text))).toEqual([]);
  });

  test("a type spelt in two ways is not learnt twice", async () => {
    await expect(train(marked("[FOOD sushi] now", "[Food pizza] now"))).rejects.toThrow(
      /FOOD and Food.*--map Food=FOOD/,
    );
    await expect(train(marked("[Person Ana] in [LOC Lima]"), { extend: true })).rejects.toThrow(/already has/);
  });

  test("a model of that type alone does not find it everywhere either", async () => {
    const alone = await train(posts);
    expect(foundAmong(alone, UNSEEN)).toBeGreaterThanOrEqual(7);
    expect(UNRELATED.flatMap((text) => foods(alone, text))).toEqual([]);
  });
});

test("posts with one well-known name each give high scores to such names", async () => {
  const frames = list("I met _ today, _ is my hero, happy birthday to _, did you hear what _ said");
  const people = list("Shakira, Obama, Messi, Adele, Rihanna, Ronaldo, Madonna, Beyonce, Eminem, Oprah");
  const tagger = await train(
    marked(...frames.flatMap((frame) => people.map((who) => frame.replace("_", `[PER ${who}]`)))),
  );
  expect(tagger.tag("I met Drake today")[0].score).toBeGreaterThan(0.8);
});

describe("from a list of names", () => {
  const OTHER_SENSES = ["Kevin Bacon is in the new film", "we are flying to Turkey next week"];
  const texts = [...DISHES.slice(0, -5), ...UNSEEN.slice(0, 5)].flatMap((dish, at) => [
    served(dish, at),
    served(dish, at + 3),
  ]);
  const files = () =>
    scratch({
      "posts.txt": [...texts, ...OTHER_SENSES, ...UNRELATED].join("\n"),
      "food.txt": ["Foods", ...DISHES].join("\r\n"),
    });

  test("the command finds unlisted names, spares other senses, and suggests names in a list's format", async () => {
    const path = files();
    const flags = ["--names", path("food.txt"), "--extend", "--suggest", path("more.tsv"), "-o", path("m.mixtag")];
    const { status, stderr } = mixtag(["train", path("posts.txt"), ...flags]);
    expect([status, stderr]).toEqual([0, expect.stringContaining("FOOD: learnt from 30 names")]);

    const tagger = await load(path("m.mixtag"));
    expect(foundAmong(tagger, UNSEEN.slice(5))).toBeGreaterThanOrEqual(3);
    // No post held these.
    expect(foundAmong(tagger, DISHES.slice(-5))).toBeGreaterThanOrEqual(4);
    expect(
      ["Kevin Bacon was great in it", "Turkey and Greece signed a deal"].flatMap((text) => foods(tagger, text)),
    ).toEqual([]);

    const top = readFileSync(path("more.tsv"), "utf8")
      .split("\n")
      .slice(1, 6)
      .map((row) => row.split("\t")[0]);
    expect(top.filter((name) => UNSEEN.includes(name)).length).toBeGreaterThanOrEqual(3);
    expect(named((await load(undefined, { gazetteer: path("more.tsv") })).tag(top[0]))).toEqual([`FOOD ${top[0]}`]);
  });

  test("refuses what cannot work, with a remedy", async () => {
    const path = files();
    const names = { FOOD: ["zorbcake"] };
    await expect(train(path("posts.txt"), { names })).rejects.toThrow(
      /No post holds any of the 1 listed names of FOOD/,
    );
    await expect(train(path("posts.txt"), { names: { FOOD: [] } })).rejects.toThrow(/names.FOOD/);
    await expect(train(path("posts.txt"), { names, recipe: "linear" })).rejects.toThrow(/--names has no effect/);
    await expect(train(path("posts.txt"), { names, recipe: "compact-scratch" })).rejects.toThrow(
      /--names has no effect/,
    );
    await expect(train(path("posts.txt"), { names: { PERSON: ["Messi"] }, extend: true })).rejects.toThrow(
      /already has/,
    );
    await expect(train(path("posts.txt"))).rejects.toThrow(/no labels.*--names/);
    const command = (...flags) => mixtag(["train", path("posts.txt"), "-o", path("m.mixtag"), ...flags]).stderr;
    expect(command("--suggest", path("more.tsv"))).toMatch(/--suggest has no effect/);
    expect(command("--names", path("food.txt"), "--suggest", path("food.txt"))).toMatch(/also an input/);
    expect(command("--names", path("food.txt"), "--suggest", path("m.mixtag"))).toMatch(/the same file/);
  });
});

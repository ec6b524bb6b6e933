import { expect, test } from "vitest";
import { fakeTagger, shown } from "./fake.ts";

const tagger = fakeTagger();

test.each([
  ["😢 #PrayForParis", ["Paris/LOCATION"]],
  ["#prayforparis", ["paris/LOCATION"]],
  ["#DonaldTrump2016", ["DonaldTrump/PERSON"]],
  ["#Paris #London", ["Paris/LOCATION", "London/LOCATION"]],
  ["Donald #Trump", ["Donald #Trump/PERSON"]],
  ["RT @nasa Paris http://t.co/x", ["Paris/LOCATION"]],
])("a social model reads %s", (text, expected) => {
  expect(shown(text, tagger.tag(text))).toEqual(expected);
});

test("any other model follows its own data", () => {
  const text = "#PrayForParis or @ana Trump";
  expect(shown(text, fakeTagger({ social: false }).tag(text))).toEqual(["@ana Trump/PERSON"]);
});

test("handles take the type of the name in them, or else a person's", () => {
  const text = "@NASA_jobs and @xx99 in Paris";
  const entities = tagger.tag(text, { handles: true });
  expect(shown(text, entities)).toEqual(["NASA_jobs/ORGANIZATION", "xx99/PERSON", "Paris/LOCATION"]);
  expect(entities[1].score).toBeLessThan(0.9);
  expect(fakeTagger({ labels: ["WORK"] }).tag("@xx99", { handles: true })).toEqual([]);
});

test("values fill in around the model's names, and can be chosen by label", () => {
  const text = "Friday at 5pm for $20";
  expect(shown(text, tagger.tag(text, { values: true }))).toEqual(["Friday/WORK", "5pm/TIME", "$20/MONEY"]);
  expect(shown(text, tagger.tag(text, { values: true, labels: ["MONEY"] }))).toEqual(["$20/MONEY"]);
  expect(() => tagger.tag(text, { labels: ["MONEY"] })).toThrow('no label "MONEY"');
});

test("a model that works on batches gives the same", async () => {
  const posts = ["@nasa in #Paris", "", "London", "@DonaldTrump 5pm"];
  const options = { handles: true, values: true };
  expect(await fakeTagger({}, true).tagAll(posts, options)).toEqual(posts.map((post) => tagger.tag(post, options)));
});

// Files as services and labelling tools write them.
import { describe, expect, test } from "vitest";
import { parseCorpus } from "../../src/corpus/read.ts";
import { formatCorpus } from "../../src/corpus/write.ts";
import { jsonl, post, readNoting, slices, texts } from "./support.ts";

describe("Label Studio", () => {
  const span = { start: 2, end: 5, text: "Goa", labels: ["LOC"] };
  const good = { result: [{ score: 0.3, value: span }] };
  const task = (results: object) => ({ data: { text: "😀 Goa" }, ...results });

  test.each([
    { completions: [good, { skipped: true, result: [] }] },
    { annotations: [good, { was_cancelled: true, result: [] }] },
    { annotations: [{ ...good, ground_truth: true }, { result: [] }] },
    {
      annotations: [
        { ...good, created_at: "2026-02-01" },
        { result: [], created_at: "2026-01-01" },
      ],
    },
  ])("%j", async (results) =>
    expect((await parseCorpus(jsonl(task(results))))[0].entities).toEqual(post("😀 [Goa](LOC)").entities),
  );

  test("a prediction is no label, and a cancelled task is counted", async () => {
    const tasks = [
      task({ annotations: [{ was_cancelled: true }], predictions: [good] }),
      task({ predictions: [good] }),
    ];
    const { documents, problems } = await readNoting(jsonl(...tasks));
    expect([documents.map(({ entities }) => entities), problems.map(({ line }) => line)]).toEqual([
      [undefined],
      [1, 2],
    ]);
  });

  test("flat exports have a row for each annotation, the latest first", async () => {
    const rows = [
      [1, 9, [span]],
      [1, 8],
      [2, 7],
      [3, null],
    ];
    const json = rows.map(([id, annotation_id, names]) => ({ text: "😀 Goa", id, annotator: 1, annotation_id, names }));
    const csv = await formatCorpus(
      json.map(({ text, ...fields }) => ({ text, fields })),
      { to: "csv" },
    );
    for (const documents of [await parseCorpus(JSON.stringify(json)), await parseCorpus(csv, { name: "a.csv" })]) {
      expect(documents.map(({ entities }) => entities)).toEqual([post("😀 [Goa](LOC)").entities, [], undefined]);
    }
  });
});

test("Prodigy's answers", async () => {
  const spans = [
    { start: 0, end: 3, label: "A", score: 0.6 },
    { start: 4, end: 7, label: "B", answer: "reject" },
  ];
  const records = [{ spans, answer: "accept" }, { answer: "accept" }, { answer: "ignore" }, { answer: "ignore" }, {}];
  const { documents, problems } = await readNoting(jsonl(...records.map((record) => ({ text: "Goa Ann", ...record }))));
  expect(documents.map(({ entities }) => entities)).toEqual([post("[Goa](A)").entities, [], undefined]);
  expect(problems).toMatchObject([{ line: 3, message: expect.stringContaining("left out: 2") }]);
});

const retweet = { text: "RT @a: who…", referenced_tweets: [{ type: "retweeted", id: "1" }] };
const event = (record: object) => ({
  $type: "message",
  payload: { $type: "network.bsky.jetstream.subscribeEvents#commit", record },
});

test.each([
  [
    [{ data: [retweet], includes: { tweets: [{ id: "1", text: "wh…", note_tweet: { text: "whole" } }] } }],
    ["RT @a: whole"],
    0,
  ],
  [[{ data: retweet, includes: { tweets: [{ id: "1", text: "whole" }] } }], ["RT @a: whole"], 0],
  [[{ ...retweet, referenced_tweets: [{ type: "retweeted", text: "whole" }] }], ["RT @a: whole"], 0],
  [[{ data: [retweet] }], ["RT @a: who…"], 1],
  [[{ errors: [{ title: "Not Found" }] }, { data: [{ text: "a" }], errors: [{}] }], ["a"], 1],
  [[{ limit: { track: 4 } }, { text: "a" }, { delete: { status: { id: 1 } } }], ["a"], 2],
  [[event({ text: "a" }), event({ $type: "app.bsky.feed.like" })], ["a"], 1],
  [
    [
      { did: "d", kind: "identity" },
      { did: "d", kind: "commit", commit: { record: { text: "a" } } },
    ],
    ["a"],
    1,
  ],
  [[{ noteTweet: { core: { text: "a" } } }, { like: { fullText: "b" } }], ["a", "b"], 0],
  [
    [{ reblog: null, content: '<p class="x">a</p><blockquote><p>b</p></blockquote>c<ol><li>d</li><li>e</li></ol>' }],
    ["a\n\nb\n\nc\n\nd\ne"],
    0,
  ],
])("%j", async (records, expected, reasons) => {
  const { documents, problems } = await readNoting(jsonl(...records));
  expect([texts(documents), problems.length]).toEqual([expected, reasons]);
  expect(texts(await parseCorpus(await formatCorpus(documents)))).toEqual(expected);
});

test("CoNLL-U keeps a sentence's text, and its tree over the tokens as written", async () => {
  const row = (id: string, form: string, head: string, misc = "_") =>
    `${id}\t${form}\t_\t_\t_\t_\t${head}\t_\t_\t${misc}\n`;
  const rows = [
    row("1-2", "del", "_"),
    row("1", "de", "3", "NE=O"),
    row("2", "el", "3", "NE=B-LOC"),
    row("3", "Cairo", "0", "NE=I-LOC"),
    row("4", "!", "3", "NE=O"),
  ];
  const documents = await parseCorpus(`# text = del Cairo!\n${rows.join("")}`);
  expect([texts(documents), slices(documents), documents[0].columns]).toEqual([
    ["del Cairo!"],
    [["LOC:del Cairo"]],
    { head: ["2", "0", "2"] },
  ]);
});

test("spaCy is given only what it takes, with a warning for the rest", async () => {
  const warnings: string[] = [];
  const posts = [{ ...post("[Goa](geo-loc)"), fields: { id: 1 } }];
  const write = (to) => formatCorpus(posts, { to, onWarning: (message) => warnings.push(message) });
  expect(await write("spacy")).toBe('["Goa",{"entities":[[0,3,"geo-loc"]]}]\n');
  await write("conllu");
  expect(warnings).toEqual([expect.stringContaining("other fields"), expect.stringContaining("spacy convert")]);
});

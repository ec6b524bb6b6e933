import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test } from "vitest";
import { CLI, mixtag, scratch } from "../support/cli.ts";

const TEXT = "😀 We flew to New York today";
const records = (output: string) =>
  output
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

function startTag(...args: string[]) {
  const child = spawn(process.execPath, [CLI, "tag", "--threads", "1", ...args]);
  onTestFinished(() => void child.kill());
  child.stdin.on("error", () => {});
  return child;
}

test("a pipe gets one record for each post, with its own fields and whole entities", () => {
  const { stdout, status } = mixtag(["tag"], {
    input: `{"id":1234567890123456789,"label":[[0,99,"X"]],"text":"${TEXT}"}\n{"text":""}\n`,
  });
  const [first, second] = records(stdout);
  expect([status, stdout.slice(0, 46), second]).toEqual([
    0,
    '{"id":1234567890123456789,"label":[[0,99,"X"]]',
    { text: "", entities: [] },
  ]);
  expect(first.entities).toContainEqual(expect.objectContaining({ text: "New York", start: 14, end: 22 }));
});

test("offsets are converted once, for entities and tokens", () => {
  const [{ entities, tokens }] = records(mixtag(["tag", "--text", TEXT, "--offsets", "codepoint", "--tokens"]).stdout);
  expect([entities[0].start, tokens[1]]).toEqual([13, { text: "We", start: 2, end: 4 }]);
});

test("the output's name picks its format, and CSV has a row for each entity", () => {
  const path = scratch({ "in.csv": `id;tweet\n1;ok\n2;${TEXT}\n` });
  expect(mixtag(["tag", path("in.csv"), "-o", path("out.csv"), "--labels", "LOCATION"]).status).toBe(0);
  expect(readFileSync(path("out.csv"), "utf8")).toMatch(
    /^post,id,tweet,text,entity,label,start,end,score\n2,2,.*,New York,LOCATION,14,22,[\d.]+\n$/,
  );
  expect(mixtag(["tag", path("in.csv"), "-o", path("in.csv")]).status).toBe(2);
});

test("each line is answered before the next is sent", async () => {
  const child = startTag();
  const answers = createInterface(child.stdout)[Symbol.asyncIterator]();
  for (const text of ["hi", TEXT, "bye"]) {
    child.stdin.write(`${text}\n`);
    expect(JSON.parse((await answers.next()).value).text).toBe(text);
  }
  child.stdin.end();
  expect(await once(child, "exit")).toEqual([0, null]);
});

test("it waits for a slow reader, and ends quietly when the pipe closes", async () => {
  const child = startTag();
  let complaints = "";
  child.stderr.on("data", (chunk) => {
    complaints += chunk;
  });
  let swallowed = false;
  child.stdin.write(`${".".repeat(999)}\n`.repeat(8000), (error) => {
    swallowed = !error;
  });
  await once(child.stdout, "readable");
  await new Promise((resume) => setTimeout(resume, 1000));
  expect(swallowed).toBe(false);
  child.stdout.destroy();
  expect([await once(child, "exit"), complaints]).toEqual([[0, null], ""]);
});

test("check and split report on files, and set the exit status", () => {
  const good = Array.from({ length: 20 }, (_, n) => `w${n}\tB-X\nok\tO\n\n`).join("");
  const path = scratch({ "good.conll": good, "bad.conll": `${good}lost\n` });
  const checked = mixtag(["check", path("bad.conll"), "--json"]);
  expect([checked.status, JSON.parse(checked.stdout)]).toMatchObject([
    1,
    { files: [{ posts: 20 }], problems: [{ kind: "invalid", line: 61 }] },
  ]);
  expect(mixtag(["split", path("good.conll"), "--ratio", "75,25", "-o", path("parts")]).status).toBe(0);
  const { stdout, status } = mixtag(["check", "--strict", path("parts/train.conll"), path("parts/test.conll")]);
  expect([status, stdout]).toEqual([0, expect.stringMatching(/posts +15 +5\n.*No problems found/s)]);
});

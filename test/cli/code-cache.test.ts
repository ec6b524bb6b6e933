import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { mixtag, scratch } from "../support/cli.ts";

function tagWith(folder) {
  const { status, stdout, stderr } = mixtag(["tag", "--model", "small", "--text", "We flew to New York"], {
    env: { ...process.env, MIXTAG_CACHE: folder },
  });
  return { status, stdout, stderr };
}

test("the command answers alike with its bytecode cached, stale, cut short or nowhere to be kept", () => {
  const path = scratch({ file: "" });
  const first = tagWith(path("cache"));
  expect(first).toMatchObject({ status: 0, stdout: expect.stringContaining("New York"), stderr: "" });
  const [name, ...others] = readdirSync(path("cache"));
  expect(others).toEqual([]);
  const file = path(`cache/${name}`);

  const { ino } = statSync(file);
  expect(tagWith(path("cache"))).toEqual(first);
  expect(statSync(file).ino).toBe(ino);

  const kept = readFileSync(file);
  for (const spoilt of [Buffer.concat([Buffer.from("?"), kept.subarray(1)]), kept.subarray(0, -1000)]) {
    writeFileSync(file, spoilt);
    expect(tagWith(path("cache"))).toEqual(first);
    expect(readFileSync(file).equals(spoilt)).toBe(false);
  }
  expect(tagWith(path("file/cache"))).toEqual(first);
});

import { randomUUID } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import Sqlite from "libsql";
import { expect, test } from "vitest";
import { seededRandom } from "../../../src/core/util/random.ts";
import { scratch } from "../../support/cli.ts";
import { client, foodPosts, jsonLines, openStudio, startCommand } from "../../support/studio.ts";

const KILLS = 100;
const WRITERS = 3;

test("every acknowledged label survives a hundred kills in the middle of saves", { timeout: 600_000 }, async () => {
  const path = scratch()("kill.studio");
  const posts = foodPosts(200);
  const setup = await openStudio({}, path);
  await setup.upload("import", "posts.jsonl", jsonLines(posts));
  await setup.close();

  const random = seededRandom(1);
  const acknowledged = new Map();
  const writers = Array.from({ length: WRITERS }, (_, at) => ({
    person: `P${at}`,
    bases: new Map(),
    unsent: undefined,
  }));
  /** Saves until the server dies. Like the page, it first sends again the save that got no answer. */
  async function write(api, writer, onSaved) {
    for (;;) {
      const post = 1 + Math.floor(random() * posts.length);
      const entities = posts[post - 1].entities.slice(Math.floor(random() * 3));
      const base = writer.bases.get(post) ?? null;
      writer.unsent ??= { id: randomUUID(), post, person: writer.person, kind: "label", base, entities };
      try {
        await api.call("saves", writer.unsent);
      } catch (error) {
        if (/^\d{3}:/.test(error.message)) throw error;
        return;
      }
      acknowledged.set(writer.unsent.id, JSON.stringify(writer.unsent.entities));
      writer.bases.set(writer.unsent.post, writer.unsent.id);
      writer.unsent = undefined;
      onSaved();
    }
  }

  for (let round = 0; round < KILLS; round++) {
    const server = await startCommand(["studio", path, "--port", "0", "--manual"]);
    const kill = () => setTimeout(random() * 20).then(() => server.stop("SIGKILL"));
    await Promise.all(writers.map((writer) => write(client(server.url), writer, kill)));
    await server.stop();
  }

  const { counts } = await (await openStudio({}, path)).call("status");
  const file = new Sqlite(path);
  const stored = new Map(file.prepare("SELECT id, entities FROM saves").raw().all());
  expect(acknowledged.size).toBeGreaterThanOrEqual(KILLS);
  expect([...acknowledged].filter(([id, entities]) => stored.get(id) !== entities)).toEqual([]);
  expect(file.prepare("PRAGMA integrity_check").raw().all()).toEqual([["ok"]]);
  expect(counts).toMatchObject(
    Object.fromEntries(file.prepare("SELECT state, count(*) FROM posts GROUP BY 1").raw().all()),
  );
});

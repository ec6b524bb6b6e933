// A server inside someone's program leaves that program as it found it.
import { existsSync, readdirSync, readlinkSync } from "node:fs";
import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { expect, onTestFinished, test } from "vitest";
import { listen } from "../../src/server/listen.ts";
import { Database } from "../../src/server/studio/database.ts";
import { scratch } from "../support/cli.ts";
import { openStudio } from "../support/studio.ts";

const globals = [Request, Response];

test("listening keeps the global Request and Response, and still takes a body of undeclared length", async () => {
  const app = new Hono().post("/", bodyLimit({ maxSize: 9 }), async (context) =>
    context.text(await context.req.text()),
  );
  const server = await listen(app, { port: 0 });
  onTestFinished(() => server.close());
  const send = (text) => fetch(server.url, { method: "POST", body: new Blob([text]).stream(), duplex: "half" });

  expect(await (await send("hola")).text()).toBe("hola");
  expect((await send("far too long")).status).toBe(413);
  expect(Request).toBe(globals[0]);
  expect(Response).toBe(globals[1]);
});

/** The files that this process has open, as Linux lists them. */
function openFiles(): string[] {
  const links = readdirSync("/proc/self/fd").map((descriptor) => `/proc/self/fd/${descriptor}`);
  return links.filter((link) => existsSync(link)).map((link) => readlinkSync(link));
}

test.runIf(process.platform === "linux")("closing a studio closes its file", async () => {
  const api = await openStudio();
  await api.call("status");
  expect(openFiles()).toContain(api.path);
  await api.close();
  expect(openFiles()).not.toContain(api.path);
});

test("a table cannot be made outside the project's file, where closing would lose it", () => {
  const database = new Database(scratch()("new.studio"));
  onTestFinished(() => database.close());
  expect(() => database.run("CREATE TABLE notes (text)")).toThrow();
  expect(() => database.run("CREATE TABLE project.notes (text)")).not.toThrow();
});

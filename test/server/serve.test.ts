import { once } from "node:events";
import { request } from "node:http";
import { json } from "node:stream/consumers";
import { afterAll, beforeAll, expect, test } from "vitest";
import { type Service, save, serve, type Tagger } from "../../src/node.ts";
import { modelList, tagResponse } from "../../src/server/schemas.ts";
import { mixtag, scratch } from "../support/cli.ts";
import { startMixtag } from "../support/processes.ts";
import { travelModel, travelPosts } from "../support/travel-model.ts";

let tagger: Tagger;
let service: Service;

beforeAll(async () => {
  tagger = await travelModel();
  const models = { places: await travelModel("PLACE") };
  const limits = { maxBody: 4000, maxBatch: 20 };
  service = await serve({ model: tagger, models, port: 0, threads: 2, allowOrigins: ["https://app.test"], ...limits });
});
afterAll(() => service.close());

function post(body: unknown, headers = {}): Promise<Response> {
  const text = typeof body === "string" ? body : JSON.stringify(body);
  return fetch(`${service.url}/v1/tag`, { method: "POST", body: text, headers });
}

const get = (path: string): Promise<Response> => fetch(service.url + path);
const entitiesOf = async (response: Response) => (await response.json()).results.map(({ entities }) => entities);

test.each([{}, { labels: ["PLACE"], offsets: "utf8", minScore: 0.1 }] as const)(
  "a batch gets the library's entities, with options %j",
  async (options) => {
    const texts = [...travelPosts(5), "", 'a "quoted" \\ \n <b> \ud83d Pune'];
    const body = await (await post({ texts, ...options })).json();
    expect(tagResponse.parse(body).results[0].entities.length).toBeGreaterThan(0);
    expect(body.results).toEqual((await tagger.tagAll(texts, options)).map((entities) => ({ entities })));
  },
);

test("many single posts at once each get their own entities", async () => {
  const texts = travelPosts(100);
  const answers = await Promise.all(texts.map(async (text) => entitiesOf(await post({ text }))));
  expect(answers).toEqual(texts.map((text) => [tagger.tag(text)]));
  expect(await entitiesOf(await post({ texts: [] }))).toEqual([]);
});

test("tokens and values come on request, in the offsets asked for", async () => {
  const request = {
    text: "😍 Asha va a Pune on $20",
    tokens: true,
    values: true,
    labels: ["MONEY"],
    offsets: "codepoint",
  };
  const [{ entities, tokens }] = tagResponse.parse(await (await post(request)).json()).results;
  expect(entities).toMatchObject([{ label: "MONEY", start: 20, end: 23 }]);
  expect([tokens?.[0], tokens?.at(-1)?.end]).toEqual([{ text: "😍", start: 0, end: 1 }, 23]);
});

test("models are listed, described and chosen by name", async () => {
  const { models } = modelList.parse(await (await get("/v1/models")).json());
  expect(models.map(({ name, labels }) => [name, labels])).toEqual([
    ["default", ["PERSON", "PLACE"]],
    ["places", ["PLACE"]],
  ]);
  expect(await (await get("/v1/models/places")).json()).toEqual(models[1]);
  expect(await entitiesOf(await post({ texts: travelPosts(1), model: "places" }))).toMatchObject([[{ text: "Pune" }]]);
});

test.each([
  ["{not json", 400, undefined],
  ["[]", 400, undefined],
  [{}, 400, "texts"],
  [{ text: "a", texts: ["b"] }, 400, "texts"],
  [{ texts: ["a", 2] }, 400, "texts.1"],
  [{ text: "a", minScore: 2 }, 400, "minScore"],
  [{ text: "a", minscore: 0.5 }, 400, "minscore"],
  [{ text: "a", labels: ["PLACE", "CITY"] }, 400, "labels.1"],
  [{ text: "a", model: "other" }, 404, "model"],
  [{ texts: Array(21).fill("a") }, 413, "texts"],
])("%j is refused with %i, naming %s", async (body, status, field) => {
  const response = await post(body);
  const { error } = await response.json();
  expect([response.status, error.field]).toEqual([status, field]);
  expect(error.message).toMatch(/\w/);
});

test("a body that is not UTF-8 is refused, not misread", async () => {
  const body = Buffer.from('{"text": "Tomás"}', "latin1");
  const response = await fetch(`${service.url}/v1/tag`, { method: "POST", body });
  expect([response.status, (await response.json()).error.message]).toEqual([400, "The body is not valid UTF-8."]);
});

test("a long body is refused before it ends, whether or not it declares its length", async () => {
  for (const headers of [{ "content-length": "1000000" }, {}]) {
    const sending = request(`${service.url}/v1/tag`, { method: "POST", headers }).on("error", () => {});
    sending.write(`{"text": "${"a".repeat(5000)}`);
    const [response] = await once(sending, "response");
    expect([response.statusCode, await json(response)]).toMatchObject([413, { error: { code: "too_large" } }]);
    sending.destroy();
  }
});

test("other routes and methods get JSON errors", async () => {
  expect(await (await get("/v2/tag")).json()).toMatchObject({ error: { code: "not_found" } });
  expect((await get("/v1/tag")).headers.get("allow")).toBe("POST");
});

test("only the listed site's pages may call it", async () => {
  const allowed = await post({ text: "a" }, { origin: "https://app.test" });
  expect([allowed.status, allowed.headers.get("access-control-allow-origin")]).toEqual([200, "https://app.test"]);
  expect((await post({ text: "a" }, { origin: "https://other.test" })).status).toBe(403);
});

test("metrics count posts and requests under fixed labels", async () => {
  const posts = async () =>
    Number((await (await get("/metrics")).text()).match(/total{model="places"} (\d+)/)?.[1] ?? 0);
  const before = await posts();
  await post({ texts: travelPosts(3), model: "places" });
  await Promise.all([get("/v1/models/private-words"), get("/private-words")]);
  expect(await posts()).toBe(before + 3);
  const metrics = await (await get("/metrics")).text();
  expect(metrics).toMatch(/^mixtag_request_seconds_count{route="\/v1\/tag",status="200"} [1-9]/m);
  expect(metrics).not.toContain("private");
});

test("the OpenAPI document has the request's fields, and its routes exist", async () => {
  const { openapi, paths } = await (await get("/openapi.json")).json();
  expect(openapi).toBe("3.1.0");
  const { properties } = paths["/v1/tag"].post.requestBody.content["application/json"].schema;
  expect(properties).toMatchObject({ texts: { type: "array" }, minScore: { maximum: 1 } });
  for (const path of Object.keys(paths).filter((path) => paths[path].get)) {
    expect((await get(path.replace("{name}", "default"))).status).toBe(200);
  }
});

test("the command explains a port in use and a damaged model", async () => {
  const path = scratch({ "bad.mixtag": "not a model" });
  await save(tagger, path("m.mixtag"));
  const taken = mixtag(["serve", "--model", path("m.mixtag"), "--port", new URL(service.url).port]);
  expect(taken).toMatchObject({ status: 1, stderr: expect.stringContaining("is in use") });
  const damaged = mixtag(["serve", "--model", path("bad.mixtag"), "--port", "0"]);
  expect(damaged).toMatchObject({ status: 1, stderr: expect.stringContaining("bad.mixtag: This is not") });
});

test("the command takes its token from the environment, and on SIGTERM finishes the request in flight", async () => {
  const model = scratch()("m.mixtag");
  await save(tagger, model);
  const command = startMixtag(["serve", "--models", `travel=${model}`, "--port", "0"], { MIXTAG_TOKEN: "s3cret" });
  const [url] = await command.printed(/http:\/\/127\.0\.0\.1:\d+/);
  expect((await fetch(`${url}/v1/models`)).status).toBe(401);

  const headers = { authorization: "Bearer s3cret", expect: "100-continue" };
  const sending = request(`${url}/v1/tag`, { method: "POST", headers });
  await once(sending, "continue");
  command.child.kill("SIGTERM");
  await command.printed(/Finishing/);
  const [text] = travelPosts(1);
  const [response] = await once(sending.end(JSON.stringify({ text })), "response");
  expect(await json(response)).toEqual({ results: [{ entities: tagger.tag(text) }] });
  expect(await command.exited).toBe(0);
  expect(command.stdout + command.stderr).not.toMatch(/Asha|s3cret/);
});

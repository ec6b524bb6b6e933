// The guard is a plain function, so these tests open no socket.
import { expect, test } from "vitest";
import { createGuard } from "../../src/server/guard.ts";

const LOCAL = { host: "127.0.0.1" };
const PUBLIC = { host: "0.0.0.0", token: "s3cret" };

function ask(settings, headers = {}, path = "/v1/models", method = "GET") {
  const request = new Request(`http://localhost${path}`, { method, headers: { host: "localhost:8080", ...headers } });
  return createGuard(settings)(request);
}

test.each(["localhost", "LOCALHOST:80", "127.0.0.1:8080", "[::1]:9"])("loopback answers to %s", (host) => {
  expect(ask(LOCAL, { host })).toBeUndefined();
});

test.each(["other.test", "127.0.0.1.other.test", "localhost.other.test:8080", ""])(
  "loopback refuses Host %j",
  (host) => {
    expect(ask(LOCAL, { host })?.status).toBe(403);
  },
);

test.each(["https://other.test", "null", "http://localhost:9999"])("a page from %s is refused", (origin) => {
  expect(ask(LOCAL, { origin })?.status).toBe(403);
  expect(ask(PUBLIC, { origin, authorization: "Bearer s3cret" })?.status).toBe(403);
});

test("the server's own pages, and the hosts and sites that it was told of, get in", () => {
  expect(ask(LOCAL, { origin: "http://localhost:8080" })).toBeUndefined();
  expect(ask({ ...LOCAL, allowHosts: ["Tags.test"] }, { host: "tags.test:443" })).toBeUndefined();
  const settings = { ...PUBLIC, allowOrigins: ["https://app.test/"] };
  expect(ask(settings, { origin: "https://app.test" }, "/v1/tag", "OPTIONS")).toBeUndefined();
  expect(ask(settings, { origin: "https://app.test" }, "/v1/tag", "POST")?.status).toBe(401);
});

test.each(["0.0.0.0", "::", "tags.test"])("listening on %s needs a token", (host) => {
  expect(() => createGuard({ host })).toThrow(/MIXTAG_TOKEN/);
});

test("the token is needed for everything but health", () => {
  expect(ask(PUBLIC, { host: "tags.test", authorization: "Bearer s3cret" })).toBeUndefined();
  for (const authorization of ["", "Bearer s3cre", "Bearer s3cret2", "s3cret"]) {
    expect(ask(PUBLIC, { authorization })?.status).toBe(401);
  }
  expect(ask(PUBLIC, {}, "/metrics")?.status).toBe(401);
  expect(ask(PUBLIC, {}, "/health")).toBeUndefined();
});

test("a page trades the token in its address for a cookie", () => {
  expect(ask(PUBLIC, {}, "/?token=wrong")?.status).toBe(401);
  const { headers } = ask(PUBLIC, {}, "/?token=s3cret") as Response;
  expect(headers.get("location")).toBe("/");
  expect(headers.get("set-cookie")).toMatch(/HttpOnly/);
  expect(ask(PUBLIC, { cookie: headers.get("set-cookie")?.split(";")[0] })).toBeUndefined();
});

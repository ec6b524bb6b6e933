// The packed package on each runtime of docs/deploying.md, installed from its makers' npm package.
import { expect, test } from "vitest";
import { eventually, freePort, start } from "../support/processes.ts";
import { EXPECTED, tagging, useProject } from "./project.ts";

const project = useProject({ bun: "1", deno: "2", esbuild: "0.28", workerd: "1" });
const OFFLINE = { DO_NOT_TRACK: "1", DENO_NO_UPDATE_CHECK: "1" };

test.each([
  ["bun", []],
  ["deno", ["run", "--allow-read"]],
])("%s finds what Node finds", (runtime, flags) => {
  project.write({ "tag.js": `import { load } from "mixtag"; console.log(JSON.stringify(await ${tagging()}));` });
  expect(JSON.parse(project.run(runtime, [...flags, "tag.js"], OFFLINE))).toEqual(EXPECTED);
});

test("workerd tags with a model's bytes, and says what to do without them", async () => {
  const port = await freePort();
  project.write({
    "worker.js": `import { load } from "mixtag";
      const answer = (bytes) => ${tagging("bytes")}.catch((error) => error.message);
      export default { fetch: async ({ method }, { MODEL }) => Response.json(await answer(method === "GET" ? MODEL : undefined)) };`,
    "workerd.capnp": `using Workerd = import "/workerd/workerd.capnp";
      const config :Workerd.Config = (
        sockets = [(name = "http", address = "127.0.0.1:${port}", service = "main")],
        services = [(name = "main", worker = (
          compatibilityDate = "2025-01-01",
          modules = [(name = "out.js", esModule = embed "out.js"), (name = "kernels.wasm", wasm = embed "kernels.wasm")],
          bindings = [(name = "MODEL", data = embed "node_modules/mixtag/models/bundled.mixtag")],
        ))],
      );`,
  });
  // As Wrangler does: the condition `workerd`, and each .wasm file as a module of its own.
  const flags = "--bundle --format=esm --conditions=workerd --loader:.wasm=copy --asset-names=[name] --outfile=out.js";
  project.run("esbuild", ["worker.js", ...flags.split(" ")]);
  start(project.path("node_modules/.bin/workerd"), ["serve", project.path("workerd.capnp")]);

  const ask = async (method: string) => (await fetch(`http://127.0.0.1:${port}/`, { method })).json();
  expect(await eventually(() => ask("GET"))).toEqual(EXPECTED);
  expect(await ask("POST")).toContain("give `load` its address or bytes");
});

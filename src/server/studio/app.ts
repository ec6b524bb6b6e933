import { parse } from "node:path";
import { serveStatic } from "@hono/node-server/serve-static";
import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { secureHeaders } from "hono/secure-headers";
import { parseWith } from "../../core/options.ts";
import { READABLE, WRITABLE } from "../../corpus/format-names.ts";
import { collect } from "../../corpus/input.ts";
import { packageFile } from "../../node/io/package-files.ts";
import { errorResponse, Refusal, readJson, refuse } from "../errors.ts";
import { importDocuments } from "./import.ts";
import type { Learner } from "./learner.ts";
import type { Models } from "./models.ts";
import { agreementByPair, openSuspects, searchPosts, viewsOf } from "./posts.ts";
import { type Project, StaleError } from "./project.ts";
import * as protocol from "./protocol.ts";
import { Queue } from "./queue.ts";
import { applySave } from "./saves.ts";
import { summarize } from "./summary.ts";
import { corpusDownload, download, readUpload } from "./transfer.ts";

const MEBI = 2 ** 20;
const UPLOADS = ["/api/import", "/api/summary"];

interface Parts {
  project: Project;
  models: Models;
  learner: Learner;
}

function statusOf({ project, models, learner }: Parts): protocol.Status {
  return {
    id: project.get("id"),
    name: parse(project.path).name,
    types: project.get("types"),
    typesVersion: project.get("typesVersion"),
    counts: project.counts,
    revision: project.get("revision"),
    run: project.get("run"),
    reviewed: project.get("review")?.revision,
    suggestingFrom: models.suggesting,
    activity: learner.activity,
    trainingError: learner.error,
    formats: { readable: READABLE, writable: WRITABLE },
  };
}

function createApi(parts: Parts): Hono {
  const { project, models, learner } = parts;
  const queue = new Queue(project);
  const id = project.get("id");
  return new Hono()
    .use((c, next) => {
      if ((c.req.header("mixtag-project") || id) !== id) {
        throw new Refusal(403, "This tab belongs to another project. Start the studio on that one, or reload.");
      }
      c.header("cache-control", "no-store");
      const mebibytes = UPLOADS.includes(c.req.path) ? 256 : 1;
      const onError = (): Response => refuse(413, `The limit is ${mebibytes} MiB. Send it in parts.`);
      return bodyLimit({ maxSize: mebibytes * MEBI, onError })(c, next);
    })
    .get("/status", (c) => c.json(statusOf(parts)))
    .post("/types", async (c) => {
      const { types, base } = await readJson(c, protocol.typesRequest);
      project.setTypes(types, base);
      if (types.some(({ name, was }) => was && was !== name) && project.get("run")) learner.train();
      return c.json({});
    })
    .post("/queue", async (c) => {
      const posts = queue.next(await readJson(c, protocol.queueRequest));
      return c.json(await models.suggest(viewsOf(project, posts)));
    })
    .get("/posts", (c) => c.json(searchPosts(project, parseWith(protocol.searchRequest, c.req.query()))))
    .get("/posts/:id{\\d+}", async (c) => {
      const [view] = await models.suggest(viewsOf(project, [Number(c.req.param("id"))]));
      return view ? c.json(view) : refuse(404, "The project has no such post.");
    })
    .post("/saves", async (c) => {
      applySave(project, await readJson(c, protocol.saveRequest));
      learner.noteChange();
      return c.json({});
    })
    .post("/train", (c) => {
      learner.train();
      return c.json({}, 202);
    })
    .post("/review", (c) => {
      learner.review();
      return c.json({}, 202);
    })
    .get("/review", (c) => c.json({ curve: project.get("review")?.curve ?? [], doubts: openSuspects(project) }))
    .get("/agreement", (c) => c.json(agreementByPair(project)))
    .post("/tag", async (c) => {
      const { model, texts } = await readJson(c, protocol.tagRequest);
      const tagger = await models.tagger(model);
      const posts = (await tagger.tagAll(texts)).map((entities, at) => ({ text: texts[at], entities }));
      return c.json({ labels: tagger.labels, posts } satisfies protocol.Tagged);
    })
    .post("/summary", async (c) => {
      const { options, read } = await readUpload(c, protocol.summaryOptions);
      return c.json(await summarize(await models.tagger(options.model), read({ ignoreLabels: true })));
    })
    .post("/import", async (c) => {
      const { file, options, read } = await readUpload(c, protocol.importOptions);
      const warnings: string[] = [];
      const documents = await collect(read({ ignoreLabels: false, onWarning: (message) => warnings.push(message) }));
      const result = await importDocuments(project, documents, { ...options, file });
      learner.noteChange();
      return c.json({ ...result, warnings: [...warnings, ...result.warnings] });
    })
    .get("/export/corpus", (c) => corpusDownload(project, c.req.query()))
    .get("/export/model", () => download(models.projectBytes(), project, "mixtag"));
}

export function createApp(parts: Parts): Hono {
  const contentSecurityPolicy = { defaultSrc: ["'self'"], imgSrc: ["'self'", "data:"], frameAncestors: ["'none'"] };
  return new Hono()
    .use(secureHeaders({ contentSecurityPolicy, strictTransportSecurity: false }))
    .route("/api", createApi(parts))
    .get(
      "*",
      serveStatic({ root: packageFile("dist/studio"), onFound: (_, c) => c.header("cache-control", "no-cache") }),
    )
    .notFound(() => refuse(404, "There is nothing at this address."))
    .onError((error) => (error instanceof StaleError ? refuse(409, error.message) : errorResponse(error)));
}

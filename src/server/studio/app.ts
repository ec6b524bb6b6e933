import { parse } from "node:path";
import { serveStatic } from "@hono/node-server/serve-static";
import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { secureHeaders } from "hono/secure-headers";
import { READABLE } from "../../corpus/format-names.ts";
import { packageFile } from "../../node/io/package-files.ts";
import { errorResponse, Refusal, refuse } from "../errors.ts";
import { historyOf, redo, undo } from "./history.ts";
import { applyImport } from "./import.ts";
import { planImport } from "./import-plan.ts";
import type { Learner } from "./learner.ts";
import type { Models } from "./models.ts";
import { agreementByPair, openSuspects, searchPosts, viewsOf } from "./posts.ts";
import { type Project, StaleError } from "./project.ts";
import * as protocol from "./protocol.ts";
import { Queue } from "./queue.ts";
import { parseRequest, readRequest } from "./request.ts";
import { applySave, changeOf } from "./saves.ts";
import { TaggedFiles } from "./tagged-files.ts";
import { corpusDownload, download, readingOf, readUpload } from "./transfer.ts";
import { chooseModel, editTypes } from "./types.ts";

const MEBI = 2 ** 20;
const UPLOADS = ["/api/import", "/api/preview", "/api/summary"];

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
    renamings: project.get("renamings"),
    people: project.get("people"),
    counts: project.counts,
    version: project.get("version"),
    revision: project.get("revision"),
    run: project.get("run"),
    reviewed: project.get("review")?.revision,
    sources: models.sources,
    manual: !!learner.options.manual,
    activity: learner.activity,
    needsEntities: learner.needsEntities,
    trainingError: learner.error,
    formats: READABLE,
  };
}

function createApi(parts: Parts): Hono {
  const { project, models, learner } = parts;
  const queue = new Queue(project);
  const tagged = new TaggedFiles();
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
      const request = await readRequest(c, protocol.typesRequest);
      await project.inTurn(() => editTypes(project, request));
      learner.noteChange();
      return c.json({});
    })
    .post("/choice", async (c) => {
      chooseModel(project, await readRequest(c, protocol.choiceRequest));
      return c.json({});
    })
    .post("/queue", async (c) => {
      const posts = queue.next(await readRequest(c, protocol.queueRequest));
      return c.json(await models.suggest(viewsOf(project, posts)));
    })
    .get("/posts", (c) => c.json(searchPosts(project, parseRequest(protocol.searchRequest, c.req.query()))))
    .get("/posts/:id{\\d+}", async (c) => {
      const [view] = await models.suggest(viewsOf(project, [Number(c.req.param("id"))]));
      return view ? c.json(view) : refuse(404, "The project has no such post.");
    })
    .post("/views", async (c) => c.json(viewsOf(project, (await readRequest(c, protocol.viewsRequest)).ids)))
    .post("/saves", async (c) => {
      const { kind, ...save } = await readRequest(c, protocol.saveRequest);
      const undone = kind === "undo" && changeOf(project, save.base);
      if (undone) undo(project, undone, save.person);
      if (kind !== "undo") applySave(project, { ...save, kind });
      learner.noteChange(save.entities.map(({ label }) => label));
      return c.json(viewsOf(project, [save.post]));
    })
    .get("/history", (c) => c.json(historyOf(project, parseRequest(protocol.historyRequest, c.req.query()))))
    .post("/history/:id{\\d+}", async (c) => {
      const request = await readRequest(c, protocol.undoRequest);
      await project.inTurn(() => (request.redo ? redo : undo)(project, Number(c.req.param("id")), request.person));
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
    .get("/review", (c) => c.json({ curve: project.get("review")?.curve ?? [], suspects: openSuspects(project) }))
    .get("/agreement", (c) => c.json(agreementByPair(project)))
    .post("/tag", async (c) => {
      const { model, texts } = await readRequest(c, protocol.tagRequest);
      const tagger = await models.tagger(model);
      const posts = (await tagger.tagAll(texts)).map((entities, at) => ({ text: texts[at], entities }));
      return c.json({ labels: tagger.labels, posts } satisfies protocol.Tagged);
    })
    .post("/summary", async (c) => {
      const upload = await readUpload(c, protocol.summaryOptions);
      const tagger = await models.tagger(upload.options.model);
      return c.json(await readingOf(upload, tagged.add(upload, tagger)));
    })
    .get("/summary/:id/posts", (c) => {
      const { entity, from } = parseRequest(protocol.behindRequest, c.req.query());
      return c.json(tagged.postsBehind(c.req.param("id"), entity, from));
    })
    .get("/summary/:id/page", async (c) => c.html(await tagged.page(c.req.param("id"))))
    .get("/summary/:id/export", (c) =>
      tagged.download(c.req.param("id"), parseRequest(protocol.taggedExport, c.req.query())),
    )
    .post("/preview", async (c) => {
      const upload = await readUpload(c, protocol.importOptions);
      const planning = planImport(project, upload).then(({ result }) => result);
      return c.json(await readingOf(upload, planning));
    })
    .post("/import", async (c) => {
      const upload = await readUpload(c, protocol.importOptions);
      const result = await project.inTurn(async () => applyImport(project, await planImport(project, upload), upload));
      learner.noteChange();
      return c.json(result);
    })
    .get("/export/corpus", (c) => corpusDownload(project, c.req.query()))
    .get("/export/model", () => download(models.projectBytes(), project.path, "mixtag"));
}

export function createApp(parts: Parts): Hono {
  const contentSecurityPolicy = {
    defaultSrc: ["'self'"],
    // The page's tokenizer is WebAssembly. This does not allow `eval`.
    scriptSrc: ["'self'", "'wasm-unsafe-eval'"],
    imgSrc: ["'self'", "data:"],
    frameAncestors: ["'none'"],
  };
  // Try shows a report's page in a frame. It has an origin of its own there, and its own policy lets it fetch nothing.
  const framed = { sandbox: ["allow-scripts"], frameAncestors: ["'self'"] };
  return new Hono()
    .use("/api/summary/:id/page", secureHeaders({ contentSecurityPolicy: framed, strictTransportSecurity: false }))
    .use(secureHeaders({ contentSecurityPolicy, strictTransportSecurity: false }))
    .route("/api", createApi(parts))
    .get(
      "*",
      serveStatic({ root: packageFile("dist/studio"), onFound: (_, c) => c.header("cache-control", "no-cache") }),
    )
    .notFound(() => refuse(404, "There is nothing at this address."))
    .onError((error) => (error instanceof StaleError ? refuse(409, error.message) : errorResponse(error)));
}

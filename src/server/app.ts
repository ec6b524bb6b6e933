import { Hono } from "hono";
import { cors } from "hono/cors";
import { MixtagError } from "../core/errors.ts";
import type { Control } from "../core/options.ts";
import { labelsGiven } from "../rules/rules.ts";
import type { TagOptions } from "../tagger/options.ts";
import type { Dispatcher } from "./dispatcher.ts";
import { errorResponse, parseBody, Refusal, refuse } from "./errors.ts";
import { allowedOrigins } from "./guard.ts";
import { createMetrics } from "./metrics.ts";
import type { Limits, ListenSettings } from "./options.ts";
import { type ModelDetails, tagRequest } from "./schemas.ts";
import { busy, Uploads } from "./uploads.ts";

/** The service's routes. The first of `models` is the default, and `settings.tagging` stands where a request is silent. */
export function createApp(
  models: ModelDetails[],
  dispatcher: Dispatcher,
  settings: Limits & Pick<ListenSettings, "token" | "allowOrigins"> & { tagging?: TagOptions },
  { onWarning }: Control = {},
): Hono {
  const { maxBatch, maxQueue } = settings;
  const metrics = createMetrics(() => dispatcher.posts);
  const app = new Hono();

  function modelNamed(name = models[0].name): ModelDetails {
    const model = models.find((model) => model.name === name);
    if (model) return model;
    throw new Refusal(
      404,
      `There is no such model. Choose from ${models.map(({ name }) => name).join(", ")}.`,
      "model",
    );
  }

  app.use(metrics.observe);
  if (settings.allowOrigins) app.use(cors({ origin: allowedOrigins(settings), maxAge: 3600 }));

  async function answer(request: Uint8Array): Promise<Response> {
    const { text, texts = [text as string], model: name, ...own } = parseBody(request, tagRequest);
    const options = { ...settings.tagging, ...own };
    const model = modelNamed(name);
    if (texts.length > maxBatch) {
      return refuse(413, `The batch has ${texts.length} posts. Send up to ${maxBatch} at a time.`, "texts");
    }
    const given = labelsGiven(model, options.values);
    const unknown = options.labels?.findIndex((label) => !given.includes(label)) ?? -1;
    if (unknown >= 0) {
      return refuse(400, `The model has no such label. Choose from ${given.join(", ")}.`, `labels.${unknown}`);
    }
    if (dispatcher.posts + texts.length > maxQueue) throw busy();
    const results = await dispatcher.tag(model.sha256, texts, options);
    metrics.posts.inc({ model: model.name }, texts.length);
    const body = `{"results":[${results.join(",")}]}`;
    return new Response(body, { headers: { "content-type": "application/json" } });
  }

  const uploads = new Uploads(settings.maxBody);
  app.post("/v1/tag", (context) => {
    // A full queue turns a request away before its body is read.
    if (dispatcher.posts >= maxQueue) throw busy();
    return uploads.withBody(context.req, answer);
  });
  app.all("/v1/tag", () => {
    const response = refuse(405, 'Use POST, with a body such as {"texts": ["…"]}.');
    response.headers.set("allow", "POST");
    return response;
  });

  app.get("/v1/models", (context) => context.json({ models }));
  app.get("/v1/models/:name", (context) => context.json(modelNamed(context.req.param("name"))));
  app.get("/health", (context) => context.json({ status: "ok" }));
  app.get("/metrics", async (context) =>
    context.body(await metrics.registry.metrics(), 200, { "content-type": metrics.registry.contentType }),
  );
  app.get("/openapi.json", async (context) =>
    context.json((await import("./openapi.ts")).openApiDocument(settings, !!settings.token)),
  );
  app.get("/", (context) => context.redirect("/openapi.json"));

  app.notFound(() => refuse(404, "There is no such route. See /openapi.json."));
  app.onError((error) => {
    const response = errorResponse(error);
    if (response.status === 500) {
      // The frames without the message, which may quote a post.
      const frames = error.stack?.slice(error.stack.indexOf(error.message) + error.message.length) ?? "";
      onWarning?.(`A request failed with ${error instanceof MixtagError ? error.code : error.name}.${frames}`);
    }
    return response;
  });
  return app;
}

import { OpenAPIHono, type RouteConfig } from "@hono/zod-openapi";
import * as z from "zod";
import manifest from "../../package.json" with { type: "json" };
import type { Limits } from "./options.ts";
import { errorBody, health, modelDetails, modelList, tagRequest, tagResponse } from "./schemas.ts";

const json = (description: string, schema: z.ZodType) => ({ description, content: { "application/json": { schema } } });
const error = (description: string) => json(description, errorBody);

function routes({ maxBody, maxBatch, maxQueue }: Limits): RouteConfig[] {
  return [
    {
      method: "post",
      path: "/v1/tag",
      operationId: "tag",
      summary: "Find the entities in one post or a batch",
      request: { body: { ...json("The posts and options", tagRequest), required: true } },
      responses: {
        200: json("The entities of each post", tagResponse),
        400: error("A field is missing or wrong"),
        404: error("There is no such model"),
        413: error(`The request has more than ${maxBody} bytes or ${maxBatch} posts`),
        429: error(`The queue of ${maxQueue} posts is full; try again after Retry-After seconds`),
      },
    },
    {
      method: "get",
      path: "/v1/models",
      operationId: "listModels",
      summary: "List the models",
      responses: { 200: json("The models", modelList) },
    },
    {
      method: "get",
      path: "/v1/models/{name}",
      operationId: "getModel",
      summary: "Describe one model",
      request: { params: z.object({ name: z.string() }) },
      responses: { 200: json("The model", modelDetails), 404: error("There is no such model") },
    },
    {
      method: "get",
      path: "/health",
      operationId: "health",
      summary: "Check that the service is up",
      security: [],
      responses: { 200: json("The models are loaded", health) },
    },
    {
      method: "get",
      path: "/metrics",
      operationId: "metrics",
      summary: "Read Prometheus metrics",
      responses: { 200: { description: "The metrics", content: { "text/plain": { schema: z.string() } } } },
    },
  ];
}

export function openApiDocument(limits: Limits, needsToken: boolean): object {
  const app = new OpenAPIHono();
  app.openAPIRegistry.registerComponent("securitySchemes", "token", { type: "http", scheme: "bearer" });
  for (const route of routes(limits)) app.openAPIRegistry.registerPath(route);
  return app.getOpenAPI31Document({
    openapi: "3.1.0",
    info: { title: "mixtag", version: manifest.version, description: manifest.description },
    security: needsToken ? [{ token: [] }] : [],
  });
}

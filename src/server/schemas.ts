// The service's bodies. They validate requests and make the OpenAPI document.
import * as z from "zod";
import { tagOptions } from "../tagger/options.ts";

export const tagRequest = z
  .strictObject({
    text: z.string().optional().describe("one post; give this or `texts`"),
    texts: z.array(z.string()).optional().describe("a batch of posts"),
    model: z.string().optional().describe("a name from /v1/models (default: the first)"),
    ...tagOptions.shape,
    tokens: z.boolean().optional().describe("also give each post's tokens"),
  })
  .refine(({ text, texts }) => (text === undefined) !== (texts === undefined), {
    path: ["texts"],
    error: 'give either "texts" or "text"',
  });

const span = z.object({
  text: z.string(),
  start: z.int().describe("the offset of its first character"),
  end: z.int().describe("the offset after its last character"),
});

const link = z.object({
  id: z.string().describe("`geonames:N`, `wikidata:QN`, `name:…`, or an id from the model's gazetteer"),
  name: z.string().describe("its usual name"),
  lat: z.number().optional(),
  lon: z.number().optional(),
  country: z.string().optional().describe("an ISO 3166 code"),
  region: z.string().optional().describe("the state or province that it lies in"),
});

const entity = span.extend({
  label: z.string(),
  score: z.number().optional().describe("the probability of the whole span with this label"),
  link: link.optional().describe("with `link`, the thing that it stands for, where that is known"),
});

export const tagResponse = z.object({
  results: z
    .array(z.object({ entities: z.array(entity), tokens: z.array(span).optional() }))
    .describe("one for each post, in order"),
});

export const modelDetails = z.object({
  name: z.string(),
  kind: z.string(),
  recipe: z.string(),
  labels: z.array(z.string()),
  bytes: z.int().describe("the size of its file"),
  sha256: z.string().describe("of its file"),
});

export type ModelDetails = z.output<typeof modelDetails>;

export const modelList = z.object({ models: z.array(modelDetails).describe("the default comes first") });

export const health = z.object({ status: z.literal("ok") });

export const errorBody = z.object({
  error: z.object({
    code: z.string(),
    message: z.string(),
    field: z.string().optional().describe("the path of the field at fault, such as `texts.2`"),
  }),
});

import * as z from "zod";
import { listenOptions } from "../options.ts";

export const studioOptions = listenOptions.omit({ allowOrigins: true }).extend({
  port: listenOptions.shape.port.unwrap().default(8765).describe("the port to listen on; 0 picks a free one"),
  recipe: z.string().optional().describe("the recipe to train with, as for `mixtag train`"),
  resources: z.string().optional().describe("the folder of the recipe's word lists and corpora"),
  manual: z.boolean().optional().describe("train only when asked, not as labels arrive"),
});

export type StudioOptions = z.input<typeof studioOptions>;

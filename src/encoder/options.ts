import * as z from "zod";

export const encoderOptions = z.strictObject({
  encoder: z.string().min(1).optional().describe("for the encoder recipe: a Hugging Face id or a folder"),
  layers: z.array(z.int().min(1)).min(1).optional().describe("the encoder's layers to read (default: 2,5,8 of twelve)"),
});

import { toRecord } from "../../../corpus/formats/record-writers.ts";
import type { TagOptions } from "../../../tagger/options.ts";
import type { JobContext } from "./job.ts";
import { openShared } from "./shared-model.ts";

export interface AnswerInput {
  /** The hash of a shared model. */
  model: string;
  texts: string[];
  options?: TagOptions & { tokens?: boolean };
}

/** The service's result for each post, as JSON, so that its event loop only has to join them. */
export async function run({ model, texts, options = {} }: AnswerInput, { open }: JobContext): Promise<string[]> {
  const { tokens: withTokens, ...tagging } = options;
  const found = await (await open(model, openShared)).tagAll(texts, tagging);
  return found.map((entities, index) => {
    const tokens = withTokens ? toRecord({ text: texts[index] }, options).tokens : undefined;
    return JSON.stringify({ entities, tokens });
  });
}

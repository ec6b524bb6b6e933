// What teachers and students know of words before they see a label.
import { readVectors } from "../../src/node/io/vectors.ts";
import { allTexts, names } from "./sources.ts";
import { subwordVectors } from "./subword-vectors.ts";
import { once, required } from "./work.ts";

export const MULTILINGUAL_ENCODER = "FacebookAI/xlm-roberta-base";

const subwords = await once("subword-vectors", async () => {
  const { words, dimensions, values } = await subwordVectors(MULTILINGUAL_ENCODER, allTexts);
  return { words, dimensions, values };
});
const english = await readVectors(required("VECTORS", "the file that scripts/export-vectors.py writes"));

export const knowledge = { vectors: [english, subwords], names, texts: allTexts };

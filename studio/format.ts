import { tokenize } from "../src/core/text/tokenize.ts";
import { kindOf } from "../src/core/text/words.ts";

export { number, plural } from "../src/server/studio/words.ts";

export const MODELS = { bundled: "Bundled model", project: "Your model" };

/** A ratio in points, as F1 is quoted. */
export const points = (ratio: number | null): string => (ratio === null ? "–" : (100 * ratio).toFixed(1));

const HUES = [255, 150, 55, 330, 200, 25, 295, 105, 175, 0, 230, 80];

/** The style that gives an element its type's colour. */
export function tint(label: string, labels: readonly string[]): Record<string, number> {
  return { "--hue": HUES[Math.max(0, labels.indexOf(label)) % HUES.length] };
}

const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Thaana}\p{sc=Syriac}\p{sc=Nko}]/u;

/** The direction of a post's first word, or right to left if most words run so. Handles, links and `RT` have no say. */
export function directionOf(text: string): "ltr" | "rtl" {
  if (!RIGHT_TO_LEFT.test(text)) return "ltr";
  const words = tokenize(text)
    .map(({ start, end }) => text.slice(start, end))
    .filter((word) => word !== "RT" && ["word", "hashtag"].includes(kindOf(word)))
    .map((word) => RIGHT_TO_LEFT.test(word));
  return words[0] || 2 * words.filter(Boolean).length >= words.length ? "rtl" : "ltr";
}

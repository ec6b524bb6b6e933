export const number = (value: number): string => value.toLocaleString("en");

export const plural = (count: number, noun: string): string => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

/** A ratio in points, as F1 is quoted. */
export const points = (ratio: number | null): string => (ratio === null ? "–" : (100 * ratio).toFixed(1));

const HUES = [255, 150, 55, 330, 200, 25, 295, 105, 175, 0, 230, 80];

/** The style that gives an element its type's colour. */
export function tint(label: string, labels: readonly string[]): Record<string, number> {
  return { "--hue": HUES[Math.max(0, labels.indexOf(label)) % HUES.length] };
}

/** The words `start` to `end` are read together, and those from `keepStart` to `keepEnd` take their vectors from it. */
export interface Window {
  start: number;
  end: number;
  keepStart: number;
  keepEnd: number;
}

/**
 * Covers a text with windows of at most `capacity` pieces, where `sizes` counts each word's pieces.
 * Every word is kept exactly once, with up to an eighth of a window as context on either side.
 */
export function windowsOf(sizes: readonly number[], capacity: number): Window[] {
  /** How many words from `from`, going by `step`, fit in `room` pieces. */
  const fitting = (from: number, step: 1 | -1, room: number): number => {
    let count = 0;
    for (let used = sizes[from]; used <= room; used += sizes[from + step * count]) count++;
    return count;
  };
  const windows: Window[] = [];
  for (let keepStart = 0; keepStart < sizes.length; ) {
    const start = keepStart - fitting(keepStart - 1, -1, capacity / 8);
    const end = Math.max(start + fitting(start, 1, capacity), keepStart + 1);
    const keepEnd = end === sizes.length ? end : Math.max(end - fitting(end - 1, -1, capacity / 8), keepStart + 1);
    windows.push({ start, end, keepStart, keepEnd });
    keepStart = keepEnd;
  }
  return windows;
}

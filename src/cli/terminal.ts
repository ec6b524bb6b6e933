import type { Control, Progress } from "../core/options.ts";

function duration(seconds: number): string {
  return seconds < 90 ? `${Math.ceil(seconds)} s` : `${Math.round(seconds / 60)} min`;
}

const CLEAR_LINE = "\r\u001b[K";

/** A line for the user, on standard error. */
export function say(message: string): void {
  process.stderr.write(`${process.stderr.isTTY ? CLEAR_LINE : ""}${message}\n`);
}

/** One rewritten line in a terminal; a line every few seconds in a log. */
export function progressPrinter(): (progress: Progress) => void {
  const interval = process.stderr.isTTY ? 100 : 5000;
  let printed = Date.now();
  let first = { task: "", done: 0, time: 0 };
  let latest = 0;
  return ({ task, done, total, detail }) => {
    const time = Date.now();
    if (task !== first.task || done < latest) first = { task, done, time };
    latest = done;
    if (time - printed < interval) return;
    printed = time;
    const secondsEach = (time - first.time) / 1000 / (done - first.done);
    const estimate = total && done > first.done ? `about ${duration(secondsEach * (total - done))} left` : "";
    const line = [`${task} ${done}${total ? `/${total}` : ""}`, detail, estimate].filter(Boolean).join(", ");
    if (process.stderr.isTTY)
      process.stderr.write(`${CLEAR_LINE}${line.slice(0, (process.stderr.columns || 80) - 1)}\r`);
    else say(line);
  };
}

/** Prints a long job's progress and warnings, and cancels it on the first Ctrl-C. */
export function terminalControl(): Required<Control> {
  const controller = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => controller.abort());
  return {
    signal: controller.signal,
    onProgress: progressPrinter(),
    onWarning: (message) => say(`warning: ${message}`),
  };
}

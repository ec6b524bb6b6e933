import { createContext } from "preact";
import { useContext, useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Status } from "../../src/server/studio/protocol.ts";
import type { Drafts } from "./drafts.ts";
import type { Outbox } from "./outbox.ts";
import type { Session } from "./session.ts";
import type { Job } from "./sheet.ts";

export interface Studio {
  status: Status;
  refresh(): Promise<void>;
  /** How often the server has come back after failing to answer. */
  recoveries: number;
  outbox: Outbox;
  drafts: Drafts;
  sessions: Record<Job, Session>;
  /** Empty until the person has given a name. */
  person: string;
  setPerson(name: string): void;
}

export const StudioContext = createContext<Studio>(undefined as never);
export const useStudio = (): Studio => useContext(StudioContext);

/** A model's types after the project's, so that a type has one colour in every view. */
export function useColourOrder(labels: readonly string[] = []): string[] {
  return [...new Set([...useStudio().status.types.map(({ name }) => name), ...labels])];
}

/** A choice that this browser remembers. */
export function usePreference<Value extends string>(name: string, initial: Value): [Value, (value: Value) => void] {
  const [value, setValue] = useState(() => (localStorage.getItem(`mixtag.${name}`) as Value | null) ?? initial);
  const remember = (next: Value): void => {
    localStorage.setItem(`mixtag.${name}`, next);
    setValue(next);
  };
  return [value, remember];
}

const kept = new Map<string, unknown>();

/** State that outlasts its view, until the page is closed. */
export function useKept<Value>(name: string, initial: Value): [Value, (value: Value) => void] {
  const [value, setValue] = useState(kept.has(name) ? (kept.get(name) as Value) : initial);
  const keep = (next: Value): void => {
    kept.set(name, next);
    setValue(next);
  };
  return [value, keep];
}

export interface Task<Result> {
  result?: Result;
  error?: string;
  busy: boolean;
}

type Work<Result> = (signal: AbortSignal) => Promise<Result>;

/**
 * The state of the latest piece of work that was started. The last result stays while the next is awaited. An error
 * goes when any of `causes` changes, or the server comes back.
 */
export function useTask<Result>(causes: unknown[] = []): [Task<Result>, (work: Work<Result>) => void] {
  const [task, setTask] = useState<Task<Result>>({ busy: false });
  const latest = useRef<AbortController>(undefined);
  useLayoutEffect(() => setTask(({ result, busy }) => ({ result, busy })), [useStudio().recoveries, ...causes]);
  const start = async (work: Work<Result>): Promise<void> => {
    latest.current?.abort();
    latest.current = new AbortController();
    const { signal } = latest.current;
    setTask(({ result }) => ({ result, busy: true }));
    const outcome = await work(signal).then(
      (result) => ({ result }),
      (error: Error) => ({ error: error.message }),
    );
    if (!signal.aborted) setTask({ ...outcome, busy: false });
  };
  return [task, start];
}

/** Fetches whenever `inputs` change, once they have been still for `delay` milliseconds. It is busy from the change. */
export function useFetched<Result>(work: Work<Result>, inputs: unknown[], delay = 0): Task<Result> {
  const [task, start] = useTask<Result>(inputs);
  const wanted = useMemo(() => ({ started: false }), [useStudio().recoveries, ...inputs]);
  useEffect(() => {
    const timer = setTimeout(() => {
      wanted.started = true;
      start(work);
    }, delay);
    return () => clearTimeout(timer);
  }, [wanted]);
  return { ...task, busy: task.busy || !wanted.started };
}

/** A key's name, such as `s`, `shift+arrowleft` or `ctrl+z`. On a Hindi or Arabic layout a key goes by its place. */
function nameOf({ key, code, shiftKey, ctrlKey, metaKey, altKey }: KeyboardEvent): string {
  const latin = /^[ -~]+$/.test(key) ? key : code.replace(/^(Key|Digit)/, "").replace(/^Slash$/, "/");
  const shift = shiftKey && key.length > 1;
  return `${ctrlKey || metaKey ? "ctrl+" : ""}${altKey ? "alt+" : ""}${shift ? "shift+" : ""}${latin.toLowerCase()}`;
}

/** The controls that need a key for themselves. */
function ownersOf(key: string): string {
  if (key === "enter") return "input, textarea, button, a, summary";
  return key === "arrowup" || key === "arrowdown" ? "input, textarea, select" : "input, textarea";
}

/** Shortcuts for the page, or for the elements that match `within`. None works while a dialog is open. */
export function useKeys(actions: Record<string, (() => void) | undefined>, within = "html"): void {
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent): void => {
      const name = nameOf(event);
      const target = event.target as Element;
      if (document.querySelector("dialog[open]") || target.closest(ownersOf(name)) || !target.closest(within)) return;
      // A letter typed at a closed menu would choose from it.
      if (actions[name] || (name.length === 1 && name in actions)) event.preventDefault();
      // A held key may walk through a post, but never accepts the posts after it unseen.
      if (!event.repeat || name.includes("arrow")) actions[name]?.();
    };
    document.addEventListener("keydown", listener);
    return () => document.removeEventListener("keydown", listener);
  });
}

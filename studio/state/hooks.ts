import { createContext } from "preact";
import { useContext, useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Status } from "../../src/server/studio/protocol.ts";
import type { Outbox } from "./outbox.ts";

export interface Studio {
  status: Status;
  refresh(): Promise<void>;
  outbox: Outbox;
  /** Empty until the person has given a name. */
  person: string;
  setPerson(name: string): void;
}

export const StudioContext = createContext<Studio>(undefined as never);
export const useStudio = (): Studio => useContext(StudioContext);

/** A choice that this browser remembers. */
export function usePreference<Value extends string>(name: string, initial: Value): [Value, (value: Value) => void] {
  const [value, setValue] = useState(() => (localStorage.getItem(`mixtag.${name}`) as Value | null) ?? initial);
  const remember = (next: Value): void => {
    localStorage.setItem(`mixtag.${name}`, next);
    setValue(next);
  };
  return [value, remember];
}

export interface Task<Result> {
  result?: Result;
  error?: string;
  busy: boolean;
}

/** The state of the latest piece of work that was started. The last result stays while the next is awaited. */
export function useTask<Result>(): [Task<Result>, (work: () => Promise<Result>) => void] {
  const [task, setTask] = useState<Task<Result>>({ busy: false });
  const latest = useRef(0);
  const start = async (work: () => Promise<Result>): Promise<void> => {
    const mine = ++latest.current;
    setTask(({ result }) => ({ result, busy: true }));
    const outcome = await work().then(
      (result) => ({ result }),
      (error: Error) => ({ error: error.message }),
    );
    if (mine === latest.current) setTask({ ...outcome, busy: false });
  };
  return [task, start];
}

/** Fetches whenever `inputs` change, once they have been still for `delay` milliseconds. */
export function useFetched<Result>(work: () => Promise<Result>, inputs: unknown[], delay = 0): Task<Result> {
  const [task, start] = useTask<Result>();
  useEffect(() => {
    const timer = setTimeout(() => start(work), delay);
    return () => clearTimeout(timer);
  }, inputs);
  return task;
}

/** A key's name, such as `s`, `shift+arrowleft` or `ctrl+z`. On a Hindi or Arabic layout a letter goes by its place. */
function nameOf({ key, code, shiftKey, ctrlKey, metaKey, altKey }: KeyboardEvent): string {
  const latin = /^[ -~]+$/.test(key) ? key : code.replace(/^(Key|Digit)/, "");
  const shift = shiftKey && key.length > 1;
  return `${ctrlKey || metaKey ? "ctrl+" : ""}${altKey ? "alt+" : ""}${shift ? "shift+" : ""}${latin.toLowerCase()}`;
}

/** Shortcuts for the page, or for the elements that match `within`. Fields, dialogs and a button's Enter are left alone. */
export function useKeys(actions: Record<string, (() => void) | undefined>, within = "body"): void {
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent): void => {
      const name = nameOf(event);
      const target = event.target as Element;
      if (target.closest("input, textarea, select, dialog") || !target.closest(within) || !actions[name]) return;
      if (name === "enter" && target.closest("button, a, summary")) return;
      event.preventDefault();
      // A held key may walk through a post, but never accepts the posts after it unseen.
      if (!event.repeat || name.includes("arrow")) actions[name]();
    };
    document.addEventListener("keydown", listener);
    return () => document.removeEventListener("keydown", listener);
  });
}

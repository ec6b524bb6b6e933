import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useStudio } from "../state/hooks.ts";

/** Asks for the person's name. Unless it is `quiet`, it takes the focus. */
export function NameForm({ quiet, onDone }: { quiet?: boolean; onDone?(): void }): JSX.Element {
  const { person, setPerson } = useStudio();
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => void (quiet || input.current?.focus()), []);
  const submit = (event: Event): void => {
    event.preventDefault();
    setPerson(input.current?.value.replace(/\s+/g, " ").trim() ?? "");
    onDone?.();
  };
  return (
    <form class="stack" onSubmit={submit}>
      <p class="hint">Labels carry your name, so that two people's work can be compared.</p>
      <div class="row">
        <label class="field">
          <span>Your name</span>
          <input ref={input} defaultValue={person} required pattern=".*\S.*" maxLength={80} list="people" />
        </label>
        <button type="submit" class="primary">
          Continue
        </button>
      </div>
    </form>
  );
}

import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

interface Parent {
  children?: ComponentChildren;
}

export function Problem({ message }: { message?: string }): JSX.Element | null {
  return message ? (
    <p class="notice bad" role="alert">
      {message}
    </p>
  ) : null;
}

export function Card({ title, hint, children }: Parent & { title: string; hint?: string }): JSX.Element {
  return (
    <section class="card" aria-label={title}>
      <h2>{title}</h2>
      {hint && <p class="hint">{hint}</p>}
      {children}
    </section>
  );
}

export function Empty({ title, children }: Parent & { title: string }): JSX.Element {
  return (
    <section class="card empty">
      <h2>{title}</h2>
      {children}
    </section>
  );
}

export function Figure({ value, children }: Parent & { value: string }): JSX.Element {
  return (
    <p class="card figure">
      <strong>{value}</strong>
      {children}
    </p>
  );
}

interface ChoiceProps<Value> {
  label: string;
  /** The label is for screen readers only. */
  bare?: boolean;
  value: Value;
  /** Each value with its caption. As a list, values that are numbers keep their order. */
  options: Record<string, string> | [value: string, caption: string][];
  onChange(value: Value): void;
}

export function Choice<Value extends string>(props: ChoiceProps<Value>): JSX.Element {
  const { label, bare, value, options, onChange } = props;
  return (
    <label class="field">
      {!bare && <span>{label}</span>}
      <select aria-label={label} value={value} onChange={(event) => onChange(event.currentTarget.value as Value)}>
        {(Array.isArray(options) ? options : Object.entries(options)).map(([option, caption]) => (
          <option key={option} value={option}>
            {caption}
          </option>
        ))}
      </select>
    </label>
  );
}

interface ActionProps extends Parent {
  onClick?(): void;
  /** The key that does the same. */
  shortcut?: string;
  primary?: boolean;
  /** It looks like a link. */
  link?: boolean;
  /** Every click counts, however soon it follows the last. */
  repeats?: boolean;
}

/**
 * A button that is disabled when it has nothing to do. A click leaves the focus, and so the shortcuts, where they were.
 * The second click of a double click is ignored, since it would act on whatever the first had brought up.
 */
export function Action({ onClick, shortcut, primary, link, repeats, children }: ActionProps): JSX.Element {
  return (
    <button
      type="button"
      class={primary ? "primary" : link ? "link" : ""}
      disabled={!onClick}
      aria-keyshortcuts={shortcut}
      onMouseDown={(event) => event.preventDefault()}
      onClick={({ detail }) => (repeats || detail < 2) && onClick?.()}
    >
      {children}
      {shortcut && <kbd>{shortcut}</kbd>}
    </button>
  );
}

export function Dialog({ title, onClose, children }: Parent & { title: string; onClose(): void }): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    // Closing gives the focus back to where it was.
    return () => element?.close();
  }, []);
  // `cancel` comes with the Escape key itself. `close` comes a frame later, and would shut a dialog opened in between.
  return (
    <dialog ref={dialog} aria-label={title} onCancel={onClose}>
      <header class="row spread">
        <h2>{title}</h2>
        <Action onClick={onClose} shortcut="Esc">
          Close
        </Action>
      </header>
      {children}
    </dialog>
  );
}

export function DropZone({ onFile, children }: Parent & { onFile(file: File): void }): JSX.Element {
  const [over, setOver] = useState(false);
  // The file input covers the whole zone, and takes clicks, keys and drops itself.
  return (
    <label class={`drop ${over ? "over" : ""}`}>
      <input
        type="file"
        onDragEnter={() => setOver(true)}
        onDragLeave={() => setOver(false)}
        onDrop={() => setOver(false)}
        onChange={({ currentTarget: input }) => {
          if (input.files?.[0]) onFile(input.files[0]);
          input.value = "";
        }}
      />
      {children}
    </label>
  );
}

import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Span } from "../../src/core/document.ts";
import { splitTokens } from "../../src/core/text/align.ts";
import type { ScoredSpan } from "../../src/server/studio/protocol.ts";
import { Action } from "../components/controls.tsx";
import { Marked } from "../components/marked.tsx";
import { tint } from "../format.ts";
import { useKeys, useStudio } from "../state/hooks.ts";
import { draggedRange, extended, overlaps, type Selection, snapped, stepped, unitsOf } from "./selection.ts";

interface Props {
  text: string;
  initial: ScoredSpan[];
  acceptCaption: string;
  onAccept(entities: ScoredSpan[]): void;
  onChange?(entities: ScoredSpan[]): void;
  /** What Undo does when there is no edit left to undo. */
  onUndoEarlier?(): void;
  /** Whether to take the focus when shown, and the whole page's keys. Otherwise it hears keys only while it has the focus. */
  focused?: boolean;
  /** Further buttons. */
  children?: ComponentChildren;
}

/** Marks the entities of one post, by keyboard or mouse. Give it a new `key` for each post. */
export function Editor({ text, initial, acceptCaption, focused, children, ...events }: Props): JSX.Element {
  const { types } = useStudio().status;
  const labels = types.map(({ name }) => name);
  const units = useMemo(() => unitsOf(text), [text]);
  const [history, setHistory] = useState([initial]);
  const [selection, setSelection] = useState<Selection>();
  const [byLetter, setByLetter] = useState(false);
  const surface = useRef<HTMLDivElement>(null);
  const entities = history[history.length - 1];
  const steps = byLetter ? units.letters : units.words;
  const others = entities.filter((entity) => !selection || !overlaps(entity, selection));

  function select(next: Selection | undefined): void {
    setSelection(next && { start: next.start, end: next.end });
    setByLetter(false);
  }
  function rewrite(next: ScoredSpan[][]): void {
    setHistory(next);
    setByLetter(false);
    events.onChange?.(next[next.length - 1]);
  }
  function marker(label: string): (() => void) | undefined {
    if (!selection) return undefined;
    const marked = [...others, { start: selection.start, end: selection.end, label }];
    return () => rewrite([...history, marked.sort((a, b) => a.start - b.start)]);
  }
  function arrow(move: typeof extended, rightwards: boolean): () => void {
    return () => setSelection(move(steps, selection, rightwards !== !!surface.current?.querySelector("p:dir(rtl)")));
  }
  function zoom(letters: boolean): void {
    const smaller = letters ? units.letters : units.words;
    setSelection(smaller.find((unit) => !selection || overlaps(unit, selection)));
    setByLetter(letters);
  }
  const remove = others.length < entities.length ? () => rewrite([...history, others]) : undefined;
  const undo = history.length > 1 ? () => rewrite(history.slice(0, -1)) : events.onUndoEarlier;
  const accept = (): void => events.onAccept(entities);

  useKeys(
    {
      ...Object.fromEntries(types.map(({ name, key }) => [key, marker(name)])),
      arrowright: arrow(stepped, true),
      arrowleft: arrow(stepped, false),
      "shift+arrowright": arrow(extended, true),
      "shift+arrowleft": arrow(extended, false),
      arrowdown: selection && (() => zoom(true)),
      arrowup: selection && (() => zoom(false)),
      n: () => select(entities.find(({ start }) => !selection || start > selection.start) ?? entities[0]),
      escape: () => select(undefined),
      backspace: remove,
      delete: remove,
      u: undo,
      "ctrl+z": undo,
      enter: accept,
    },
    focused ? "body" : ".editor",
  );

  useLayoutEffect(() => {
    if (focused && !document.querySelector("dialog[open]")) surface.current?.focus({ preventScroll: true });
  }, [focused]);

  /** A click takes the entity or else the word under it; with Shift, everything from the selection to there. */
  function clicked(target: HTMLElement, extend: boolean): Span | undefined {
    const start = Number((target.closest("mark")?.querySelector("span") ?? target).dataset.start);
    const holds = (span: Span): boolean => span.start <= start && start < span.end;
    const span = entities.find(holds) ?? units.words.find(holds);
    if (!extend || !selection || !span) return span;
    return { start: Math.min(selection.start, span.start), end: Math.max(selection.end, span.end) };
  }

  // On the document, because a drag that starts in the post may end outside it.
  useLayoutEffect(() => {
    const released = ({ target, altKey, shiftKey }: PointerEvent): void => {
      const element = surface.current as HTMLElement;
      const dragged = draggedRange(element);
      if (dragged && !shiftKey) select(snapped(units, dragged, altKey));
      else if (element.contains(target as Node)) select(clicked(target as HTMLElement, shiftKey));
      if (dragged) getSelection()?.removeAllRanges();
    };
    document.addEventListener("pointerup", released);
    return () => document.removeEventListener("pointerup", released);
  });

  function draw(span: Span): JSX.Element[] {
    const cuts = [...units.words.filter((word) => overlaps(word, span)), ...(selection ? [selection] : [])];
    return splitTokens([span], cuts).map((piece) => (
      <span
        key={piece.start}
        data-start={piece.start}
        class={selection && overlaps(piece, selection) ? "selected" : ""}
      >
        {text.slice(piece.start, piece.end)}
      </span>
    ));
  }

  return (
    <div class="editor">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it is worked by the keys above */}
      <div ref={surface} class="surface" role="application" aria-label="Post being labelled" tabIndex={0}>
        <Marked text={text} entities={entities} labels={labels} draw={draw} />
      </div>
      <p class="hint prompt" aria-live="polite">
        {selection ? (
          <>
            <bdi class="quoted">{text.slice(selection.start, selection.end)}</bdi>
            {byLetter ? " is selected by the letter. Shift and an arrow extend it." : " is selected. Choose its type."}
          </>
        ) : (
          "Select words with the mouse or the arrow keys, then choose a type."
        )}
      </p>
      <div class="row types">
        {types.map(({ name, key }) => (
          <span key={name} class="type" style={tint(name, labels)}>
            <Action onClick={marker(name)} shortcut={key || undefined}>
              {name}
            </Action>
          </span>
        ))}
        <Action onClick={remove} shortcut="Del">
          Remove
        </Action>
      </div>
      <div class="row actions">
        <Action onClick={undo} shortcut="U">
          Undo
        </Action>
        {children}
        <Action onClick={accept} shortcut="Enter" primary>
          {acceptCaption}
        </Action>
      </div>
    </div>
  );
}

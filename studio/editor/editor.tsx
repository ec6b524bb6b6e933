import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Span } from "../../src/core/document.ts";
import { splitTokens } from "../../src/core/text/align.ts";
import type { ScoredSpan } from "../../src/server/studio/protocol.ts";
import { Action } from "../components/controls.tsx";
import { Marked } from "../components/marked.tsx";
import { tint } from "../format.ts";
import { useKeys, useStudio } from "../state/hooks.ts";
import { type Gesture, usePointer } from "./pointer.ts";
import { extended, overlaps, type Selection, snapped, stepped, unitsOf } from "./selection.ts";

interface Props {
  text: string;
  entities: ScoredSpan[];
  onEdit(entities: ScoredSpan[]): void;
  acceptCaption: string;
  onAccept(): void;
  /** Whether to take the focus when shown, and the whole page's keys. Otherwise it hears keys only while it has the focus. */
  focused?: boolean;
  /** What to say beside the buttons, where it is always in view. */
  notes?: ComponentChildren;
  /** Further buttons. */
  children?: ComponentChildren;
}

/** Marks the entities of one post, by keyboard, mouse or touch. Give it a new `key` for each post. */
export function Editor(props: Props): JSX.Element {
  const { text, entities, onEdit, acceptCaption, onAccept, focused, notes, children } = props;
  const { types } = useStudio().status;
  const labels = types.map(({ name }) => name);
  const units = useMemo(() => unitsOf(text), [text]);
  const [selection, setSelection] = useState<Selection>();
  const [byLetter, setByLetter] = useState(false);
  const surface = useRef<HTMLDivElement>(null);
  const steps = byLetter ? units.letters : units.words;
  const others = entities.filter((entity) => !selection || !overlaps(entity, selection));

  function select(next: Selection | undefined): void {
    setSelection(next && { start: next.start, end: next.end });
    setByLetter(false);
  }
  function edit(next: ScoredSpan[]): void {
    setByLetter(false);
    onEdit(next);
  }
  function marker(label: string): (() => void) | undefined {
    if (!selection) return undefined;
    const marked = [...others, { start: selection.start, end: selection.end, label }];
    return () => edit(marked.sort((a, b) => a.start - b.start));
  }
  function arrow(move: typeof extended, rightwards: boolean): () => void {
    return () => setSelection(move(steps, selection, rightwards !== !!surface.current?.querySelector("p:dir(rtl)")));
  }
  function zoom(letters: boolean): void {
    const smaller = letters ? units.letters : units.words;
    setSelection(smaller.find((unit) => !selection || overlaps(unit, selection)));
    setByLetter(letters);
  }
  const remove = others.length < entities.length ? () => edit(others) : undefined;
  const selected = selection && text.slice(selection.start, selection.end);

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
      "ctrl+c": selected && getSelection()?.isCollapsed ? () => navigator.clipboard?.writeText(selected) : undefined,
      enter: onAccept,
    },
    focused ? "html" : ".editor",
  );

  useLayoutEffect(() => {
    if (focused && !document.querySelector("dialog[open]")) surface.current?.focus({ preventScroll: true });
  }, [focused]);
  useLayoutEffect(() => {
    const pieces = [...(surface.current?.querySelectorAll(".selected") ?? [])];
    pieces.at(selection?.backwards ? 0 : -1)?.scrollIntoView({ block: "nearest" });
  }, [selection]);

  /**
   * A click takes the entity or else the word under it; with Shift, everything from the selection to there. A finger
   * has no Shift, so its next tap extends words that are not yet marked, or lets go of them.
   */
  function clicked({ range, shift, touch }: Gesture): Span | undefined {
    const holds = (span: Span): boolean => !!range && overlaps(span, range);
    const span = entities.find(holds) ?? units.words.find(holds);
    if (!selection || !span || !(shift || (touch && !remove))) return span;
    if (touch && overlaps(span, selection)) return undefined;
    return { start: Math.min(selection.start, span.start), end: Math.max(selection.end, span.end) };
  }
  const pointer = usePointer(units.letters, (gesture) => {
    const span = gesture.dragged && gesture.range ? snapped(units, gesture.range, gesture.alt) : clicked(gesture);
    setSelection(span && { start: span.start, end: span.end, backwards: gesture.backwards });
    setByLetter(false);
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
      <div ref={surface} class="surface" role="application" aria-label="Post being labelled" tabIndex={0} {...pointer}>
        <Marked text={text} entities={entities} labels={labels} draw={draw} />
      </div>
      <p class="hint prompt" aria-live="polite">
        {selected ? (
          <>
            <bdi class="quoted">{selected}</bdi>
            {byLetter ? " is selected by the letter. Shift and an arrow extend it." : " is selected. Choose its type."}
          </>
        ) : (
          "Select words by clicking, dragging or the arrow keys, then choose a type."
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
        {children}
        <p class="hint notes">{notes}</p>
        <Action onClick={onAccept} shortcut="Enter" primary>
          {acceptCaption}
        </Action>
      </div>
    </div>
  );
}

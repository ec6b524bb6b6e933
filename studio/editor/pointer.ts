// Clicks and drags, read from where letters are on the screen. The browser's own selection goes by carets, and where
// scripts of two directions meet, one place on the screen is two places in the text.
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import type { Span } from "../../src/core/document.ts";

/** Pixels that a pointer may wander in a click. */
const SLACK = 5;

export interface Gesture {
  /** The letters that were clicked or dragged over. */
  range?: Span;
  dragged: boolean;
  /** The drag ran towards the start of the text. */
  backwards?: boolean;
  shift: boolean;
  alt: boolean;
  touch: boolean;
}

/** In pixels from the surface's corner, so that scrolling moves nothing. */
interface Point {
  x: number;
  y: number;
}

/** A letter with its centre, and half of its width and height. */
type Box = Span & Point & { across: number; down: number };

function pointOf({ clientX, clientY }: { clientX: number; clientY: number }, surface: Element): Point {
  const { left, top } = surface.getBoundingClientRect();
  return { x: clientX - left, y: clientY - top };
}

/** The surface's pieces of text carry their offsets in `data-start`. */
function boxesOf(surface: Element, letters: readonly Span[]): Box[] {
  const pieces = [...surface.querySelectorAll<HTMLElement>("[data-start]")];
  const range = new Range();
  let at = 0;
  return letters.map(({ start, end }) => {
    while (Number(pieces[at + 1]?.dataset.start) <= start) at++;
    const [node, offset] = [pieces[at].firstChild as Text, Number(pieces[at].dataset.start)];
    range.setStart(node, start - offset);
    range.setEnd(node, Math.min(end - offset, node.length));
    const { x, y, width, height } = [...range.getClientRects()].at(-1) ?? range.getBoundingClientRect();
    const centre = pointOf({ clientX: x + width / 2, clientY: y + height / 2 }, surface);
    return { start, end, ...centre, across: width / 2, down: height / 2 };
  });
}

/** The nearest letter on the nearest line. */
function nearest(boxes: readonly Box[], { x, y }: Point): Box {
  const distance = (box: Box): number =>
    1000 * Math.max(0, Math.abs(y - box.y) - box.down) + Math.max(0, Math.abs(x - box.x) - box.across);
  return boxes.reduce((best, box) => (distance(box) < distance(best) ? box : best));
}

/** Along one line, the letters whose centres were passed; over several, all from the first letter to the last. */
function sweep(boxes: readonly Box[], from: Point, to: Point): Pick<Gesture, "range" | "backwards"> {
  const [first, last] = [nearest(boxes, from), nearest(boxes, to)];
  const isLevel = ({ y }: Box): boolean => Math.abs(y - first.y) < first.down;
  const passed = isLevel(last) ? boxes.filter((box) => isLevel(box) && (box.x - from.x) * (box.x - to.x) <= 0) : [];
  const ends = passed.length > 0 ? passed : [first, last].sort((a, b) => a.start - b.start);
  return { range: { start: ends[0].start, end: ends[ends.length - 1].end }, backwards: last.start < first.start };
}

/** The letter under a click, which on a mark's caption is the mark's first. */
function hit(target: Element): Span | undefined {
  const start = (target.closest<HTMLElement>("[data-start]") ?? target.closest("mark")?.querySelector("span"))?.dataset
    .start;
  return start === undefined ? undefined : { start: Number(start), end: Number(start) + 1 };
}

/** The handlers for a surface. `onGesture` hears a click when it ends, and a drag as it goes. */
export function usePointer(
  letters: readonly Span[],
  onGesture: (gesture: Gesture) => void,
): Pick<JSX.IntrinsicElements["div"], "onPointerDown" | "onPointerMove" | "onPointerUp" | "onPointerCancel"> {
  const press = useRef<{ from: Point; clicked?: Span; boxes?: Box[] }>(undefined);
  function follow(event: PointerEvent & { currentTarget: HTMLElement }, ended: boolean): void {
    const { current } = press;
    if (!current || letters.length === 0) return;
    const to = pointOf(event, event.currentTarget);
    const keys = { shift: event.shiftKey, alt: event.altKey, touch: event.pointerType === "touch" };
    // A finger that moves up or down is scrolling.
    const moved = Math.hypot(to.x - current.from.x, keys.touch ? 0 : to.y - current.from.y);
    if (moved > SLACK * (keys.touch ? 3 : 1)) current.boxes ??= boxesOf(event.currentTarget, letters);
    if (current.boxes) onGesture({ ...keys, ...sweep(current.boxes, current.from, to), dragged: true });
    else if (ended) onGesture({ ...keys, range: current.clicked, dragged: false });
    if (ended) press.current = undefined;
  }
  return {
    onPointerDown(event) {
      if (event.button !== 0) return;
      press.current = { from: pointOf(event, event.currentTarget), clicked: hit(event.target as Element) };
      event.currentTarget.setPointerCapture(event.pointerId);
    },
    onPointerMove: (event) => follow(event, false),
    onPointerUp: (event) => follow(event, true),
    onPointerCancel() {
      press.current = undefined;
    },
  };
}

import type { ComponentChildren, JSX } from "preact";
import type { Span } from "../../src/core/document.ts";
import type { ScoredSpan } from "../../src/server/studio/protocol.ts";
import { directionOf, tint } from "../format.ts";

interface Props {
  text: string;
  entities: readonly ScoredSpan[];
  /** All the types, whose order decides their colours. */
  labels: readonly string[];
  /** Draws a stretch of the text. */
  draw?: (span: Span) => ComponentChildren;
}

/** A post with its entities marked. Type names are drawn by CSS, so the element's text is exactly the post's. */
export function Marked({
  text,
  entities,
  labels,
  draw = ({ start, end }) => text.slice(start, end),
}: Props): JSX.Element {
  const children: ComponentChildren[] = [];
  let reached = 0;
  for (const { start, end, label, score } of entities) {
    const caption = score === undefined ? label : `${label} ${Math.round(100 * score)}%`;
    children.push(
      draw({ start: reached, end: start }),
      <mark class={score === undefined ? "" : "suggested"} style={tint(label, labels)} data-caption={caption}>
        {draw({ start, end })}
      </mark>,
    );
    reached = end;
  }
  return (
    <p class="post" dir={directionOf(text)}>
      {children}
      {draw({ start: reached, end: text.length })}
    </p>
  );
}

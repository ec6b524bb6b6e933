import type { ComponentChildren, JSX } from "preact";
import type { ScoredSpan } from "../../src/server/studio/protocol.ts";
import { useStudio } from "../state/hooks.ts";
import { Marked } from "./marked.tsx";

interface Props {
  title: string;
  text: string;
  entities: readonly ScoredSpan[];
  children?: ComponentChildren;
}

/** One reading of a post in the project's types, with whose it is and what can be done with it. */
export function Reading({ title, text, entities, children }: Props): JSX.Element {
  const labels = useStudio().status.types.map(({ name }) => name);
  return (
    <div class="reading">
      <span class="hint">{title}</span>
      <Marked text={text} entities={entities} labels={labels} />
      {children}
    </div>
  );
}

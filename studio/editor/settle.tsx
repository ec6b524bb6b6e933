import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { spansKey } from "../../src/server/studio/annotations.ts";
import type { PostView, ScoredSpan } from "../../src/server/studio/protocol.ts";
import { Action } from "../components/controls.tsx";
import { NameForm } from "../components/person.tsx";
import { Reading } from "../components/reading.tsx";
import { useKeys, useStudio } from "../state/hooks.ts";
import { Editor } from "./editor.tsx";

export interface Case {
  post: PostView;
  readings: { title: string; entities: ScoredSpan[] }[];
}

/** The entities that every reading has. */
function commonTo([first, ...rest]: Case["readings"]): ScoredSpan[] {
  return first.entities.filter((entity) =>
    rest.every(({ entities }) => entities.some((other) => spansKey([other]) === spansKey([entity]))),
  );
}

/** Goes through posts that have rival readings, and saves a ruling on each. */
export function Settle({ cases, none, focused }: { cases: Case[]; none: string; focused?: boolean }): JSX.Element {
  const { outbox, person } = useStudio();
  // A case is known by its last save, so a post that was ruled on comes back if it is disputed again.
  const keyOf = ({ post }: Case): string => `${post.annotations.at(-1)?.id} ${outbox.resolved}`;
  const [ruled, setRuled] = useState<string[]>([]);
  const [passed, setPassed] = useState(0);
  const open = cases.filter((other) => !ruled.includes(keyOf(other)));
  const current = open[passed % open.length];
  const later = open.length > 1 ? () => setPassed(passed + 1) : undefined;
  const inHand = focused || ruled.length + passed > 0;
  useKeys({ s: later }, inHand ? "body" : ".editor");
  if (!current) return <p class="hint">{none}</p>;
  if (!person) return <NameForm />;

  const { post, readings } = current;
  function rule(entities: ScoredSpan[]): void {
    outbox.add(post, person, "ruling", entities);
    setRuled([...ruled, keyOf(current)]);
  }
  return (
    <>
      {readings.map(({ title, entities }) => (
        <Reading key={title} title={title} text={post.text} entities={entities}>
          <Action onClick={() => rule(entities)}>Use this</Action>
        </Reading>
      ))}
      <h3>Or mark it yourself, starting from what they share</h3>
      <Editor
        key={keyOf(current)}
        text={post.text}
        initial={commonTo(readings)}
        acceptCaption="Settle"
        onAccept={rule}
        focused={inHand}
      >
        <Action onClick={later} shortcut="S">
          Later
        </Action>
      </Editor>
    </>
  );
}

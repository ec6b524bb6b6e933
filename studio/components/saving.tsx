import type { JSX } from "preact";
import { standingOf } from "../../src/server/studio/annotations.ts";
import type { PostView } from "../../src/server/studio/protocol.ts";
import { plural } from "../format.ts";
import { get } from "../state/api.ts";
import { useFetched, useStudio, useTask } from "../state/hooks.ts";
import type { Letter } from "../state/outbox.ts";
import { Action, Problem } from "./controls.tsx";
import { Reading } from "./reading.tsx";

export function SaveState(): JSX.Element {
  const { letters, failure } = useStudio().outbox;
  const stuck = failure || letters.some(({ refusal }) => refusal);
  return (
    <span class={`save-state ${stuck ? "bad" : ""}`} role="status">
      {stuck ? `${letters.length} not saved` : letters.length > 0 ? "Saving…" : "All saved"}
    </span>
  );
}

function Refused({ letter }: { letter: Letter }): JSX.Element {
  const { outbox } = useStudio();
  const { result: newer } = useFetched(() => get<PostView>(`posts/${letter.save.post}`), [letter]);
  const [insisting, start] = useTask<void>();
  return (
    <section class="notice bad stack" role="alert">
      <p>
        <strong>Your change was not saved.</strong> {letter.refusal}
      </p>
      {standingOf(newer?.annotations ?? []).map(({ id, person, entities }) => (
        <Reading key={id} title={`Saved by ${person}`} text={letter.text} entities={entities} />
      ))}
      <Reading title="Yours, not saved" text={letter.text} entities={letter.save.entities} />
      <div class="row">
        <Action onClick={() => outbox.discard(letter)}>Discard mine</Action>
        <Action onClick={() => start(() => outbox.insist(letter))}>Save mine instead</Action>
      </div>
      <Problem message={insisting.error} />
    </section>
  );
}

/** Whatever keeps work from being saved. */
export function SaveProblems({ unreachable }: { unreachable?: string }): JSX.Element {
  const { letters, failure } = useStudio().outbox;
  const refused = letters.find(({ refusal }) => refusal);
  const waiting = `${plural(letters.length, "change")} not saved yet, kept in this browser and being retried.`;
  return (
    <>
      <Problem message={failure ? `${waiting} ${failure}` : unreachable} />
      {refused && <Refused key={refused.save.id} letter={refused} />}
    </>
  );
}

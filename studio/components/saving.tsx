import type { JSX } from "preact";
import { overrides, samePerson, standingOf } from "../../src/server/studio/annotations.ts";
import type { PostView } from "../../src/server/studio/protocol.ts";
import { number, plural } from "../format.ts";
import { post } from "../state/api.ts";
import { useFetched, useStudio } from "../state/hooks.ts";
import type { Letter } from "../state/outbox.ts";
import { Action, Problem } from "./controls.tsx";
import { Reading } from "./reading.tsx";

/** Says "All saved" only when nothing is on its way and nothing is half done. */
export function SaveState(): JSX.Element {
  const { outbox, drafts, sessions } = useStudio();
  const { letters, failure } = outbox;
  const stuck = letters.length > 0 && (failure || letters.some(({ refusal }) => refusal));
  if (stuck || (drafts.sheets.length === 0 && !drafts.types)) {
    return (
      <span class={`save-state ${stuck ? "bad" : ""}`} role="status">
        {stuck ? `${letters.length} not saved` : letters.length > 0 ? "Saving…" : "All saved"}
      </span>
    );
  }
  const [sheet] = drafts.sheets;
  function show(): void {
    if (sheet) sessions[sheet.job].reopen(sheet);
    location.hash = sheet?.job ?? "data";
  }
  return (
    <button type="button" class="save-state" title="Show what is not saved" onClick={show}>
      {sheet ? `${plural(drafts.sheets.length, "post")} unsaved` : "Types unsaved"}
    </button>
  );
}

const MINE = { skip: "You skipped it", delete: "You deleted it" };

/** A refused save beside the work that it would replace. That work is fetched once, so it cannot change unnoticed. */
function Refused({ letter }: { letter: Letter }): JSX.Element {
  const { outbox, sessions } = useStudio();
  const { result: [newer] = [] } = useFetched(() => post<PostView[]>("views", { ids: [letter.save.post] }), [letter]);
  const mine = outbox.intentOf(letter)?.save;
  const { annotations = [] } = newer ?? {};
  const isHidden = mine?.kind === "label" && sessions.label.order === "second";
  const shown = annotations.filter(
    (save) =>
      overrides(save) ||
      (standingOf(annotations).includes(save) && !isHidden) ||
      (save.kind === "label" && samePerson(save.person, letter.save.person)),
  );
  return (
    <section class="notice bad stack" role="alert">
      <p>
        <strong>Your change to post {number(letter.save.post)} was not saved.</strong> {letter.refusal}
      </p>
      {shown.map(({ id, person, kind, entities }) => (
        <Reading
          key={id}
          title={`${kind === "delete" ? "Deleted" : "Saved"} by ${person}`}
          text={letter.text}
          entities={entities}
        />
      ))}
      {mine && (
        <Reading
          title={MINE[mine.kind as keyof typeof MINE] ?? "Yours, not saved"}
          text={letter.text}
          entities={mine.entities}
        />
      )}
      <div class="row choices">
        <Action onClick={() => outbox.discard(letter)}>{mine ? "Discard mine" : "Dismiss"}</Action>
        {mine && <Action onClick={newer && (() => outbox.insist(letter, newer))}>Save mine instead</Action>}
      </div>
    </section>
  );
}

/** Whatever keeps work from being saved. */
export function SaveProblems({ unreachable }: { unreachable?: string }): JSX.Element | null {
  const { letters, failure } = useStudio().outbox;
  const refused = letters.find(({ refusal }) => refusal);
  const waiting = `${plural(letters.length, "change")} not saved yet, kept in this browser and being retried.`;
  const message = failure && letters.length > 0 ? `${waiting} ${failure}` : unreachable;
  if (!message && !refused) return null;
  return (
    <div class="problems stack">
      <Problem message={message} />
      {refused && <Refused key={refused.time} letter={refused} />}
    </div>
  );
}

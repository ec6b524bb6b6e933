import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { ownAnnotation, standingOf } from "../../src/server/studio/annotations.ts";
import type { TypeSource } from "../../src/server/studio/protocol.ts";
import { Action, Problem } from "../components/controls.tsx";
import { NameForm } from "../components/person.tsx";
import { Reading } from "../components/reading.tsx";
import { number } from "../format.ts";
import { useKeys, useStudio } from "../state/hooks.ts";
import { useObserved } from "../state/observable.ts";
import type { Session } from "../state/session.ts";
import { kindOfSave, marksOn, rivalsOn, type Sheet } from "../state/sheet.ts";
import { Editor } from "./editor.tsx";

function suggestionsCaption(sources: TypeSource[]): string {
  const [own, bundled] = (["project", "bundled"] as const).map((name) =>
    sources.filter(({ model }) => model === name).map(({ type }) => type),
  );
  if (own.length + bundled.length === 0) return "No model suggests these types yet";
  if (own.length === 0 || bundled.length === 0) {
    return `Dashed marks are suggestions from ${own.length > 0 ? "your" : "the bundled"} model`;
  }
  return own.length <= bundled.length
    ? `Your model suggests ${own.join(", ")}, and the bundled model the rest`
    : `The bundled model suggests ${bundled.join(", ")}, and your model the rest`;
}

function captionOf(sheet: Sheet, person: string, sources: TypeSource[]): string {
  const { annotations, state } = sheet.post;
  const own = ownAnnotation(annotations, person)?.kind;
  const last = standingOf(annotations).at(-1);
  if (state === "deleted") return "This post is deleted. Accepting it brings it back";
  if (state === "disputed" && !sheet.blind) return "People disagree on this post";
  if (last && kindOfSave(sheet, person) === "ruling") {
    return `${last.kind === "ruling" ? "Ruled on" : "Labelled"} by ${last.person}`;
  }
  if (own === "label") return "You have labelled this post";
  if (own === "skip") return "You skipped this post";
  return sheet.blind ? "Shown without suggestions or anyone's labels" : suggestionsCaption(sources);
}

interface Props {
  session: Session;
  /** Whether it takes the page's keys from the start, rather than once it has been used. */
  focused?: boolean;
  /** What to show when the queue is empty. */
  children: ComponentChildren;
}

function Bench({ session, focused, children }: Props): JSX.Element {
  const { status, person } = useStudio();
  const { sheet, job, visit, note, engaged } = useObserved(session);
  const top = useRef<HTMLParagraphElement>(null);
  useLayoutEffect(() => session.resume(), [session]);
  useLayoutEffect(() => session.follow(), [session, status]);
  useLayoutEffect(() => {
    if (!engaged) return;
    // As much of a new post as fits, from its heading down.
    for (const part of [document.querySelector(".surface"), top.current]) part?.scrollIntoView({ block: "nearest" });
  }, [visit]);

  const inHand = focused ?? engaged;
  const undo = (): void => session.undo();
  const back = session.canGoBack ? () => session.back() : undefined;
  const skip = sheet && (() => session.skip());
  useKeys({ u: undo, "ctrl+z": undo, b: back, s: skip }, inHand ? "html" : ".editor");
  const buttons = (
    <>
      <Action onClick={session.canUndo ? undo : undefined} shortcut="U" repeats>
        Undo
      </Action>
      <Action onClick={back} shortcut="B" repeats>
        Back
      </Action>
    </>
  );
  const said = (
    <span class="unsaved" role="status">
      {note}
    </span>
  );
  if (!sheet) {
    return (
      <>
        {session.exhausted ? children : <p class="hint">Fetching posts…</p>}
        <Problem message={session.error} />
        {(back || session.canUndo || note) && (
          <p class="row middle hint">
            {buttons}
            {said}
          </p>
        )}
      </>
    );
  }

  const { post, edits } = sheet;
  const rivals = rivalsOn(sheet);
  const revert = (): void => session.revert();
  return (
    <>
      <p class="row spread hint" ref={top}>
        <span class="row middle">
          <span>Post {number(post.id)}</span>
          {post.state !== "deleted" && (
            <Action link onClick={() => session.delete()}>
              Delete post
            </Action>
          )}
        </span>
        {edits.length > 0 ? (
          <span class="row middle">
            <span class="unsaved">Edited, not saved</span>
            <Action link onClick={revert}>
              Discard edits
            </Action>
          </span>
        ) : (
          <span>{captionOf(sheet, person, status.sources)}</span>
        )}
      </p>
      {rivals.map(({ title, entities }) => (
        <Reading key={`${visit} ${title}`} title={title} text={post.text} entities={entities}>
          <Action onClick={() => session.accept(entities)}>Use this</Action>
        </Reading>
      ))}
      {rivals.length > 0 && <h3>Or mark it yourself, starting from what they share</h3>}
      <Editor
        key={visit}
        text={post.text}
        entities={marksOn(sheet, person)}
        onEdit={(marks) => session.edit(marks)}
        acceptCaption={rivals.length > 0 ? "Settle" : "Accept"}
        onAccept={() => session.accept()}
        focused={inHand}
        notes={
          <>
            {said}
            {session.isOutdated && (
              <span class="unsaved">
                This post has been changed since it was shown.{" "}
                <Action link onClick={revert}>
                  {edits.length > 0 ? "Discard my edits and show it" : "Show it as it is now"}
                </Action>
              </span>
            )}
          </>
        }
      >
        {buttons}
        <Action onClick={skip} shortcut="S">
          {job === "label" ? "Skip" : "Later"}
        </Action>
      </Editor>
    </>
  );
}

/** A session's post with all that can be done to it: labelling, choosing between readings, moving on and undoing. */
export function Workbench(props: Props): JSX.Element {
  return useStudio().person ? <Bench {...props} /> : <NameForm quiet={!props.focused} />;
}

import { Fragment, type JSX } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { ownAnnotation } from "../../src/server/studio/annotations.ts";
import type { PostView, QueueOrder, Status } from "../../src/server/studio/protocol.ts";
import { Action, Choice, Empty, Problem } from "../components/controls.tsx";
import { NameForm } from "../components/person.tsx";
import { Editor } from "../editor/editor.tsx";
import { number, plural, points } from "../format.ts";
import { useKeys, useStudio } from "../state/hooks.ts";
import { useObserved } from "../state/observable.ts";
import type { Session } from "../state/session.ts";
import { SearchDialog } from "./search.tsx";

const ORDERS: Record<QueueOrder, string> = {
  uncertain: "Least certain first",
  random: "Random order",
  imported: "Order of import",
  second: "Second opinion",
};

const KEYS: [keys: string[], action: string][] = [
  [["←", "→"], "move by word"],
  [["Shift", "←", "→"], "select more or fewer"],
  [["↓", "↑"], "by letter, for part of a hashtag, or by word"],
  [["N"], "next entity"],
];

function captionOf({ annotations, gold, state }: PostView, { person, order }: Session, status: Status): string {
  const own = ownAnnotation(annotations, person)?.kind;
  if (own === "label") return "You have labelled this post";
  if (own === "skip") return "You skipped this post";
  if (order === "second") return "Shown without suggestions or anyone's labels";
  if (state === "disputed") return "People disagree on this post";
  if (gold) return `Labelled by ${annotations.findLast(({ kind }) => kind === "label" || kind === "ruling")?.person}`;
  return `Dashed marks are suggestions from ${status.suggestingFrom === "project" ? "your" : "the bundled"} model`;
}

function learningNote({ activity, counts, run, trainingError }: Status): string {
  if (activity === "training") return "Training…";
  if (trainingError) return "Training failed";
  if (!run) return counts.labelled < 10 ? "Training starts after about 10 posts" : "Not trained yet";
  return `Trained on ${plural(run.trainedOn, "post")}${run.scores.gold > 0 ? ` · F1 ${points(run.scores.f1)}` : ""}`;
}

function Progress({ status }: { status: Status }): JSX.Element {
  const { open, labelled, disputed, skipped } = status.counts;
  const total = open + labelled + disputed + skipped;
  return (
    <div class="progress">
      <p class="row spread">
        <span>
          <strong>{number(labelled + disputed)}</strong> of {number(total)} labelled
          {skipped > 0 && `, ${number(skipped)} skipped`}
        </span>
        <a href="#learn">{learningNote(status)}</a>
      </p>
      <progress aria-label="Posts labelled" value={labelled + disputed} max={total} />
    </div>
  );
}

function Walk({ session, onOrder }: { session: Session; onOrder(order: QueueOrder): void }): JSX.Element {
  const { status } = useStudio();
  const { current, visit, order } = useObserved(session);
  const [searching, setSearching] = useState(false);
  useLayoutEffect(() => session.resume(status.run?.revision), []);
  useEffect(() => session.follow(status.run?.revision), [session, status.run?.revision]);
  useEffect(() => void (current || session.fill()), [status]);

  const back = session.canGoBack ? () => session.back() : undefined;
  const undo = session.canUndo ? () => session.undo() : undefined;
  const skip = current && (() => session.skip());
  useKeys({ b: back, s: skip, u: current ? undefined : undo, "/": () => setSearching(true) });
  const backButton = (
    <Action onClick={back} shortcut="B">
      Back
    </Action>
  );
  return (
    <>
      <div class="row toolbar">
        <Progress status={status} />
        <Choice label="Queue" value={order} options={ORDERS} onChange={onOrder} />
        <Action onClick={() => setSearching(true)} shortcut="/">
          Search
        </Action>
      </div>
      {current ? (
        <section class="card" aria-label="Current post">
          <p class="row spread hint">
            <span>Post {number(current.id)}</span>
            <span>{captionOf(current, session, status)}</span>
          </p>
          <Editor
            key={`${current.id} ${visit} ${session.person} ${order}`}
            text={current.text}
            initial={session.startingPoint(current)}
            acceptCaption="Accept"
            onAccept={(entities) => session.accept(entities)}
            onChange={(entities) => session.drafts.set(current.id, entities)}
            onUndoEarlier={undo}
            focused={!searching}
          >
            {backButton}
            <Action onClick={skip} shortcut="S">
              Skip
            </Action>
          </Editor>
        </section>
      ) : (
        <Empty title={session.exhausted ? "Nothing is left in this queue" : "Fetching posts…"}>
          <Problem message={session.error} />
          {session.exhausted && (
            <p class="hint">
              See <a href="#learn">what the model has learnt</a>, <a href="#data">import more posts or export</a>, or
              search for those you skipped.
            </p>
          )}
          {back && backButton}
        </Empty>
      )}
      <p class="row hint keys">
        {KEYS.map(([keys, action]) => (
          <span key={action}>
            {keys.map((key) => (
              <Fragment key={key}>
                <kbd>{key}</kbd>{" "}
              </Fragment>
            ))}
            {action}
          </span>
        ))}
      </p>
      {searching && <SearchDialog onOpen={(post) => session.open(post)} onClose={() => setSearching(false)} />}
    </>
  );
}

export function LabelView(props: Parameters<typeof Walk>[0]): JSX.Element {
  const { status, person } = useStudio();
  if (!Object.values(status.counts).some(Boolean)) {
    return (
      <Empty title="There are no posts to label yet">
        <p class="hint">Bring a spreadsheet, an export, a text file or a labelled corpus.</p>
        <a class="button primary" href="#data">
          Import posts
        </a>
      </Empty>
    );
  }
  return person ? (
    <Walk {...props} />
  ) : (
    <Empty title="Who is labelling?">
      <NameForm />
    </Empty>
  );
}

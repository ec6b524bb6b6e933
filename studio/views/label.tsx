import { Fragment, type JSX } from "preact";
import { useState } from "preact/hooks";
import type { PostState, QueueOrder, Status } from "../../src/server/studio/protocol.ts";
import { Action, Choice, Empty } from "../components/controls.tsx";
import { NameForm } from "../components/person.tsx";
import { Workbench } from "../editor/workbench.tsx";
import { number, plural, points } from "../format.ts";
import { useKeys, useStudio } from "../state/hooks.ts";
import { SearchDialog } from "./search.tsx";

const ORDERS: Record<Exclude<QueueOrder, "disputed">, string> = {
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

function learningNote({ activity, counts, run, manual, needsEntities, trainingError }: Status): string {
  if (activity === "training") return "Training…";
  if (trainingError) return "Training failed";
  if (needsEntities) return "Training starts once more posts have entities";
  if (!run) return counts.labelled < 10 && !manual ? "Training starts after about 10 posts" : "Not trained yet";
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

interface Props {
  onOrder(order: QueueOrder): void;
}

/** What there is to do once a queue is empty. */
function NextSteps({ onOrder, onSearch }: Props & { onSearch(): void }): JSX.Element {
  const { status, sessions } = useStudio();
  const { open, labelled, disputed, skipped } = status.counts;
  const isSecond = sessions.label.order === "second";
  return (
    <div class="stack empty">
      <h2>Nothing is left in this queue</h2>
      <p class="hint">
        {isSecond
          ? "A second opinion needs posts that someone else has labelled, and you have not."
          : "Every post has been labelled or skipped."}
      </p>
      <div class="row">
        {isSecond && open > 0 && <Action onClick={() => onOrder("uncertain")}>Label {plural(open, "new post")}</Action>}
        {!isSecond && status.people.length > 1 && (
          <Action onClick={() => onOrder("second")}>Give a second opinion</Action>
        )}
        {skipped > 0 && <Action onClick={onSearch}>See {plural(skipped, "skipped post")}</Action>}
        {disputed > 0 && (
          <a class="button" href="#agree">
            Settle {plural(disputed, "disagreement")}
          </a>
        )}
        {labelled > 0 && (
          <a class="button" href="#learn">
            See what the model has learnt
          </a>
        )}
        <a class="button" href="#data">
          Import more posts, or export
        </a>
      </div>
    </div>
  );
}

function Walk({ onOrder }: Props): JSX.Element {
  const { status, sessions } = useStudio();
  const { label: session } = sessions;
  const [search, setSearch] = useState<{ state?: PostState }>();
  useKeys({ "/": () => setSearch({}) });
  return (
    <>
      <div class="row toolbar">
        <Progress status={status} />
        <Choice label="Queue" value={session.order} options={ORDERS} onChange={onOrder} />
        <Action onClick={() => setSearch({})} shortcut="/">
          Search
        </Action>
      </div>
      <section class="card" aria-label="Current post">
        <Workbench key={`${session.person} ${session.order}`} session={session} focused={!search}>
          <NextSteps onOrder={onOrder} onSearch={() => setSearch({ state: "skipped" })} />
        </Workbench>
      </section>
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
      {search && <SearchDialog session={session} among={search.state} onClose={() => setSearch(undefined)} />}
    </>
  );
}

export function LabelView(props: Props): JSX.Element {
  const { status, person, sessions } = useStudio();
  if (!Object.values(status.counts).some(Boolean) && !sessions.label.canUndo) {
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

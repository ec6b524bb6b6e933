import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Change, ChangeKind } from "../../src/server/studio/protocol.ts";
import { Action, Card, Choice, Problem } from "../components/controls.tsx";
import { Marked } from "../components/marked.tsx";
import { number } from "../format.ts";
import { get, post } from "../state/api.ts";
import { useFetched, useStudio, useTask } from "../state/hooks.ts";

const KINDS = {
  "": "All changes",
  label: "Labels",
  ruling: "Rulings and corrections",
  skip: "Skips",
  delete: "Deletions",
  import: "Imports",
  types: "Types",
};

const DEEDS: Record<ChangeKind, string> = {
  label: "labelled",
  ruling: "ruled on",
  skip: "skipped",
  withdraw: "took back their say on",
  delete: "deleted",
  import: "imported",
  types: "edited the types",
};

function Entry({ change }: { change: Change }): JSX.Element {
  const { status, refresh, person: me } = useStudio();
  const { id, kind, person, time, undoneBy, summary, post: saved } = change;
  const [{ error, busy }, start] = useTask<void>([status.version]);
  const redo = undoneBy !== null;
  const toggle = (): void => start(() => post(`history/${id}`, { redo, person: me || undefined }).then(refresh));
  const labels = status.types.map(({ name }) => name);
  return (
    <li>
      <div class={`reading change ${redo ? "undone" : ""}`}>
        <span class="hint">
          <bdi>{person || "Someone"}</bdi> {DEEDS[kind]} {saved && `post ${number(saved.id)}`}
          <br />
          {redo
            ? `Undone by ${undoneBy || "someone"}`
            : new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })}
        </span>
        {saved ? <Marked text={saved.text} entities={saved.entities} labels={labels} /> : <p>{summary}</p>}
        {!(redo && kind === "types") && <Action onClick={busy ? undefined : toggle}>{redo ? "Redo" : "Undo"}</Action>}
      </div>
      <Problem message={error} />
    </li>
  );
}

export function HistoryView(): JSX.Element {
  const { version } = useStudio().status;
  const [query, setQuery] = useState<{ kind: string; before?: number }>({ kind: "" });
  // New changes wait while the pointer is over the list, since they would move each Undo from under it.
  const [newest, setNewest] = useState<number>();
  const { result, error } = useFetched(
    () => get<{ changes: Change[]; next?: number }>("history", query),
    [query, version],
  );
  const changes = result?.changes.filter(({ id }) => id <= (newest ?? id)) ?? [];
  return (
    <Card title="History" hint="Every change to the project. Undoing one leaves later work as it is.">
      <div class="row spread bottom">
        <Choice label="Show" value={query.kind} options={KINDS} onChange={(kind) => setQuery({ kind })} />
        {query.before && <Action onClick={() => setQuery({ kind: query.kind })}>Newest changes</Action>}
      </div>
      <Problem message={error} />
      {result?.changes.length === 0 && <p class="hint">There are none yet.</p>}
      <ol class="changes" onPointerEnter={() => setNewest(changes[0]?.id)} onPointerLeave={() => setNewest(undefined)}>
        {changes.map((change) => (
          <Entry key={change.id} change={change} />
        ))}
      </ol>
      <div>
        {result?.next && <Action onClick={() => setQuery({ ...query, before: result.next })}>Earlier changes</Action>}
      </div>
    </Card>
  );
}

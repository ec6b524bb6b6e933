import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { PostState, PostView } from "../../src/server/studio/protocol.ts";
import { Action, Choice, Dialog, Problem } from "../components/controls.tsx";
import { Reading } from "../components/reading.tsx";
import { number } from "../format.ts";
import { get } from "../state/api.ts";
import { useFetched, useKept, useTask } from "../state/hooks.ts";
import type { Session } from "../state/session.ts";
import { savedIn } from "../state/sheet.ts";

const STATES: Record<PostState | "", string> = {
  "": "All posts",
  open: "Not labelled",
  labelled: "Labelled",
  skipped: "Skipped",
  disputed: "Disputed",
  deleted: "Deleted",
};

interface Props {
  session: Session;
  /** Shows all posts in this state, in place of the last search. */
  among?: PostState;
  onClose(): void;
}

export function SearchDialog({ session, among, onClose }: Props): JSX.Element {
  const [filter, setFilter] = useKept("search", { text: "", state: "" });
  const [after, setAfter] = useState(0);
  const field = useRef<HTMLInputElement>(null);
  const search = (): Promise<{ posts: PostView[]; next?: number }> => get("posts", { ...filter, after });
  const { result, error } = useFetched(search, [filter, after], 120);
  const [opening, start] = useTask<void>([filter]);
  // The button that turned the page may be gone, and the focus with it.
  useLayoutEffect(() => field.current?.focus(), [after]);
  useLayoutEffect(() => {
    if (among) setFilter({ text: "", state: among });
    field.current?.select();
  }, []);
  const refine = (change: Partial<typeof filter>): void => {
    setFilter({ ...filter, ...change });
    setAfter(0);
  };
  const open = (choose: () => Promise<number | undefined>): void =>
    start(async () => {
      const id = await choose();
      if (id === undefined) return;
      session.open(await get<PostView>(`posts/${id}`));
      onClose();
    });
  const openFirst = (event: Event): void => {
    event.preventDefault();
    open(async () => (await search()).posts[0]?.id);
  };
  return (
    <Dialog title="Search posts" onClose={onClose}>
      <form class="row" onSubmit={openFirst}>
        <label class="field wide">
          <span>Text or post number (Enter opens the first match)</span>
          <input
            ref={field}
            dir="auto"
            autofocus
            maxLength={500}
            value={filter.text}
            onInput={(event) => refine({ text: event.currentTarget.value })}
          />
        </label>
        <Choice label="Among" value={filter.state} options={STATES} onChange={(state) => refine({ state })} />
      </form>
      <Problem message={error ?? opening.error} />
      <div class="results" key={after}>
        {result?.posts.length === 0 && <p class="hint">No post matches.</p>}
        {result?.posts.map((found) => {
          const sheet = session.sheetFor(found);
          const { id, text, state } = sheet.post;
          return (
            <Reading
              key={id}
              title={`${number(id)} · ${STATES[state]}`}
              text={text}
              entities={savedIn(sheet, session.person) ?? []}
            >
              <Action onClick={() => open(async () => id)}>Open</Action>
            </Reading>
          );
        })}
      </div>
      <div class="row">
        {after > 0 && <Action onClick={() => setAfter(0)}>First matches</Action>}
        {result?.next && <Action onClick={() => setAfter(result.next ?? 0)}>Next matches</Action>}
      </div>
    </Dialog>
  );
}

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { PostState, PostView } from "../../src/server/studio/protocol.ts";
import { Action, Choice, Dialog, Problem } from "../components/controls.tsx";
import { Reading } from "../components/reading.tsx";
import { number } from "../format.ts";
import { get } from "../state/api.ts";
import { useFetched, useTask } from "../state/hooks.ts";

const STATES: Record<PostState | "", string> = {
  "": "All posts",
  open: "Not labelled",
  labelled: "Labelled",
  skipped: "Skipped",
  disputed: "Disputed",
};

export function SearchDialog({ onOpen, onClose }: { onOpen(post: PostView): void; onClose(): void }): JSX.Element {
  const [query, setQuery] = useState({ text: "", state: "", after: 0 });
  const search = (): Promise<{ posts: PostView[]; more: boolean }> => get("posts", query);
  const { result, error } = useFetched(search, [query], 120);
  const [opening, start] = useTask<void>();
  const open = (choose: () => Promise<number | undefined>): void =>
    start(async () => {
      const id = await choose();
      if (id === undefined) return;
      onOpen(await get<PostView>(`posts/${id}`));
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
          <span>Text (Enter opens the first match)</span>
          <input
            dir="auto"
            autofocus
            maxLength={500}
            value={query.text}
            onInput={(event) => setQuery({ ...query, text: event.currentTarget.value, after: 0 })}
          />
        </label>
        <Choice
          label="Among"
          value={query.state}
          options={STATES}
          onChange={(state) => setQuery({ ...query, state, after: 0 })}
        />
      </form>
      <Problem message={error ?? opening.error} />
      <div class="results" key={query.after}>
        {result?.posts.length === 0 && <p class="hint">No post matches.</p>}
        {result?.posts.map(({ id, text, state, gold }) => (
          <Reading key={id} title={`${number(id)} · ${STATES[state]}`} text={text} entities={gold ?? []}>
            <Action onClick={() => open(async () => id)}>Open</Action>
          </Reading>
        ))}
      </div>
      <div class="row">
        {query.after > 0 && <Action onClick={() => setQuery({ ...query, after: 0 })}>First matches</Action>}
        {result?.more && (
          <Action onClick={() => setQuery({ ...query, after: result.posts.at(-1)?.id ?? 0 })}>Next matches</Action>
        )}
      </div>
    </Dialog>
  );
}

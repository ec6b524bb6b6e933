import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { FileSummary, Reading, Tagged } from "../../src/server/studio/protocol.ts";
import { Card, Choice, DropZone, Problem } from "../components/controls.tsx";
import { Marked } from "../components/marked.tsx";
import { ReadingOptionsForm } from "../components/reading-options.tsx";
import { MODELS, number, plural, tint } from "../format.ts";
import { post, type UploadOptions, upload } from "../state/api.ts";
import { useFetched, useKept, useStudio } from "../state/hooks.ts";

const EXAMPLES = `omg shakira en #Miami este sábado 😍
kal Virat Kohli ne Mumbai mein kya match khela yaar
new iPhone queue outside the Apple store in London is insane`;

/** A model's types after the project's, so that a type has one colour in every view. */
function useColourOrder(labels: readonly string[] = []): string[] {
  return [...new Set([...useStudio().status.types.map(({ name }) => name), ...labels])];
}

function Mentions({ summary }: { summary: FileSummary }): JSX.Element {
  const { entities, posts } = summary;
  const labels = useColourOrder(summary.labels);
  const [label, setLabel] = useState("");
  const [chosen, setChosen] = useState<FileSummary["entities"][number]>();
  const shown = entities.filter((entity) => !label || entity.label === label).slice(0, 50);
  const current = chosen && shown.includes(chosen) ? chosen : shown[0];
  if (entities.length === 0) return <p class="hint">No entities were found in {plural(posts, "post")}.</p>;
  const options = Object.fromEntries([["", "All types"], ...entities.map((entity) => [entity.label, entity.label])]);
  return (
    <div class="mentions">
      <div class="stack">
        <Choice
          label={`Most mentioned in ${plural(posts, "post")}`}
          value={label}
          options={options}
          onChange={setLabel}
        />
        <div class="results">
          {shown.map((entity) => (
            <button
              key={`${entity.label} ${entity.name}`}
              type="button"
              class="mention"
              style={{ ...tint(entity.label, labels), "--share": `${(100 * entity.count) / shown[0].count}%` }}
              aria-pressed={entity === current}
              onClick={() => setChosen(entity)}
            >
              <bdi>{entity.name}</bdi>
              <span class="chip">{entity.label}</span>
              <span>{number(entity.count)}</span>
            </button>
          ))}
        </div>
      </div>
      {current && (
        <section class="stack" aria-label="Posts behind the entity">
          <h3>
            {current.posts > current.examples.length ? `${current.examples.length} of the ` : ""}
            {plural(current.posts, "post")} with <bdi>{current.name}</bdi>
          </h3>
          <div class="results lined" key={current.name}>
            {current.examples.map((example) => (
              <Marked {...example} labels={labels} />
            ))}
          </div>
        </section>
      )}
    </div>
  );
}

function FileCard({ model }: { model: string }): JSX.Element {
  const [{ file, options }, choose] = useKept<{ file?: File; options: UploadOptions }>("try file", { options: {} });
  const { result, error, busy } = useFetched<Reading<FileSummary> | undefined>(
    async (signal) => file && (await upload("summary", file, { ...options, model }, signal)).json(),
    [file, model, options],
    300,
  );
  const problem = error ?? result?.problem;
  return (
    <Card title="What a file talks about" hint="See its most-mentioned entities. Nothing is added to the project.">
      <DropZone onFile={(chosen) => choose({ file: chosen, options: {} })}>
        <strong>{file ? `${busy ? "Tagging " : ""}${file.name}` : "Drop a file of posts here, or choose one"}</strong>
        <span class="hint">Text, CSV, Excel, JSON, or an export from X, Bluesky or Mastodon</span>
      </DropZone>
      <Problem message={problem} />
      {file && (
        <ReadingOptionsForm
          options={options}
          onChange={(next) => choose({ file, options: next })}
          outline={result?.outline}
          failed={!!problem}
        />
      )}
      {result?.result && !busy && <Mentions summary={result.result} />}
    </Card>
  );
}

export function TryView(): JSX.Element {
  const { run, counts } = useStudio().status;
  const [text, setText] = useKept("try text", EXAMPLES);
  const [model, setModel] = useKept("try model", run ? "project" : "bundled");
  const { result, error } = useFetched(
    () => post<Tagged>("tag", { model, texts: text.split("\n").filter((line) => line.trim()) }),
    [text, model, run?.revision],
    60,
  );
  const labels = useColourOrder(result?.labels);
  return (
    <>
      <Card title="Find the names in a post">
        <div class="row">
          <label class="field wide">
            <span>Type or paste posts, one on each line</span>
            <textarea dir="auto" rows={4} value={text} onInput={(event) => setText(event.currentTarget.value)} />
          </label>
        </div>
        {run && <Choice label="Model" value={model} options={MODELS} onChange={setModel} />}
        <Problem message={error} />
        <section class="lined large" aria-label="Entities found">
          {result?.posts.map((tagged) => (
            <Marked {...tagged} labels={labels} />
          ))}
        </section>
      </Card>
      <FileCard model={model} />
      {!Object.values(counts).some(Boolean) && (
        <p class="hint centred">
          Need other types, or better results on your own posts? <a href="#data">Import them</a>, label a few hundred
          and export your own model.
        </p>
      )}
    </>
  );
}

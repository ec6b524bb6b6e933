import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { ImportResult } from "../../src/server/studio/protocol.ts";
import { Action, Card, Choice, DropZone, Problem } from "../components/controls.tsx";
import { Check, Field, ReadingOptionsForm } from "../components/reading-options.tsx";
import { number, plural } from "../format.ts";
import { request, type UploadOptions, upload } from "../state/api.ts";
import { useStudio, useTask } from "../state/hooks.ts";
import { TypesCard } from "./types.tsx";

function Outcome({ added, known, dropped, labelled, warnings }: ImportResult): JSX.Element {
  return (
    <div class="notice stack" role="status">
      <p>
        <strong>Added {plural(added, "post")}.</strong>
        {labelled > 0 && ` Took the labels of ${number(labelled)}.`}
        {known > 0 && ` Already here: ${number(known)}.`}
        {dropped > 0 && ` Left out: ${number(dropped)}.`} <a href="#label">Start labelling</a>
      </p>
      {warnings.map((warning) => (
        <p key={warning}>{warning}</p>
      ))}
    </div>
  );
}

function ImportCard(): JSX.Element {
  const { refresh } = useStudio();
  const [file, setFile] = useState<File>();
  const [options, onChange] = useState<UploadOptions>({});
  const [{ result, error, busy }, start] = useTask<ImportResult>();
  const form = { options, onChange };
  const send = (chosen: File): void =>
    start(async () => {
      const outcome = await upload<ImportResult>("import", chosen, options);
      setFile(undefined);
      await refresh();
      return outcome;
    });
  return (
    <Card title="Import posts" hint="With labels or without. Importing the same file twice changes nothing.">
      <DropZone onFile={setFile}>
        <strong>{file ? file.name : "Drop a file here, or choose one"}</strong>
        <span class="hint">
          Text, CSV, Excel, JSON, CoNLL, or an export from X, Bluesky, Mastodon or a labelling tool
        </span>
      </DropZone>
      {file && (
        <>
          <div class="row checks">
            <Check name="dropRetweets" label="Leave out retweets" {...form} />
            <Check name="dropDuplicates" label="Leave out duplicates" {...form} />
            <Check name="ignoreLabels" label="Leave out its labels" {...form} />
          </div>
          <ReadingOptionsForm open={!!error} labelled {...form} />
          <div class="row spread bottom">
            <Field name="person" label="If it has labels, who made them?" {...form} />
            <Action primary onClick={busy ? undefined : () => send(file)}>
              {busy ? "Importing…" : "Import"}
            </Action>
          </div>
        </>
      )}
      <Problem message={error} />
      {result && !file && <Outcome {...result} />}
    </Card>
  );
}

/** Fetched rather than linked, so that a refusal shows on the page. Gives what the writer warned of. */
async function download(path: string, to?: string): Promise<string[]> {
  const response = await request(path, { to });
  const name = response.headers.get("content-disposition")?.split("''")[1] ?? "";
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: decodeURIComponent(name) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return JSON.parse(decodeURIComponent(response.headers.get("mixtag-warnings") ?? "[]"));
}

function ExportCards(): JSX.Element {
  const { counts, formats, run, revision, name } = useStudio().status;
  const [to, setTo] = useState("jsonl");
  const [corpus, getCorpus] = useTask<string[]>();
  const [model, getModel] = useTask<string[]>();
  const disputed = counts.disputed > 0 ? ` Left out until settled: ${number(counts.disputed)} disputed.` : "";
  const since = run?.revision === revision ? "" : " Labels have changed since; retrain under Learn.";
  return (
    <div class="columns">
      <Card title="Export the corpus" hint={`${plural(counts.labelled, "labelled post")}.${disputed}`}>
        <div class="row">
          <Choice
            label="Format"
            value={to}
            options={Object.fromEntries(formats.writable.map((format) => [format, format]))}
            onChange={setTo}
          />
          <Action onClick={counts.labelled > 0 ? () => getCorpus(() => download("export/corpus", to)) : undefined}>
            Download corpus
          </Action>
        </div>
        <Problem message={corpus.error ?? corpus.result?.join(" ")} />
      </Card>
      <Card
        title="Export the model"
        hint={run ? `Trained on ${plural(run.trainedOn, "post")}.${since}` : "None has been trained yet."}
      >
        <p class="hint">
          Serve it with <code>mixtag serve --model {name}.mixtag</code>
        </p>
        <div>
          <Action onClick={run && (() => getModel(() => download("export/model")))}>Download model</Action>
        </div>
        <Problem message={model.error} />
      </Card>
    </div>
  );
}

export function FilesView(): JSX.Element {
  return (
    <>
      <ImportCard />
      <TypesCard />
      <ExportCards />
    </>
  );
}

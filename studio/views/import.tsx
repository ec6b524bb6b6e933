import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { ImportResult, Reading } from "../../src/server/studio/protocol.ts";
import { Action, Card, DropZone, Problem } from "../components/controls.tsx";
import { Marked } from "../components/marked.tsx";
import { Check, Field, ReadingOptionsForm } from "../components/reading-options.tsx";
import { number, plural } from "../format.ts";
import { type UploadOptions, upload } from "../state/api.ts";
import { useFetched, useKept, useStudio, useTask } from "../state/hooks.ts";

function Preview(plan: ImportResult): JSX.Element {
  const { added, known, dropped, labelled, person, replaced, disputed, addedTypes, removedTypes } = plan;
  const kept = useStudio().status.types.filter(({ name }) => !removedTypes.includes(name));
  const labels = [...kept.map(({ name }) => name), ...addedTypes];
  const facts = [
    `Adds ${plural(added, "post")}.`,
    known > 0 && `Already here: ${number(known)}.`,
    dropped > 0 && `Leaves out ${number(dropped)}: blank, deleted here before, or as ticked above.`,
    labelled > 0 && `Takes the labels of ${plural(labelled, "post")} under the name “${person}”.`,
    disputed > 0 && `Differs from others' labels on ${plural(disputed, "post")}, to be settled under Agree.`,
    addedTypes.length > 0 && `Adds the types ${addedTypes.join(", ")}.`,
    removedTypes.length > 0 && `Removes the unused types ${removedTypes.join(", ")}.`,
    ...plan.warnings,
  ];
  return (
    <section class="stack" aria-label="Preview">
      <h3>Its first posts</h3>
      <div class="results lined">
        {plan.first.map((post) => (
          <Marked {...post} labels={labels} />
        ))}
      </div>
      <h3>What importing does</h3>
      <ul class="facts">{facts.map((fact) => fact && <li key={fact}>{fact}</li>)}</ul>
      {replaced > 0 && (
        <p class="notice bad">
          This replaces the labels by <bdi>{person}</bdi> on {plural(replaced, "post")}. If these are someone else's,
          give their name.
        </p>
      )}
    </section>
  );
}

function Outcome({ added, known, dropped, labelled, replaced, warnings }: ImportResult): JSX.Element {
  return (
    <div class="notice stack" role="status">
      <p>
        <strong>Added {plural(added, "post")}.</strong>
        {labelled > 0 && ` Took the labels of ${number(labelled)}.`}
        {replaced > 0 && ` Replaced: ${number(replaced)}.`}
        {known > 0 && ` Already here: ${number(known)}.`}
        {dropped > 0 && ` Left out: ${number(dropped)}.`} <a href="#label">Start labelling</a>
        {added + labelled > 0 && (
          <>
            , or <a href="#history">undo this</a>
          </>
        )}
        .
      </p>
      {warnings.map((warning) => (
        <p key={warning}>{warning}</p>
      ))}
    </div>
  );
}

/** A file with the options given for it. They never carry over to the next. */
interface Chosen {
  file: File;
  options: UploadOptions;
}

interface FormProps extends Chosen {
  onChange(options: UploadOptions): void;
  onCancel(): void;
  onDone(result: ImportResult, hasMoreSheets: boolean): void;
}

function ImportForm({ file, options, onChange, onCancel, onDone }: FormProps): JSX.Element {
  const { refresh, person } = useStudio();
  const [attempts, setAttempts] = useState(0);
  const preview = useFetched<Reading<ImportResult>>(
    async (signal) => (await upload("preview", file, options, signal)).json(),
    [options, attempts],
    250,
  );
  const [importing, start] = useTask<void>([options]);
  const { outline, result: plan, problem = preview.error } = preview.result ?? {};
  const form = { options, onChange };
  async function send({ replacing }: ImportResult): Promise<void> {
    try {
      const reply = await upload("import", file, { ...options, replacing, importer: person || undefined });
      onDone(await reply.json(), (outline?.sheets?.length ?? 0) > 1);
    } finally {
      setAttempts(attempts + 1);
      await refresh();
    }
  }
  const isReady = plan && !preview.busy && !importing.busy;
  return (
    <>
      <ReadingOptionsForm outline={outline} failed={!!problem} labelled {...form} />
      <div class="row checks">
        <Check name="dropRetweets" label="Leave out retweets" {...form} />
        <Check name="dropDuplicates" label="Leave out duplicates" {...form} />
        <Check name="ignoreLabels" label="Leave out its labels" {...form} />
        {(!!plan?.lookalikes || !!options.matchText) && (
          <Check name="matchText" label="Match posts already here by their text alone" {...form} />
        )}
      </div>
      <Problem message={problem ?? importing.error} />
      {plan && <Preview {...plan} />}
      <div class="row spread bottom">
        <Field name="person" label="If it has labels, who made them?" list="people" {...form} />
        <div class="row">
          <Action onClick={importing.busy ? undefined : onCancel}>Cancel</Action>
          <Action primary onClick={isReady ? () => start(() => send(plan)) : undefined}>
            {importing.busy
              ? "Importing…"
              : preview.busy
                ? "Reading…"
                : plan?.replaced
                  ? "Import and replace"
                  : "Import"}
          </Action>
        </div>
      </div>
    </>
  );
}

export function ImportCard(): JSX.Element {
  const [chosen, choose] = useKept<(Chosen & { serial: number }) | undefined>("import", undefined);
  const [outcome, setOutcome] = useState<ImportResult>();
  function take(file: File): void {
    choose({ file, options: {}, serial: (chosen?.serial ?? 0) + 1 });
    setOutcome(undefined);
  }
  return (
    <Card title="Import posts" hint="With labels or without. You will see what a file does before it is imported.">
      <DropZone onFile={take}>
        <strong>{chosen ? chosen.file.name : "Drop a file here, or choose one"}</strong>
        <span class="hint">
          Text, CSV, Excel, JSON, CoNLL, or an export from X, Bluesky, Mastodon or a labelling tool
        </span>
      </DropZone>
      {outcome && <Outcome {...outcome} />}
      {chosen && (
        <ImportForm
          key={chosen.serial}
          {...chosen}
          onChange={(options) => choose({ ...chosen, options })}
          onCancel={() => choose(undefined)}
          onDone={(result, hasMoreSheets) => {
            setOutcome(result);
            if (!hasMoreSheets) choose(undefined);
          }}
        />
      )}
    </Card>
  );
}

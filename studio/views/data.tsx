import type { JSX } from "preact";
import type { OutputFormat } from "../../src/corpus/format-names.ts";
import { Action, Card, Choice, Problem } from "../components/controls.tsx";
import { number, plural } from "../format.ts";
import { download, request } from "../state/api.ts";
import { useKept, useStudio, useTask } from "../state/hooks.ts";
import { ImportCard } from "./import.tsx";
import { TypesCard } from "./types.tsx";

/** The formats that keep labels. */
const FORMATS: Partial<Record<OutputFormat, string>> = {
  jsonl: "JSON Lines: keeps everything, for mixtag train",
  json: "JSON: the same, as one array",
  xlsx: "Excel: a row for each entity",
  csv: "CSV: a row for each entity",
  tsv: "TSV: a row for each entity",
  html: "Web page: highlighted posts, for reading",
  conll: "CoNLL: a token and its tag on each line",
  conllu: "CoNLL-U: tokens, with the text",
  "token-csv": "CSV: a row for each token",
  huggingface: "Hugging Face: tokens and tags",
  spacy: "spaCy: training examples",
  prodigy: "Prodigy: accepted tasks",
  doccano: "doccano: sequence labelling",
  "label-studio": "Label Studio: annotated tasks",
  mentions: "Mentions: tab-separated offsets",
  fire: "FIRE 2015: annotations without the posts",
};

function ExportCards(): JSX.Element {
  const { counts, run, revision, name } = useStudio().status;
  const [to, setTo] = useKept("export", "jsonl");
  const [corpus, getCorpus] = useTask<string[]>([to, revision]);
  const [model, getModel] = useTask<string[]>();
  const disputed = counts.disputed > 0 ? ` Left out until settled: ${number(counts.disputed)} disputed.` : "";
  const since = run?.revision === revision ? "" : " Labels have changed since; retrain under Learn.";
  return (
    <div class="columns">
      <Card title="Export the corpus" hint={`${plural(counts.labelled, "labelled post")}.${disputed}`}>
        <div class="row">
          <Choice label="Format" value={to} options={FORMATS} onChange={setTo} />
          <Action
            onClick={
              counts.labelled > 0 ? () => getCorpus(() => download(request("export/corpus", { to }))) : undefined
            }
          >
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
          <Action onClick={run && (() => getModel(() => download(request("export/model"))))}>Download model</Action>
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

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { FileSummary, Reading, TaggedText } from "../../src/server/studio/protocol.ts";
import { Action, Card, Choice, DropZone, Problem } from "../components/controls.tsx";
import { Marked } from "../components/marked.tsx";
import { ReadingOptionsForm } from "../components/reading-options.tsx";
import { number, plural, tint } from "../format.ts";
import { download, get, request, type UploadOptions, upload } from "../state/api.ts";
import { useColourOrder, useFetched, useKept, useStudio, useTask } from "../state/hooks.ts";

const NAMES = 50;

/** Each is what to download, and its format. */
const DOWNLOADS = {
  "report html": "Whole report, web page with timeline and map",
  "report xlsx": "Whole report, Excel",
  "report json": "Whole report, JSON",
  "report csv": "All names, CSV",
  "report geojson": "Places, GeoJSON",
  "tagged xlsx": "Tagged posts, Excel",
  "tagged csv": "Tagged posts, CSV",
  "tagged jsonl": "Tagged posts, JSON Lines",
  "tagged html": "Tagged posts, web page",
};

function Downloads({ id }: FileSummary): JSX.Element {
  const [choice, setChoice] = useKept("try download", "report html");
  const [{ result, error, busy }, start] = useTask<string[]>([choice]);
  const [what, to] = choice.split(" ");
  const save = (): void => start(() => download(request(`summary/${id}/export`, { what, to })));
  return (
    <>
      <div class="row">
        <Choice label="Download as" value={choice} options={DOWNLOADS} onChange={setChoice} />
        <Action onClick={busy ? undefined : save}>Download</Action>
      </div>
      <Problem message={error ?? result?.join(" ")} />
    </>
  );
}

function PostsBehind({ summary, entity }: { summary: FileSummary; entity: number }): JSX.Element {
  const labels = useColourOrder(summary.labels);
  /** Where each page so far began. */
  const [starts, setStarts] = useState([0]);
  const from = starts[starts.length - 1];
  const { result, error, busy } = useFetched(
    () => get<{ total: number; posts: TaggedText[] }>(`summary/${summary.id}/posts`, { entity, from }),
    [from],
  );
  const { total = 0, posts = [] } = result ?? {};
  const end = from + posts.length;
  return (
    <section class="stack" aria-label="Posts behind the entity">
      <h3>
        {result && plural(total, "post")} with <bdi>{summary.entities[entity].name}</bdi>
      </h3>
      <Problem message={error} />
      <div class="results lined" key={from}>
        {posts.map((post) => (
          <Marked {...post} labels={labels} />
        ))}
      </div>
      {total > posts.length && (
        <div class="row middle hint">
          <Action onClick={from > 0 ? () => setStarts(starts.slice(0, -1)) : undefined}>Earlier posts</Action>
          <Action onClick={end < total && !busy ? () => setStarts([...starts, end]) : undefined}>Later posts</Action>
          From {number(from + 1)}
        </div>
      )}
    </section>
  );
}

function Mentions({ summary }: { summary: FileSummary }): JSX.Element {
  const { entities, posts } = summary;
  const labels = useColourOrder(summary.labels);
  const [label, setLabel] = useState("");
  const [most, setMost] = useState(NAMES);
  const [chosen, setChosen] = useState(0);
  if (entities.length === 0) return <p class="hint">No entities were found in {plural(posts, "post")}.</p>;
  const matching = [...entities.keys()].filter((at) => !label || entities[at].label === label);
  const shown = matching.slice(0, most);
  const current = shown.includes(chosen) ? chosen : shown[0];
  const options = Object.fromEntries([["", "All types"], ...entities.map((entity) => [entity.label, entity.label])]);
  return (
    <div class="mentions">
      <div class="stack">
        <Choice
          label={`${plural(entities.length, "name")} in ${plural(posts, "post")}`}
          value={label}
          options={options}
          onChange={setLabel}
        />
        <div class="results">
          {shown.map((at) => {
            const { name, label: type, count } = entities[at];
            return (
              <button
                key={at}
                type="button"
                class="mention"
                style={{ ...tint(type, labels), "--share": `${(100 * count) / entities[shown[0]].count}%` }}
                aria-pressed={at === current}
                onClick={() => setChosen(at)}
              >
                <bdi>{name}</bdi>
                <span class="chip">{type}</span>
                <span>{number(count)}</span>
              </button>
            );
          })}
          {matching.length > most && <Action onClick={() => setMost(2 * most)}>More names</Action>}
        </div>
      </div>
      <PostsBehind key={current} summary={summary} entity={current} />
    </div>
  );
}

/** The report's own page, which is made only when it is asked for. */
function ReportPage({ id }: FileSummary): JSX.Element {
  const [isShown, show] = useKept("try report", false);
  return (
    <>
      <div class="row">
        <Action onClick={() => show(!isShown)}>{isShown ? "Hide" : "Show"} the timeline and map</Action>
      </div>
      {isShown && <iframe class="report" title="Report" sandbox="allow-scripts" src={`/api/summary/${id}/page`} />}
    </>
  );
}

/** The last file's result with what it was made from, so that coming back to the view does not tag it again. */
let last: { inputs: unknown[]; reading: Reading<FileSummary> } | undefined;

export function FileCard({ model }: { model: string }): JSX.Element {
  const [{ file, options }, choose] = useKept<{ file?: File; options: UploadOptions }>("try file", { options: {} });
  const inputs = [options, model, useStudio().recoveries];
  async function tag(signal: AbortSignal): Promise<Reading<FileSummary> | undefined> {
    if (file && !last?.inputs.every((input, at) => input === inputs[at])) {
      last = { inputs, reading: await (await upload("summary", file, { ...options, model }, signal)).json() };
    }
    return last?.reading;
  }
  const { result: reading, error, busy } = useFetched(tag, inputs, 300);
  const problem = error ?? reading?.problem;
  const summary = busy ? undefined : reading?.result;
  return (
    <Card
      title="What a file talks about"
      hint="See who and what it names, and download the report. Nothing is added to the project."
    >
      <DropZone onFile={(chosen) => choose({ file: chosen, options: {} })}>
        <strong>{file ? `${busy ? "Tagging " : ""}${file.name}` : "Drop a file of posts here, or choose one"}</strong>
        <span class="hint">Text, CSV, Excel, JSON, or an export from X, Bluesky or Mastodon</span>
      </DropZone>
      {file && (
        <ReadingOptionsForm
          options={options}
          onChange={(next) => choose({ file, options: next })}
          outline={reading?.outline}
          failed={!!problem}
        />
      )}
      <Problem message={problem} />
      {summary && <Mentions summary={summary} />}
      {summary && summary.entities.length > 0 && <ReportPage {...summary} />}
      {summary && <Downloads {...summary} />}
    </Card>
  );
}

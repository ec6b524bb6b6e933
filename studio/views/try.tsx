import type { JSX } from "preact";
import type { Tagged } from "../../src/server/studio/protocol.ts";
import { Card, Choice, Problem } from "../components/controls.tsx";
import { Marked } from "../components/marked.tsx";
import { MODELS } from "../format.ts";
import { post } from "../state/api.ts";
import { useColourOrder, useFetched, useKept, useStudio } from "../state/hooks.ts";
import { FileCard } from "./try-file.tsx";

const EXAMPLES = `omg shakira en #Miami este sábado 😍
kal Virat Kohli ne Mumbai mein kya match khela yaar
new iPhone queue outside the Apple store in London is insane`;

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

// The tables of the Learn view that have a row for each type.
import type { JSX } from "preact";
import type { ModelChoice, Run } from "../../src/server/studio/protocol.ts";
import { renamer } from "../../src/server/studio/taxonomy.ts";
import { Card, Choice, Problem } from "../components/controls.tsx";
import { MODELS, number, plural, points, tint } from "../format.ts";
import { post } from "../state/api.ts";
import { useStudio, useTask } from "../state/hooks.ts";

function TypeCell({ type }: { type: string }): JSX.Element {
  const labels = useStudio().status.types.map(({ name }) => name);
  return (
    <td>
      <span class="chip" style={tint(type, labels)}>
        {type}
      </span>
    </td>
  );
}

export function ScoresCard({ run }: { run: Run }): JSX.Element {
  const rename = renamer(useStudio().status.renamings, run.typesVersion);
  return (
    <Card title="Scores by type" hint={`Your model's, on ${plural(run.heldOut, "held-out post")}.`}>
      <table>
        <thead>
          <tr>
            <th>Type</th>
            <th>Entities</th>
            <th>Precision</th>
            <th>Recall</th>
            <th>F1</th>
          </tr>
        </thead>
        <tbody>
          {Object.entries(run.scores.labels).map(([label, { gold, precision, recall, f1 }]) => (
            <tr key={label}>
              <TypeCell type={rename(label)} />
              <td>{number(gold)}</td>
              <td>{points(precision)}</td>
              <td>{points(recall)}</td>
              <td>
                <strong>{points(f1)}</strong>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </Card>
  );
}

export function SourcesCard(): JSX.Element {
  const { status, refresh } = useStudio();
  const { run, sources, types } = status;
  const rename = renamer(status.renamings, run?.typesVersion ?? 0);
  const [{ error }, start] = useTask<void>();
  const choose = (type: string, choice: ModelChoice | ""): void =>
    start(() => post("choice", { type, choice: choice || undefined }).then(refresh));
  return (
    <Card
      title="Suggestions"
      hint="Each type comes from the model that knows it best. Yours takes over a bundled type once it scores higher on ten or more held-out entities."
    >
      <table>
        <thead>
          <tr>
            <th>Type</th>
            <th>Your F1</th>
            <th>Bundled F1</th>
            <th>Suggested by</th>
          </tr>
        </thead>
        <tbody>
          {sources.map(({ type, models }, at) => {
            const learnt = run?.types.find(({ name }) => rename(name) === type);
            const score = learnt && run?.scores.labels[learnt.name];
            const options = [
              ["", models.length > 0 ? `Best: ${MODELS[models[0]].toLowerCase()}` : "No model yet"],
              ...models.map((model) => [model, MODELS[model]]),
              ["none", "Nobody"],
            ] as [string, string][];
            return (
              <tr key={type}>
                <TypeCell type={type} />
                <td>{points(score?.gold ? score.f1 : null)}</td>
                <td>{points(learnt && score?.gold && models.includes("bundled") ? learnt.bundledF1 : null)}</td>
                <td>
                  <Choice
                    bare
                    label={`Model for ${type}`}
                    value={types[at].choice ?? ""}
                    options={options}
                    onChange={(choice) => choose(type, choice)}
                  />
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
      <Problem message={error} />
    </Card>
  );
}

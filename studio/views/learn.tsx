import type { JSX } from "preact";
import type { Scores } from "../../src/evaluate/score.ts";
import type { Review, SuspectLabel } from "../../src/server/studio/protocol.ts";
import { Action, Card, Empty, Figure, Problem } from "../components/controls.tsx";
import { Curve } from "../components/curve.tsx";
import { type Case, Settle } from "../editor/settle.tsx";
import { number, plural, points, tint } from "../format.ts";
import { get, post } from "../state/api.ts";
import { useFetched, useStudio, useTask } from "../state/hooks.ts";

/** Below this many held-out entities, scores swing by ten points or more. */
const FEW_ENTITIES = 100;

function caseOf({ post, predicted }: SuspectLabel): Case {
  const readings = [
    { title: "Labelled", entities: post.gold ?? [] },
    { title: "Model", entities: predicted },
  ];
  return { post, readings };
}

function ScoresByType({ scores }: { scores: Scores }): JSX.Element {
  const labels = useStudio().status.types.map(({ name }) => name);
  return (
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
        {Object.entries(scores.labels).map(([label, { gold, precision, recall, f1 }]) => (
          <tr key={label}>
            <td>
              <span class="chip" style={tint(label, labels)}>
                {label}
              </span>
            </td>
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
  );
}

export function LearnView(): JSX.Element {
  const { status, refresh, outbox } = useStudio();
  const { run, activity, revision, reviewed, trainingError } = status;
  const [training, start] = useTask<void>();
  // The curve costs several trainings, so it is drawn only for a model that someone looks at.
  useFetched(() => post("review").then(refresh), [run?.revision]);
  const { result: review, error } = useFetched(
    () => get<{ curve: Review["curve"]; doubts: SuspectLabel[] }>("review"),
    [reviewed, outbox.resolved],
  );
  const canTrain = activity !== "training" && status.counts.labelled > 0 && run?.revision !== revision;
  const trainButton = (
    <Action primary onClick={canTrain ? () => start(() => post("train").then(refresh)) : undefined}>
      {activity === "training" ? "Training…" : run?.revision === revision ? "Up to date" : "Train now"}
    </Action>
  );
  const problem = <Problem message={training.error ?? trainingError ?? error} />;
  if (!run) {
    return (
      <Empty title="No model has been trained yet">
        <p class="hint">
          <a href="#label">Label</a> about ten posts and training starts by itself, in the background.
        </p>
        {problem}
        {trainButton}
      </Empty>
    );
  }
  const { scores } = run;
  const scored = (f1: number): string => points(scores.gold > 0 ? f1 : null);
  const pending = reviewed !== run.revision && !trainingError;
  return (
    <>
      <div class="row spread">
        <p class="hint">
          One post in five is drawn at random and held out of training.
          {scores.gold < FEW_ENTITIES && ` With so few entities there (${scores.gold}), the scores are rough.`}
        </p>
        {trainButton}
      </div>
      {problem}
      {run.seenByBundled > 0 && (
        <p class="notice">
          The bundled model learnt from {number(run.seenByBundled)} of the held-out posts, so its score is too high, and
          so is that of a model that starts from it.
        </p>
      )}
      <div class="columns figures">
        <Figure value={scored(scores.f1)}>F1 of your model</Figure>
        <Figure value={scored(run.bundledF1)}>F1 of the bundled model</Figure>
        <Figure value={number(run.trainedOn)}>posts trained on</Figure>
        <Figure value={number(run.heldOut)}>posts held out</Figure>
      </div>
      {scores.gold > 0 && (
        <div class="columns">
          <Card title="Learning curve" hint={pending ? "Updating…" : "While it still climbs, more labels will help."}>
            {!!review?.curve.length && <Curve curve={review.curve} baseline={run.bundledF1} />}
          </Card>
          <Card title="Scores by type" hint={`On ${plural(run.heldOut, "held-out post")}.`}>
            <ScoresByType scores={scores} />
          </Card>
        </div>
      )}
      <Card
        title="Labels to check"
        hint="A model that never saw these posts is confident that they read otherwise. Either may be wrong."
      >
        <Settle
          cases={review?.doubts.map(caseOf) ?? []}
          none={pending ? "Checking the labels…" : "Nothing to check."}
        />
      </Card>
    </>
  );
}

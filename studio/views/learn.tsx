import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { PostView, Review } from "../../src/server/studio/protocol.ts";
import { Action, Card, Empty, Figure, Problem } from "../components/controls.tsx";
import { Curve } from "../components/curve.tsx";
import { Workbench } from "../editor/workbench.tsx";
import { number, points } from "../format.ts";
import { get, post } from "../state/api.ts";
import { useFetched, useStudio, useTask } from "../state/hooks.ts";
import { ScoresCard, SourcesCard } from "./by-type.tsx";

/** Below this many held-out entities, scores swing by ten points or more. */
const FEW_ENTITIES = 100;

export function LearnView(): JSX.Element {
  const { status, refresh, sessions } = useStudio();
  const { run, activity, revision, reviewed, trainingError } = status;
  const [training, start] = useTask<void>();
  // A review costs several trainings, so it is made only of a model that someone looks at or, with --manual, asks about.
  const [asked, setAsked] = useState(false);
  const reviewing = !!run && reviewed !== run.revision && (asked || !status.manual);
  useFetched(async () => reviewing && post("review").then(refresh), [reviewing, run?.revision]);
  const { result: review, error } = useFetched(
    () => get<{ curve: Review["curve"]; suspects: PostView[] }>("review"),
    [reviewed, status.version],
  );
  const canTrain = activity !== "training" && status.counts.labelled > 0 && run?.revision !== revision;
  const train = async (): Promise<void> => {
    await post("train");
    setAsked(true);
    await refresh();
  };
  const trainButton = (
    <Action primary onClick={canTrain ? () => start(train) : undefined}>
      {activity === "training" ? "Training…" : run?.revision === revision ? "Up to date" : "Train now"}
    </Action>
  );
  const problem = <Problem message={training.error ?? trainingError ?? error} />;
  if (!run) {
    return (
      <>
        <Empty title="No model has been trained yet">
          <p class="hint">
            <a href="#label">Label</a> about ten posts, some with entities
            {status.manual ? ", and train." : ", and training starts by itself, in the background."}
          </p>
          {status.needsEntities && (
            <p class="notice">No training post has an entity yet, so there is nothing to learn.</p>
          )}
          {problem}
          {trainButton}
        </Empty>
        <SourcesCard />
      </>
    );
  }
  const { scores } = run;
  const scored = (f1: number): string => points(scores.gold > 0 ? f1 : null);
  const pending = reviewing && !trainingError;
  const unreviewed = reviewed !== run.revision && !reviewing;
  return (
    <>
      <div class="row spread">
        <p class="hint">
          One post in five is drawn at random and held out of training.
          {scores.gold < FEW_ENTITIES && ` With so few entities there (${scores.gold}), the scores are rough.`}
        </p>
        <div class="row">
          {unreviewed && <Action onClick={() => setAsked(true)}>Draw the curve and check labels</Action>}
          {trainButton}
        </div>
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
          <Card
            title="Learning curve"
            hint={
              pending
                ? "Updating…"
                : unreviewed
                  ? "Not drawn for this model."
                  : "While it still climbs, more labels will help."
            }
          >
            {!!review?.curve.length && <Curve curve={review.curve} baseline={run.bundledF1} />}
          </Card>
          <ScoresCard run={run} />
        </div>
      )}
      <SourcesCard />
      <Card
        title={`Labels to check (${number(review?.suspects.length ?? 0)})`}
        hint="A model that never saw these posts is confident that they read otherwise. Either may be wrong."
      >
        <Workbench session={sessions.learn}>
          <p class="hint">
            {pending ? "Checking the labels…" : unreviewed ? "Not checked with this model." : "Nothing to check."}
          </p>
        </Workbench>
      </Card>
    </>
  );
}

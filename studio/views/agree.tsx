import type { JSX } from "preact";
import type { Pair } from "../../src/server/studio/protocol.ts";
import { Action, Card, Empty, Problem } from "../components/controls.tsx";
import { Workbench } from "../editor/workbench.tsx";
import { number, points } from "../format.ts";
import { get } from "../state/api.ts";
import { useFetched, useStudio } from "../state/hooks.ts";

export function AgreeView({ onSecondOpinion }: { onSecondOpinion(): void }): JSX.Element {
  const { status, sessions } = useStudio();
  const { result: pairs, error } = useFetched(() => get<Pair[]>("agreement"), [status.version]);
  const invitation = <Action onClick={onSecondOpinion}>Give a second opinion</Action>;
  if (!pairs && !error) return <p class="hint">Comparing labels…</p>;
  if (pairs?.length === 0 && status.counts.disputed === 0 && !sessions.agree.sheet) {
    return (
      <Empty title="No post has been labelled by two people yet">
        <p class="hint">
          A second person labels the same posts under their own name, without seeing the first one's work. Their
          agreement and their differences appear here.
        </p>
        {invitation}
      </Empty>
    );
  }
  return (
    <>
      <Card
        title="Agreement"
        hint="Kappa compares the type of each token and allows for chance. Span F1 counts entities whose edges and type both match. Settling changes neither."
      >
        <Problem message={error} />
        <table>
          <thead>
            <tr>
              <th>People</th>
              <th>Posts in common</th>
              <th>Cohen's kappa</th>
              <th>Span F1</th>
            </tr>
          </thead>
          <tbody>
            {pairs?.map(({ people, posts, kappa, f1 }) => (
              <tr key={people.join("\n")}>
                <td>
                  <bdi>{people[0]}</bdi> and <bdi>{people[1]}</bdi>
                </td>
                <td>{number(posts)}</td>
                <td>{kappa?.toFixed(2) ?? "–"}</td>
                <td>{points(f1)}</td>
              </tr>
            ))}
          </tbody>
        </table>
        <div>{invitation}</div>
      </Card>
      <Card
        title={`Disagreements (${number(status.counts.disputed)})`}
        hint="A disputed post stays out of training and exports until it is settled."
      >
        <Workbench session={sessions.agree} focused>
          <p class="hint">Nothing is left to settle.</p>
        </Workbench>
      </Card>
    </>
  );
}

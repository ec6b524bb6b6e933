import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { QueueOrder, ScoredSpan, Status } from "../src/server/studio/protocol.ts";
import { Action, Dialog } from "./components/controls.tsx";
import { NameForm } from "./components/person.tsx";
import { SaveProblems, SaveState } from "./components/saving.tsx";
import logo from "./logo.svg";
import { get } from "./state/api.ts";
import { StudioContext, usePreference } from "./state/hooks.ts";
import { useObserved } from "./state/observable.ts";
import { Outbox } from "./state/outbox.ts";
import { Session } from "./state/session.ts";
import { AgreeView } from "./views/agree.tsx";
import { FilesView } from "./views/data.tsx";
import { LabelView } from "./views/label.tsx";
import { LearnView } from "./views/learn.tsx";
import { TryView } from "./views/try.tsx";

const VIEWS = { try: "Try", data: "Data", label: "Label", learn: "Learn", agree: "Agree" };
type View = keyof typeof VIEWS;
const POLL_MS = 1500;

function useView(home: View): View {
  const [hash, setHash] = useState(location.hash);
  useLayoutEffect(() => addEventListener("hashchange", () => setHash(location.hash)), []);
  return Object.hasOwn(VIEWS, hash.slice(1)) ? (hash.slice(1) as View) : home;
}

function ThemeSwitch(): JSX.Element {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const [theme, setTheme] = usePreference<string>("theme", system);
  const other = theme === "dark" ? "light" : "dark";
  useLayoutEffect(() => document.documentElement.setAttribute("data-theme", theme), [theme]);
  return (
    <button type="button" aria-label={`Switch to the ${other} theme`} title="Theme" onClick={() => setTheme(other)}>
      ◐
    </button>
  );
}

export function App({ first }: { first: Status }): JSX.Element {
  const [status, setStatus] = useState(first);
  const [unreachable, setUnreachable] = useState<string>();
  const [person, setPerson] = usePreference<string>("person", "");
  const [order, setOrder] = usePreference<QueueOrder>("order", "uncertain");
  const [naming, setNaming] = useState(false);
  const outbox = useObserved(useMemo(() => new Outbox(first.id), []));
  const drafts = useMemo(() => new Map<number, ScoredSpan[]>(), [person, status.typesVersion, outbox.resolved]);
  const session = useMemo(() => new Session(outbox, person, order, drafts), [order, drafts]);
  const view = useView(Object.values(first.counts).some(Boolean) ? "label" : "try");

  async function refresh(): Promise<void> {
    try {
      setStatus(await get<Status>("status"));
      setUnreachable(undefined);
    } catch (error) {
      setUnreachable((error as Error).message);
    }
  }
  function giveSecondOpinion(): void {
    setOrder("second");
    location.hash = "label";
  }
  useEffect(() => {
    refresh();
    const timer = setInterval(() => document.hidden || refresh(), POLL_MS);
    return () => clearInterval(timer);
  }, [outbox.delivered]);
  useLayoutEffect(() => {
    document.title = `${VIEWS[view]} · ${status.name} · mixtag studio`;
  }, [view]);

  return (
    <StudioContext.Provider value={{ status, refresh, outbox, person, setPerson }}>
      <header class="bar">
        <h1>
          <img src={logo} alt="" /> mixtag <span class="hint">{status.name}</span>
        </h1>
        <nav aria-label="Views">
          {Object.entries(VIEWS).map(([name, title]) => (
            <a key={name} href={`#${name}`} aria-current={name === view ? "page" : undefined}>
              {title}
              {name === "agree" && status.counts.disputed > 0 && <span class="badge">{status.counts.disputed}</span>}
            </a>
          ))}
        </nav>
        <div class="row">
          <SaveState />
          {person && <Action onClick={() => setNaming(true)}>{person}</Action>}
          <ThemeSwitch />
        </div>
      </header>
      <main class="stack">
        <SaveProblems unreachable={unreachable} />
        {view === "try" && <TryView />}
        {view === "data" && <FilesView />}
        {view === "label" && <LabelView session={session} onOrder={setOrder} />}
        {view === "learn" && <LearnView />}
        {view === "agree" && <AgreeView onSecondOpinion={giveSecondOpinion} />}
      </main>
      {naming && (
        <Dialog title="Who is labelling?" onClose={() => setNaming(false)}>
          <NameForm onDone={() => setNaming(false)} />
        </Dialog>
      )}
    </StudioContext.Provider>
  );
}

import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";
import { samePerson } from "../src/server/studio/annotations.ts";
import type { QueueOrder } from "../src/server/studio/protocol.ts";
import { Action, Dialog } from "./components/controls.tsx";
import { NameForm } from "./components/person.tsx";
import { SaveProblems, SaveState } from "./components/saving.tsx";
import logo from "./logo.svg";
import type { Desk } from "./state/desk.ts";
import { StudioContext, usePreference } from "./state/hooks.ts";
import { useObserved } from "./state/observable.ts";
import { Session } from "./state/session.ts";
import { AgreeView } from "./views/agree.tsx";
import { FilesView } from "./views/data.tsx";
import { HistoryView } from "./views/history.tsx";
import { LabelView } from "./views/label.tsx";
import { LearnView } from "./views/learn.tsx";
import { TryView } from "./views/try.tsx";

const VIEWS = { try: "Try", data: "Data", label: "Label", learn: "Learn", agree: "Agree", history: "History" };
type View = keyof typeof VIEWS;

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

/** The bar and the notices stay in view, so whatever is scrolled to must clear them. */
function clearOfTop(top: HTMLElement | null): void {
  if (!top) return;
  new ResizeObserver(() => {
    document.documentElement.style.setProperty("--top", `${top.offsetHeight}px`);
    document.querySelector(".surface:focus")?.scrollIntoView({ block: "nearest" });
  }).observe(top);
}

export function App({ desk }: { desk: Desk }): JSX.Element {
  const { status, unreachable, recoveries, refresh } = useObserved(desk);
  const [outbox, drafts] = [useObserved(desk.outbox), useObserved(desk.drafts)];
  const [name, setPerson] = usePreference<string>("person", "");
  const person = status.people.find((known) => samePerson(known, name)) ?? name;
  const [order, setOrder] = usePreference<QueueOrder>("order", "uncertain");
  const [naming, setNaming] = useState(false);
  const sessions = {
    label: useMemo(() => new Session(desk, "label", name, order), [name, order]),
    agree: useMemo(() => new Session(desk, "agree", name, "disputed"), [name]),
    learn: useMemo(() => new Session(desk, "learn", name, "disputed"), [name]),
  };
  const view = useView(useMemo(() => (Object.values(status.counts).some(Boolean) ? "label" : "try"), []));

  function giveSecondOpinion(): void {
    setOrder("second");
    location.hash = "label";
  }
  useEffect(() => {
    for (const session of Object.values(sessions)) session.sync();
  }, [status.version, recoveries]);
  useLayoutEffect(() => {
    document.title = `${VIEWS[view]} · ${status.name} · mixtag studio`;
  }, [view]);

  return (
    <StudioContext.Provider value={{ status, refresh, recoveries, outbox, drafts, sessions, person, setPerson }}>
      <div class="top" ref={clearOfTop}>
        {/* biome-ignore lint/a11y/noStaticElementInteractions: a click here must not take the editor's keys */}
        <header class="bar" onMouseDown={(event) => event.preventDefault()}>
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
        <SaveProblems unreachable={unreachable} />
      </div>
      <main class="stack">
        {view === "try" && <TryView />}
        {view === "data" && <FilesView />}
        {view === "label" && <LabelView onOrder={setOrder} />}
        {view === "learn" && <LearnView />}
        {view === "agree" && <AgreeView onSecondOpinion={giveSecondOpinion} />}
        {view === "history" && <HistoryView />}
      </main>
      <datalist id="people">
        {status.people.map((known) => (
          <option key={known} value={known} />
        ))}
      </datalist>
      {naming && (
        <Dialog title="Who is labelling?" onClose={() => setNaming(false)}>
          <NameForm onDone={() => setNaming(false)} />
        </Dialog>
      )}
    </StudioContext.Provider>
  );
}

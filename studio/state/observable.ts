import { useLayoutEffect, useReducer } from "preact/hooks";

/** State that lives outside the components, which redraw when it calls `changed`. */
export class Observable extends EventTarget {
  protected changed(): void {
    this.dispatchEvent(new Event("change"));
  }
}

export function useObserved<State extends Observable>(state: State): State {
  const [, redraw] = useReducer((count: number, _: Event) => count + 1, 0);
  useLayoutEffect(() => {
    state.addEventListener("change", redraw);
    return () => state.removeEventListener("change", redraw);
  }, [state]);
  return state;
}

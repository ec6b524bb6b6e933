import type { JSX } from "preact";
import type { Rising, Thing } from "../types.ts";
import { hueOf, number, whereabouts } from "./format.ts";

export interface Choice {
  chosen?: Thing;
  choose(thing: Thing): void;
}

export function Ranking({ things, chosen, choose }: Choice & { things: Thing[] }): JSX.Element {
  if (things.length === 0) return <p class="ranking quiet">No name was found.</p>;
  return (
    <ol class="ranking">
      {things.map((thing) => (
        <li key={thing.id} class={hueOf(thing.type)}>
          <button
            type="button"
            class="bar"
            style={{ "--share": thing.mentions / things[0].mentions }}
            aria-current={thing === chosen}
            onClick={() => choose(thing)}
          >
            <i class="dot" title={thing.type} />
            <span class="name">
              <bdi>{thing.name}</bdi> <span class="quiet small">{whereabouts(thing).split(", ")[0]}</span>
            </span>
            <span>{number(thing.mentions)}</span>
          </button>
        </li>
      ))}
    </ol>
  );
}

export function RisingList({ rising, choose }: { rising: Rising[]; choose(id: string): void }): JSX.Element {
  if (rising.length === 0) return <p class="quiet">Nothing is rising by more than chance would give.</p>;
  return (
    <nav class="rising">
      {rising.map(({ id, name, type, recent, earlier, ratio }) => (
        <button
          key={id}
          type="button"
          class={hueOf(type)}
          title={`${number(recent)} recent posts, and ${number(earlier)} before`}
          onClick={() => choose(id)}
        >
          <i class="dot" />
          <bdi>{name}</bdi> <b>{ratio ? `×${number(ratio < 10 ? ratio : Math.round(ratio))}` : "new"}</b>
        </button>
      ))}
    </nav>
  );
}

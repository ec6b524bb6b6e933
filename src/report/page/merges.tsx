import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Merge } from "../../things/resolve.ts";
import type { Report } from "../types.ts";
import { number, whereabouts } from "./format.ts";

const STEP = 100;

/** Those that a reader is likeliest to doubt come first. */
const doubt = ({ reason }: Merge): number =>
  ["same letters", "linked"].indexOf(reason) < 0 ? 2 : Number(reason === "linked");

export function Merges({ report: { merges, things } }: { report: Report }): JSX.Element {
  const places = useMemo(() => new Map(things.map((thing) => [thing.id, whereabouts(thing)])), [things]);
  const [query, setQuery] = useState("");
  const [shown, setShown] = useState(STEP);
  const found = merges
    .filter(({ spelling, into, reason }) => `${spelling}\n${into ?? ""}\n${reason}`.toLowerCase().includes(query))
    .sort((a, b) => doubt(b) - doubt(a) || b.mentions - a.mentions);
  return (
    <section id="merges" aria-label="Merges">
      <h2>Merges</h2>
      <p class="quiet">
        Every spelling that counts for a name above, or was left out. To correct one, list it in a CSV file headed{" "}
        <code>spelling,name,type</code>, and give that to <code>mixtag report --corrections</code>.
      </p>
      <input
        type="search"
        aria-label="Find a merge"
        placeholder="Find a spelling, name or reason"
        onInput={({ currentTarget }) => setQuery(currentTarget.value.trim().toLowerCase())}
      />
      <div class="wide">
        <table>
          <thead>
            <tr>
              {["Spelling", "Found as", "Mentions", "Counts for", "Type", "Why"].map((heading) => (
                <th key={heading}>{heading}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {found.slice(0, shown).map(({ spelling, foundAs, mentions, into, type, id, reason }) => (
              <tr key={[spelling, foundAs, id, reason].join("\n")}>
                <td dir="auto">{spelling}</td>
                <td>{foundAs}</td>
                <td>{number(mentions)}</td>
                <td title={id}>
                  {into} <span class="quiet small">{id ? (places.get(id) ?? "") : "left out"}</span>
                </td>
                <td>{type}</td>
                <td>{reason}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {found.length > shown && (
        <button type="button" onClick={() => setShown(4 * shown)}>
          Show more of {number(found.length)}
        </button>
      )}
    </section>
  );
}

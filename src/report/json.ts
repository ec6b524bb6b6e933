import type { Report } from "./types.ts";

/** JSON with a line for each thing and merge, so that no one string need hold it all. */
export function* jsonPieces({ things, merges, ...rest }: Report): Generator<string> {
  yield JSON.stringify(rest).slice(0, -1);
  for (const [name, items] of Object.entries({ things, merges })) {
    yield `,\n"${name}":[`;
    for (const [at, item] of items.entries()) yield `${at > 0 ? "," : ""}\n${JSON.stringify(item)}`;
    yield "]";
  }
  yield "}\n";
}

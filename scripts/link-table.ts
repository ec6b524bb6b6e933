// Builds models/links.bin. docs/linking.md says where its inputs come from.
import { encodeModel } from "../src/core/model/file.ts";
import { writeAtomically } from "../src/node/io/streams.ts";
import { addMisspellings, addRomanisations, weighAmbiguity } from "./link-table/ambiguity.ts";
import { Draft } from "./link-table/draft.ts";
import { addGeoNames } from "./link-table/geonames.ts";
import { addThings } from "./link-table/things.ts";
import { addWrittenPlaces } from "./link-table/written-places.ts";

const MOST_BYTES = 12e6;

const draft = new Draft();
addGeoNames(draft);
addWrittenPlaces(draft);
addThings(draft);
weighAmbiguity(draft);
addMisspellings(draft);
addRomanisations(draft);

const table = draft.encode();
const bytes = await encodeModel(table);
if (bytes.length > MOST_BYTES) throw new Error(`The table has ${bytes.length} bytes, and may have ${MOST_BYTES}.`);
await writeAtomically("models/links.bin", bytes);

const counts = new Map<string, number>();
for (const { kind, id } of draft.items) {
  for (const name of id < 0 ? [kind, "with Wikidata ids"] : [kind]) counts.set(name, (counts.get(name) ?? 0) + 1);
}
console.table({ ...Object.fromEntries(counts), names: table.postings.length, bytes: bytes.length });

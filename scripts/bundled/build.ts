// Rebuilds the bundled model: see "Rebuilding" in docs/model-card.md.
// Usage: tsx scripts/bundled/build.ts [OUTPUT] [TENTHS of the posts] [PASSES]
import { progressPrinter } from "../../src/cli/terminal.ts";
import { encodeModel } from "../../src/core/model/file.ts";
import { singleThreadPool } from "../../src/core/wasm/thread-pool.ts";
import { trainStudent } from "../../src/models/neural/distill/student.ts";
import { writeAtomically } from "../../src/node/io/files.ts";
import { corrected, knownNames } from "./corrections.ts";
import { knowledge } from "./knowledge.ts";
import { dev, isOwn, lessonsOf, train } from "./lessons.ts";
import { LABELS, names, segmenter } from "./sources.ts";

const [output = "models/bundled.mixtag", tenths = "10", passes = "10"] = process.argv.slice(2);

/** Each list starts with its oldest Wikidata entries, which are the best known. */
const famous = (count: number, ...lists: string[]): string[] =>
  lists.flatMap((list) => names[list].slice(0, count).filter((name) => !/[(,:]/.test(name)));

const lessons = [...(await lessonsOf("english", Number(tenths))), ...(await lessonsOf("multilingual", Number(tenths)))];
const student = await trainStudent({
  teachers: [{ labels: LABELS, social: true, segmenter, fingerprints: new Float64Array() }],
  taught: lessons.map(corrected),
  labelled: [...train, ...train.filter(isOwn)].map((document) => ({ document })),
  // BTC's posts are left out here: only those with names were kept, which would raise the bias against O.
  dev: dev.filter(({ fields }) => fields?.origin !== "btc").map((document) => ({ document })),
  augmentation: { lower: 0.22, upper: 0.1, swap: 0.2 },
  substitutes: {
    PERSON: [...famous(2500, "persons"), ...knownNames.PERSON],
    LOCATION: [...famous(2500, "cities"), ...knownNames.LOCATION],
    ORGANIZATION: [...famous(700, "companynames", "sportsteams"), ...knownNames.ORGANIZATION],
    PRODUCT: knownNames.PRODUCT,
    WORK: [...famous(700, "movies", "tvshows"), ...knownNames.WORK],
  },
  ...knowledge,
  options: { iterations: Number(passes) },
  pool: singleThreadPool(),
  control: { onProgress: progressPrinter() },
});
await writeAtomically(output, await encodeModel({ ...student, recipe: { name: "bundled" } }));

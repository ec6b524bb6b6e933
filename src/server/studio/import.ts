import { fingerprint } from "../../core/text/fingerprint.ts";
import { baseOf } from "./annotations.ts";
import { type Entry, isNew, type Plan } from "./import-plan.ts";
import { paced } from "./paced.ts";
import { searchable } from "./posts.ts";
import { type Project, StaleError } from "./project.ts";
import type { ImportOptions, ImportResult } from "./protocol.ts";
import { HELD_OUT_ONE_IN } from "./queue.ts";
import { annotationsOn, record } from "./saves.ts";
import type { Upload } from "./transfer.ts";
import { setTypes } from "./types.ts";
import { plural } from "./words.ts";

function storePost(project: Project, change: number, entry: Entry): number {
  const { document, key, fields, stored } = entry;
  if (stored) {
    const sql = "UPDATE posts SET origin = ?, state = 'open' WHERE id = ? AND state = 'deleted'";
    if (isNew(entry)) project.run(sql, change, stored.id);
    return stored.id;
  }
  const { text, tokens, columns, labelled } = document;
  const print = fingerprint(text);
  return project.run(
    "INSERT INTO posts (key, fingerprint, held_out, search, document, fields, origin) VALUES (?, ?, ?, ?, ?, ?, ?)",
    key,
    print,
    Number(print % HELD_OUT_ONE_IN === 0),
    searchable(text),
    JSON.stringify({ text, tokens, columns, labelled }),
    fields,
    change,
  );
}

/** Enters the import in the history, with what it does to the types. */
function begin(project: Project, { labelled, types, result }: Plan, { file, options }: Upload<ImportOptions>): number {
  const before = project.get("types");
  const retypes = result.addedTypes.length + result.removedTypes.length > 0;
  if (retypes) setTypes(project, types);
  const labels = result.labelled > 0 && `, and labels by ${project.admit(result.person)} on ${result.labelled}`;
  return project.log("import", options.importer, {
    summary: `${file}: ${plural(result.added, "new post")}${labels || ""}.`,
    labelled: labelled.length > 0 ? labelled : undefined,
    types: retypes ? { before, after: project.typeNames } : undefined,
  });
}

/** Carries out a plan as one change. It replaces no labels but those that the preview told of. */
export async function applyImport(project: Project, plan: Plan, upload: Upload<ImportOptions>): Promise<ImportResult> {
  const { result } = plan;
  const { person } = result;
  if (result.replaced > 0 && upload.options.replacing !== result.replacing) {
    throw new StaleError(`This would replace labels by ${person} that the preview did not tell of.`);
  }
  let change: number | undefined;
  let overtaken = 0;
  for await (const batch of paced(plan.entries.filter((entry) => isNew(entry) || entry.labels))) {
    project.transaction(() => {
      change ??= begin(project, plan, upload);
      for (const entry of batch) {
        const post = storePost(project, change, entry);
        if (!entry.labels) continue;
        const save = { id: `import-${change}-${post}`, person, kind: "label" as const, entities: entry.labels };
        if (entry.stored && baseOf(annotationsOn(project, post), save) !== baseOf(entry.annotations, save)) overtaken++;
        else record(project, change, post, save);
      }
      project.advance("version");
    });
  }
  if (overtaken > 0) result.warnings.push(`${plural(overtaken, "post")} changed meanwhile, and kept the newer labels.`);
  return { ...result, labelled: result.labelled - overtaken };
}

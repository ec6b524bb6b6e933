// Brings a project of schema version 1 to version 2, in one transaction.
import { keyPrefix } from "./matching.ts";
import { searchable } from "./posts.ts";
import { documentOf, type PostRow, Project } from "./project.ts";
import type { Review } from "./protocol.ts";
import { reconcile } from "./saves.ts";

const TABLES = `
  CREATE TABLE project.changes (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    person TEXT NOT NULL,
    time TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    detail TEXT NOT NULL,
    undone_by TEXT
  );
  ALTER TABLE posts ADD origin INTEGER;
  ALTER TABLE saves ADD change INTEGER;
  CREATE INDEX project.saves_by_change ON saves (change);
  DROP INDEX doubts_in_order;
  ALTER TABLE doubts RENAME TO uncertainties;
  ALTER TABLE uncertainties RENAME doubt TO uncertainty;
  CREATE INDEX project.uncertainties_in_order ON uncertainties (uncertainty);
  PRAGMA project.user_version = 2;
`;

/** Version 1 gave an imported label a hash of this length for its id. The page's ids are four numbers. */
const IMPORTED = "length(id) = 22 AND id GLOB '*[A-Za-z]*'";

/** Each save becomes a change, except that one person's imported labels become one import. */
const HISTORY = `
  UPDATE saves SET change = sequence;
  UPDATE saves SET change = first
    FROM (SELECT person AS importer, min(sequence) AS first FROM saves WHERE ${IMPORTED} GROUP BY person)
    WHERE person = importer AND ${IMPORTED};
  INSERT INTO changes (id, kind, person, time, detail)
    SELECT change, iif(${IMPORTED}, 'import', kind), person, min(time), json_object(
      'typesVersion', 0, 'summary', iif(${IMPORTED}, 'Labels by ' || person || ' on ' || count(*) || ' posts.', NULL)
    ) FROM saves GROUP BY change;
`;

function rekeyPosts(project: Project): void {
  for (const row of project.all<PostRow & { id: number }>("SELECT id, document, NULL AS gold FROM posts")) {
    const { text } = documentOf(row);
    const sql = "UPDATE posts SET key = ? || '.' || key, search = ? WHERE id = ?";
    project.run(sql, keyPrefix(text), searchable(text), row.id);
  }
}

/** Names that differ only in case become one person, whose later save on a post replaces the earlier. */
function mergePeople(project: Project): void {
  const names = project.all<{ person: string }>("SELECT person FROM saves GROUP BY person ORDER BY min(sequence)");
  for (const { person } of names) {
    const spelling = project.admit(person);
    if (spelling === person) continue;
    project.run("UPDATE changes SET person = ? WHERE person = ?", spelling, person);
    const sql = "UPDATE saves SET person = ? WHERE person = ? RETURNING post";
    for (const { post } of project.all<{ post: number }>(sql, spelling, person)) reconcile(project, post);
  }
}

function reshapeResults(project: Project): void {
  const run = project.get("run");
  if (run) {
    // Version 1 kept neither figure by type. Today's labels and the overall F1 stand in until the next training.
    const types = project.all<{ name: string; posts: number }>(
      `SELECT value ->> 'label' AS name, count(DISTINCT posts.id) AS posts FROM posts, json_each(gold)
       WHERE NOT held_out GROUP BY name`,
    );
    project.set("run", {
      ...run,
      typesVersion: 0,
      types: types.map((type) => ({ ...type, bundledF1: run.bundledF1 })),
    });
  }
  const review = project.get("review") as (Review & { doubts: Review["suspects"] }) | undefined;
  if (review) {
    const { doubts: suspects, ...rest } = review;
    project.set("review", { ...rest, typesVersion: 0, suspects });
  }
}

/** The project in the file `path`, which is made if it is not there, and brought up to date if it is older. */
export function openProject(path: string): Project {
  const project = new Project(path);
  try {
    if (project.schemaVersion === 1) {
      project.transaction(() => {
        project.script(TABLES + HISTORY);
        rekeyPosts(project);
        mergePeople(project);
        reshapeResults(project);
      });
    }
    return project;
  } catch (error) {
    project.close();
    throw error;
  }
}

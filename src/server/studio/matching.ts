// Finding a file's posts in the project, even after an export has respaced their text or reshaped their fields.
import { createHash } from "node:crypto";
import type { Document } from "../../core/document.ts";
import { type JsonObject, parseJson, stringifyJson } from "../../corpus/json-text.ts";
import type { LabelledSpan } from "../../evaluate/score.ts";
import { paced } from "./paced.ts";
import { documentOf, type PostRow, type Project } from "./project.ts";
import type { PostState } from "./protocol.ts";

/** What a file of tokens does not keep. */
const BLANK = /[\s\p{Cf}\p{Cc}]/gu;

export const hashOf = (...parts: unknown[]): string =>
  createHash("sha256").update(JSON.stringify(parts)).digest("base64url").slice(0, 22);

/** How a post's key begins. Texts that differ only in their spacing share it. */
export const keyPrefix = (text: string): string => hashOf(text.replace(BLANK, "")).slice(0, 11);

export type StoredPost = PostRow & { id: number; key: string; state: PostState; fields: string | null };

export interface Match {
  document: Document;
  /** From the text, the other fields, and how many like it came before in the file. */
  key: string;
  fields: string | null;
  stored?: StoredPost;
  /** It is new, but a post with other fields has its text. */
  lookalike?: boolean;
}

/** A field as a table's cell would hold it. */
const cellOf = (value: unknown): string =>
  value && typeof value === "object" ? stringifyJson(value) : `${value ?? ""}`;

/** Pairs posts of one text: first by key, then in order among those that agree in the fields that both sides have. */
function pair(matches: Match[], candidates: StoredPost[], ignoreFields?: boolean): void {
  const free = new Map(candidates.map((post) => [post.key, post]));
  for (const match of matches) {
    match.stored = free.get(match.key);
    free.delete(match.key);
  }
  const left = matches.filter(({ stored }) => !stored);
  if (left.length === 0) return;
  const others = [...free.values()]
    .filter(({ state }) => state !== "deleted")
    .map((post) => ({ post, fields: parseJson(post.fields ?? "{}", { file: `post ${post.id}` }) as JsonObject }));
  const given = new Set(ignoreFields ? [] : left.flatMap(({ document }) => Object.keys(document.fields ?? {})));
  const shared = [...given].filter((name) => others.some(({ fields }) => Object.hasOwn(fields, name)));
  const signatureOf = (fields: JsonObject = {}): string => JSON.stringify(shared.map((name) => cellOf(fields[name])));
  const waiting = new Map<string, StoredPost[]>();
  for (const { post, fields } of others.reverse()) {
    waiting.get(signatureOf(fields))?.push(post) ?? waiting.set(signatureOf(fields), [post]);
  }
  for (const match of left) {
    match.stored = waiting.get(signatureOf(match.document.fields))?.pop();
    match.lookalike = !match.stored && others.length > 0 && shared.length > 0;
  }
}

/** Each post of a file, with the stored post that it is, if any. No stored post is given twice. */
export async function matchPosts(project: Project, documents: Document[], ignoreFields?: boolean): Promise<Match[]> {
  const matches: Match[] = [];
  const copies = new Map<string, number>();
  const byText = new Map<string, Match[]>();
  for await (const batch of paced(documents)) {
    for (const document of batch) {
      const fields = document.fields ? stringifyJson(document.fields) : null;
      const [prefix, likeness] = [keyPrefix(document.text), hashOf(document.text, fields)];
      copies.set(likeness, (copies.get(likeness) ?? 0) + 1);
      const match = { document, fields, key: `${prefix}.${likeness}.${copies.get(likeness)}` };
      matches.push(match);
      byText.get(prefix)?.push(match) ?? byText.set(prefix, [match]);
    }
  }
  // Labelled posts come first, since they are the ones that an export holds.
  const sql = `SELECT value AS prefix, posts.id, posts.key, state, document, gold, fields
    FROM json_each(?) CROSS JOIN posts ON posts.key > value || '.' AND posts.key < value || '/'
    ORDER BY gold IS NULL, posts.id`;
  for await (const prefixes of paced([...byText.keys()])) {
    const found = new Map<string, StoredPost[]>();
    for (const { prefix, ...post } of project.all<StoredPost & { prefix: string }>(sql, JSON.stringify(prefixes))) {
      found.get(prefix)?.push(post) ?? found.set(prefix, [post]);
    }
    for (const [prefix, candidates] of found) pair(byText.get(prefix) ?? [], candidates, ignoreFields);
  }
  return matches;
}

/** Moves spans of a file's post onto the same letters of the stored one. */
export function inStoredText(spans: LabelledSpan[], { document, stored }: Match): LabelledSpan[] {
  const text = stored && documentOf(stored).text;
  if (text === undefined || text === document.text) return spans;
  const blanked = text.replace(BLANK, (blank) => " ".repeat(blank.length));
  const places = [...blanked.matchAll(/\S/g)].map(({ index }) => index);
  const lettersBefore = (offset: number): number => document.text.slice(0, offset).replace(BLANK, "").length;
  return spans.flatMap(({ start, end, label }) => {
    const [first, last] = [lettersBefore(start), lettersBefore(end) - 1];
    return last < first ? [] : [{ start: places[first], end: places[last] + 1, label }];
  });
}

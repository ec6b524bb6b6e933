// Shared-task formats that keep spans on lines of their own, apart from the posts. Offsets count code points.

import type { Document, Span } from "../../core/document.ts";
import type { Source } from "../../core/errors.ts";
import { collect, type Input, mapLines, STDIN } from "../input.ts";
import { badInput, quote, type Reporter } from "../problems.ts";
import { spanSources } from "../spans.ts";
import { oneCell, tagReader } from "../tagged.ts";
import { type ForeignSpan, inUnit, resolveSpans } from "../units.ts";
import type { WriterFactory } from "../writer.ts";
import { firePostsPath, idOf, neelPostsPath } from "./posts.ts";

interface Mention extends ForeignSpan {
  id: string;
  source: Source;
}

const FIRE_LINE =
  /^Tweet ?ID:\s*(\S+)\s+User ?Id:\s*\S*\s+NETAG:\s*([^\t]+?)\s+NE:(.*)\sIndex:\s*(\d+)\s+Length:\s*(\d+)\s*$/is;

function cellsOf(line: string, layout: string[], source: Source): string[] {
  const cells = line.split("\t");
  const fits = layout.every((name, at) =>
    name === "start" || name === "end"
      ? /^\d+$/.test(cells[at])
      : name === "type"
        ? cells[at]?.trim()
        : at < cells.length,
  );
  if (fits) return cells;
  throw badInput(
    `This line is not ${layout.join(", ")}, parted by tabs.`,
    "Correct it, or give --skip-invalid.",
    source,
  );
}

/** The posts that the annotations point into, by id. */
async function postsFor({ file, options, companion }: Input, beside?: string): Promise<Map<string, Document>> {
  const name = options.posts ?? beside;
  if (!name || name === file)
    throw badInput("These annotations hold no text.", "Name their posts with --posts.", { file });
  const { textField, skipInvalid, onWarning, onProblem, signal, encoding = "utf-8" } = options;
  // A stray byte must stay one character, or every span after it would move.
  const settings = { textField, skipInvalid, onWarning, onProblem, signal, encoding, ignoreLabels: true };
  const posts = new Map<string, Document>();
  for (const post of await companion(name, settings)) {
    const id = idOf(post);
    if (id === undefined) throw badInput("This post has no id.", "Give it a field named id.", post.source);
    posts.set(id, post);
  }
  return posts;
}

function postOf(posts: Map<string, Document>, { id, source }: Mention): Document {
  const post = posts.get(id);
  if (post) return post;
  throw badInput(`There is no post with the id ${id}.`, "Check --posts, or give --skip-invalid.", source);
}

function addMention(post: Document, mention: Mention, { options }: Input): void {
  const entities = resolveSpans(post.text, [mention], [options.inputOffsets ?? "codepoint"], mention.source);
  if (!post.entities) post.source = mention.source;
  post.entities ??= [];
  post.entities.push(entities[0]);
  spanSources.set(entities[0], mention.source);
}

/** `id start end link confidence type`. Posts with no line are not annotated, and are left out. */
export async function* readNeel(input: Input): AsyncGenerator<Document[]> {
  const posts = await postsFor(input, neelPostsPath(input.file));
  const mentions = mapLines(input, (line, source) => {
    const [id, start, end, , , type] = cellsOf(line, ["id", "start", "end", "link", "confidence", "type"], source);
    const label = type.trim().replace(/\d{15,}$/, "");
    if (label !== type.trim()) input.report.note("repaired", `The type ${quote(type)} was read as ${label}.`, source);
    const mention = { id, start: Number(start), end: Number(end), label, source };
    addMention(postOf(posts, mention), mention, input);
  });
  await collect(mentions);
  for (const { entities, source } of posts.values())
    if (!entities) input.report.tally("Posts with no annotation, left out", source);
  yield [...posts.values()].filter(({ entities }) => entities);
}

/** `Tweet ID:… User Id:… NETAG:… NE:… Index:… Length:…`. A post with no line has no entities. */
export async function* readFire(input: Input): AsyncGenerator<Document[]> {
  const posts = await postsFor(input, input.file === STDIN ? undefined : firePostsPath(input.file));
  const mentions = mapLines(input, (line, source) => {
    const [, id, label, text, index, length] = (line.length < 4096 && FIRE_LINE.exec(line)) || [];
    if (!id) {
      throw badInput("This line is not Tweet ID, User Id, NETAG, NE, Index and Length.", "Correct it.", source);
    }
    const mention = { id, label, text, start: Number(index), end: Number(index) + Number(length), source };
    addMention(postOf(posts, mention), mention, input);
  });
  await collect(mentions);
  yield [...posts.values()].map((post) => ({ entities: [], ...post }));
}

/** `id user start end tag`, a line for each token, whose end is inclusive. */
export async function* readCalcs(input: Input): AsyncGenerator<Document[]> {
  const { options, report } = input;
  const posts = await postsFor(input);
  const byPost = new Map<string, Mention[]>();
  const lines = mapLines(input, (line, source): Mention => {
    const [id, , start, end, tag = ""] = cellsOf(line, ["id", "user", "start", "end"], source);
    return { id, start: Number(start), end: Number(end) + 1, label: tag.trim(), source };
  });
  for (const token of await collect(lines)) byPost.get(token.id)?.push(token) ?? byPost.set(token.id, [token]);
  const readTags = tagReader(
    [...byPost.values()].map((rows) => rows.map(({ label }) => label)),
    options,
  );
  const read = (rows: Mention[]): Document => {
    const { text, fields } = postOf(posts, rows[0]);
    const { source } = rows[0];
    const entities = resolveSpans(text, rows, [options.inputOffsets ?? "codepoint"], source);
    const tokens = entities.map(({ start, end }): Span => ({ start, end }));
    const early = tokens.findIndex(({ start }, index) => start < tokens[index - 1]?.end);
    if (early >= 0) throw badInput("This token overlaps the one before.", "Correct its offsets.", rows[early].source);
    const tags = rows.map(({ label }) => label);
    const post = { text, tokens, fields, source };
    return tags.some(Boolean) ? readTags(post, tags, (index) => rows[index].source) : post;
  };
  yield [...byPost.values()].flatMap((rows) => report.attempt(() => read(rows)) ?? []);
}

/** `id text start end type mention`, a line for each mention. A line of `id text` is a post with none. */
export async function* readMentions(input: Input): AsyncGenerator<Document[]> {
  const posts = new Map<string, Document>();
  const mentions = mapLines(input, (line, source) => {
    const bare = /^[^\t]*\t[^\t]*\t*$/.test(line);
    const layout = bare ? ["id", "text"] : ["id", "text", "start", "end", "type"];
    const [id, text, start, end, label, words] = cellsOf(line, layout, source);
    const key = `${id}\t${text}`;
    const post = posts.get(key) ?? { text, entities: [], fields: { id }, source };
    const mention = {
      id,
      start: Number(start),
      end: Number(end),
      label: label?.trim(),
      text: words || undefined,
      source,
    };
    if (!bare) addMention(post, mention, input);
    posts.set(key, post);
  });
  await collect(mentions);
  yield [...posts.values()];
}

/** Gives each post an id that no other in the file has, and its text on one line with every offset in place. */
function oneLinePosts(report?: Reporter): (post: Document) => { id: string; user: string; text: string } {
  const used = new Set<string>();
  return (post) => {
    const own = idOf(post)?.replace(/\s/g, "_") || `${used.size + 1}`;
    const id = used.has(own) ? `${own}-${used.size + 1}` : own;
    used.add(id);
    const text = oneCell(post.text);
    if (text !== post.text) report?.note("lossy", "Tabs and line breaks were written as spaces.", post.source);
    return { id, user: `${post.fields?.user_id ?? ""}`.replace(/\s/g, "_") || "0", text };
  };
}

export const writeMentions: WriterFactory = ({ offsets = "codepoint" }, report) => {
  const flatten = oneLinePosts(report);
  return {
    write(post) {
      const { id, text } = flatten(post);
      const rows = inUnit(text, post.entities ?? [], offsets).map((entity) =>
        [id, text, `${entity.start}`, `${entity.end}`, entity.label, entity.text].map(oneCell).join("\t"),
      );
      return `${rows.join("\n") || `${id}\t${text}`}\n`;
    },
  };
};

export const writeFire: WriterFactory = ({ offsets = "codepoint" }) => {
  const flatten = oneLinePosts();
  return {
    write(post) {
      const { id, user, text } = flatten(post);
      const lines = inUnit(text, post.entities ?? [], offsets).map(({ label, text: name, start, end }) => {
        const cells = [`NETAG:${label}`, `NE:${name}`, `Index:${start}`, `Length:${end - start}`];
        return `${[`Tweet ID:${id}`, `User Id:${user}`, ...cells].map(oneCell).join("\t")}\n`;
      });
      return lines.join("");
    },
  };
};

export const writeFirePosts: WriterFactory = (_, report) => {
  const flatten = oneLinePosts(report);
  return { write: (post) => `${Object.values(flatten(post)).join("\t")}\n` };
};

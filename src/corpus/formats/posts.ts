// The files of posts that come with shared tasks: an id and a text on each line, with no header.
import type { Document } from "../../core/document.ts";
import { plainName } from "../fields.ts";
import { type Input, mapLines } from "../input.ts";
import { badInput } from "../problems.ts";

/** The field that names a post, by its usual names. */
export function idOf({ fields = {} }: Document): string | undefined {
  for (const wanted of ["idstr", "tweetid", "id"]) {
    const name = Object.keys(fields).find((key) => plainName(key) === wanted);
    if (name !== undefined && fields[name] !== null) return `${fields[name]}`;
  }
}

/** NEEL's `|id|,|text|`. */
export function readNeelPosts(input: Input): AsyncIterable<Document[]> {
  return mapLines(input, (line, source) => {
    const [, id, text] = /^\|(\d+)\|,\|(.*)\|\s*$/s.exec(line) ?? [];
    if (id) return { text, fields: { id }, source };
    throw badInput("This line is not |id|,|text|.", "Correct it, or give --skip-invalid.", source);
  });
}

/** FIRE's `id user text`, or just `id text`, parted by tabs. */
export function readFirePosts(input: Input): AsyncIterable<Document[]> {
  return mapLines(input, (line, source) => {
    const [, id, user, text] = /^([^\t]+)\t(?:([^\t ]+)\t)?(.*)$/s.exec(line) ?? [];
    if (id) return { text, fields: user ? { id, user_id: user } : { id }, source };
    throw badInput(
      "This line is not an id and a text, parted by a tab.",
      "Correct it, or give --skip-invalid.",
      source,
    );
  });
}

/** Where the posts of a FIRE annotation file lie unless `posts` says otherwise: `a.txt` has `a.posts.txt`. */
export function firePostsPath(annotations: string): string {
  return annotations.replace(/(?:\.\w+)?(?:\.gz)?$/, ".posts$&");
}

/** NEEL's `a_neel.gs` has its posts in `a.tsv`. */
export function neelPostsPath(annotations: string): string {
  return annotations.replace(/(?:_neel)?\.gs(\.gz)?$/i, ".tsv$1");
}

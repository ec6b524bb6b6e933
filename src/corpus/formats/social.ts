// Records from X, Bluesky and Mastodon. Each stays whole in the post's fields.
import { decodeHTMLStrict } from "entities/decode";
import { valueAt } from "../fields.ts";
import { isObject, type JsonObject } from "../json-text.ts";
import { retweetReference } from "../retweets.ts";

/** Where X keeps the whole of a long post, whose `text` is cut short. */
const X_TEXTS = ["note_tweet.text", "note_post.text", "extended_tweet.full_text", "full_text"];
const NESTED_TEXTS = [
  "record.text",
  "post.record.text",
  "value.text",
  "commit.record.text",
  "payload.record.text",
  "core.text",
];
const X_NOTICES = ["delete", "limit", "scrub_geo", "status_withheld", "user_withheld", "disconnect", "warning"];
const BLOCK = /(?:<\/?(?:p|div|blockquote|pre|ul|ol|li|h[1-6]|hr|table|tr|td|th)\b[^<>]*>\s*)+/gi;

/** The posts that came with others in an answer from X, by id. */
export type Included = ReadonlyMap<unknown, JsonObject>;

function firstString(record: JsonObject, paths: readonly string[]): string | undefined {
  return paths.map((path) => valueAt(record, path)).find((value) => typeof value === "string");
}

function xText(tweet: JsonObject, included?: Included): string | undefined {
  const reference = retweetReference(tweet);
  const original = tweet.retweeted_status ?? (reference && (included?.get(reference.id) ?? reference));
  const whole = isObject(original) ? firstString(original, [...X_TEXTS, "text"]) : undefined;
  if (whole === undefined) return firstString(tweet, X_TEXTS);
  return (/^RT @\w+: /.exec(firstString(tweet, ["full_text", "text"]) ?? "")?.[0] ?? "") + whole;
}

/** A break parts blocks. Other tags leave nothing behind, since a link is split over several spans. */
function mastodonText(html: string): string {
  const broken = html.replace(BLOCK, (tags, at) => {
    return at === 0 || at + tags.length === html.length ? "" : /^<\/li>\s*<li\b[^<>]*>\s*$/i.test(tags) ? "\n" : "\n\n";
  });
  return decodeHTMLStrict(broken.replace(/<br\b[^<>]*>/gi, "\n").replace(/<[^<>]*>/g, ""));
}

/** The text of a record that has one of the three services' shapes, where a plain `text` field is not the answer. */
export function socialText(record: JsonObject, included?: Included, from?: string): string | undefined {
  const { full_text, note_tweet, note_post, extended_tweet, retweeted_status, referenced_tweets, referenced_posts } =
    record;
  if (
    full_text ??
    note_tweet ??
    note_post ??
    extended_tweet ??
    retweeted_status ??
    referenced_tweets ??
    referenced_posts
  )
    return xText(record, included);
  if (typeof record.content === "string" && (from === "mastodon" || "spoiler_text" in record || "reblog" in record)) {
    return mastodonText(`${(isObject(record.reblog) ? record.reblog : record).content ?? ""}`);
  }
  return record.text === undefined ? firstString(record, NESTED_TEXTS) : undefined;
}

/** What a record with no text is, if a service sends such records among its posts. */
export function noticeKind(record: JsonObject): string | undefined {
  const names = Object.keys(record);
  if (names.length === 1 && X_NOTICES.includes(names[0])) return `X's "${names[0]}" notices`;
  if (Array.isArray(record.errors) || ("title" in record && "detail" in record && "type" in record))
    return "Errors from the API";
  if (valueAt(record, "meta.result_count") === 0) return "Answers with no posts";
  const type = firstString(record, ["payload.$type", "value.$type", "record.$type", "$type"]) ?? "";
  if (("did" in record && ("kind" in record || "time_us" in record)) || /\.bsky\./.test(type))
    return "Bluesky events that are not posts";
}

// Records from X, Bluesky and Mastodon. Each stays whole in the post's fields.
import { decodeHTMLStrict } from "entities/decode";
import { valueAt } from "../fields.ts";
import { isObject, type JsonObject } from "../json-text.ts";

/** Where X keeps the whole of a long post, whose `text` is cut short. */
const X_TEXTS = ["note_tweet.text", "note_post.text", "extended_tweet.full_text", "full_text"];

function firstString(record: JsonObject, paths: readonly string[]): string | undefined {
  return paths.map((path) => valueAt(record, path)).find((value) => typeof value === "string");
}

function xText(tweet: JsonObject): string | undefined {
  const { retweeted_status: original } = tweet;
  if (!isObject(original)) return firstString(tweet, X_TEXTS);
  const prefix = /^RT @\w+: /.exec(firstString(tweet, ["full_text", "text"]) ?? "")?.[0] ?? "";
  const whole = firstString(original, [...X_TEXTS, "text"]);
  return whole === undefined ? firstString(tweet, X_TEXTS) : prefix + whole;
}

/** A link is split over several spans, so a removed tag leaves nothing behind. */
function mastodonText(html: string): string {
  const broken = html.replace(/<\/p>\s*<p>/gi, "\n\n").replace(/<br ?\/?>|<\/li>/gi, "\n");
  return decodeHTMLStrict(broken.replace(/<[^<>]*>/g, ""));
}

/** The text of a record that has one of the three services' shapes, where a plain `text` field is not the answer. */
export function socialText(record: JsonObject, from?: string): string | undefined {
  if (record.full_text ?? record.note_tweet ?? record.note_post ?? record.extended_tweet ?? record.retweeted_status) {
    return xText(record);
  }
  if (typeof record.content === "string" && (from === "mastodon" || "spoiler_text" in record || "reblog" in record)) {
    const status = isObject(record.reblog) ? record.reblog : record;
    return mastodonText(`${status.content ?? ""}`);
  }
  if (record.text !== undefined) return undefined;
  return firstString(record, ["record.text", "post.record.text", "value.text", "commit.record.text"]);
}

const LISTS = ["data", "statuses", "results", "feed", "posts", "records", "tweets"];

/** The records inside an API's answer or an archive's entry; nothing if `record` is no such wrapper. */
export function unwrap(record: JsonObject): unknown[] | undefined {
  if (typeof record.text === "string") return undefined;
  if (isObject(record.tweet)) return [record.tweet];
  const list = LISTS.map((name) => record[name]).find((value) => Array.isArray(value) && value.every(isObject));
  if (list) return list as unknown[];
  if (isObject(record.data)) return [record.data];
  if (valueAt(record, "meta.result_count") === 0) return [];
  // Bluesky's firehose also carries likes, follows and deletions, which are not posts.
  if (typeof record.did === "string" && "kind" in record && valueAt(record, "commit.record.text") === undefined)
    return [];
}

import type { Document } from "../core/document.ts";
import { isObject, type JsonObject } from "./json-text.ts";

/** The reference by which a post of X's API v2 is a retweet. twarc puts the original there. */
export function retweetReference({ referenced_tweets, referenced_posts }: JsonObject): JsonObject | undefined {
  const references = referenced_tweets ?? referenced_posts;
  return Array.isArray(references) ? references.find((item) => /^re(?:tweet|post)ed$/.test(item?.type)) : undefined;
}

/** Whether a post only passes on another: a retweet, a Mastodon boost or a Bluesky repost. */
export function isRetweet({ text, fields }: Document): boolean {
  if (/^\s*RT:? ?@ ?\w/i.test(text)) return true;
  if (!fields) return false;
  const { retweeted_status, reblog, reason, is_retweet, isRetweet: flag = is_retweet } = fields;
  if (flag !== undefined) return /^(?:true|t|yes|1)$/i.test(`${flag}`);
  if (isObject(reason) && reason.$type === "app.bsky.feed.defs#reasonRepost") return true;
  return isObject(retweeted_status) || isObject(reblog) || retweetReference(fields) !== undefined;
}

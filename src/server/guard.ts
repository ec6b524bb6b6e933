import { createHash, timingSafeEqual } from "node:crypto";
import { parse, serialize } from "hono/utils/cookie";
import { MixtagError } from "../core/errors.ts";
import { refuse } from "./errors.ts";
import type { ListenSettings } from "./options.ts";

const LOOPBACK = /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i;
const COOKIE = "mixtag-token";

/** The answer to a request that may go no further. */
export type Guard = (request: Request) => Response | undefined;

const digest = (secret: string): Buffer => createHash("sha256").update(secret).digest();

/** A page cannot send a header with its first request, so `?token=…` is traded for a cookie. */
function tokenGuard(token: string): Guard {
  const expected = digest(token);
  const matches = (given?: string | null): boolean => !!given && timingSafeEqual(digest(given), expected);
  return ({ headers, method, url }) => {
    if (matches(headers.get("authorization")?.match(/^Bearer +(\S+)$/i)?.[1])) return undefined;
    const { pathname, searchParams } = new URL(url);
    if (method === "GET" && matches(searchParams.get("token"))) {
      const cookie = serialize(COOKIE, token, { httpOnly: true, sameSite: "Lax", path: "/" });
      return new Response(null, { status: 303, headers: { location: "/", "set-cookie": cookie } });
    }
    if (pathname === "/health" || matches(parse(headers.get("cookie") ?? "", COOKIE)[COOKIE])) return undefined;
    return refuse(401, "Send the server's token as `Authorization: Bearer TOKEN`.");
  };
}

export function allowedOrigins({ allowOrigins = [] }: Pick<ListenSettings, "allowOrigins">): string[] {
  return allowOrigins.map((address) => new URL(address).origin);
}

/**
 * Keeps other sites' pages away from a server on this machine. `Origin` shows a page's own request, and `Host` shows
 * a site that has pointed its name at 127.0.0.1. Off loopback the server's names are unknown, and the token stands in.
 */
export function createGuard(settings: Omit<ListenSettings, "port">): Guard {
  const { host, token, allowHosts } = settings;
  if (!LOOPBACK.test(host) && !token) {
    throw new MixtagError(
      "usage",
      `Listening on ${host} would let other machines in.`,
      "Set MIXTAG_TOKEN or give --token, or listen on 127.0.0.1.",
    );
  }
  const anyHost = !LOOPBACK.test(host) && !allowHosts;
  const hosts = new Set(allowHosts?.map((name) => name.toLowerCase()));
  const origins = new Set(allowedOrigins(settings));
  const checkToken = token ? tokenGuard(token) : undefined;

  return (request) => {
    const authority = request.headers.get("host")?.toLowerCase() ?? "";
    const name = authority.replace(/:\d+$/, "");
    if (!anyHost && !LOOPBACK.test(name) && !hosts.has(name)) {
      return refuse(403, "The Host header does not name this server. Add the name with --allow-hosts.", "Host");
    }
    const origin = request.headers.get("origin");
    if (origin === null || origin === `http://${authority}` || origin === `https://${authority}`) {
      return checkToken?.(request);
    }
    if (!origins.has(origin)) {
      return refuse(403, "Pages of other sites may not call this server. Add the site with --allow-origins.", "Origin");
    }
    // A browser's preflight never carries the token.
    const refusal = request.method === "OPTIONS" ? undefined : checkToken?.(request);
    refusal?.headers.set("access-control-allow-origin", origin);
    return refusal;
  };
}

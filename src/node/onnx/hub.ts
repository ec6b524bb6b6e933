// The Hugging Face hub, through the cache that its Python clients keep, so that nothing is downloaded twice:
//   blobs/HASH    a file's bytes      snapshots/COMMIT/PATH    a link to them      refs/BRANCH    the commit last seen
import { createHash } from "node:crypto";
import { createReadStream, existsSync } from "node:fs";
import { mkdir, readFile, rm, symlink } from "node:fs/promises";
import { dirname, join, relative } from "node:path";
import {
  downloadFile,
  getHFHubCachePath,
  getRepoFolderName,
  HubApiError,
  listFiles,
  modelInfo,
} from "@huggingface/hub";
import { MixtagError } from "../../core/errors.ts";
import type { Control } from "../../core/options.ts";
import { fileError } from "../io/files.ts";
import { writePieces } from "../io/streams.ts";
import { cachePath, store, watched } from "./cache.ts";
import type { Repository } from "./folder.ts";

/** A commit's files by path. `hash` is a SHA-256 for a large file, and git's own hash for a small one. */
type Listing = Record<string, { size: number; hash: string } | undefined>;

const COMMIT = /^[\da-f]{40}$/;
const SHA_256 = /^[\da-f]{64}$/;
/** How long to wait for the hub when the cache could answer in its place. */
const PATIENCE_MS = 10_000;

const isOffline = (): boolean => /^(?:1|on|yes|true)$/i.test(process.env.HF_HUB_OFFLINE ?? "");

function connection(signal?: AbortSignal): { hubUrl: string; accessToken?: string; fetch: typeof fetch } {
  if (isOffline()) throw new Error("it is not in the cache, and HF_HUB_OFFLINE is set");
  return {
    hubUrl: (process.env.HF_ENDPOINT || "https://huggingface.co").replace(/\/+$/, ""),
    accessToken: process.env.HF_TOKEN,
    fetch: (address, request) => fetch(address, { ...request, signal }),
  };
}

function refusal(what: string, error: unknown, { signal }: Control): MixtagError {
  signal?.throwIfAborted();
  if (error instanceof MixtagError) return error;
  const { message = `${error}`, cause } = error as Error;
  const status = error instanceof HubApiError ? error.statusCode : 0;
  const [reason, remedy] = [401, 403, 404].includes(status)
    ? [`HTTP ${status}`, "Check the name and the revision, and set HF_TOKEN for a private or gated model."]
    : [
        cause instanceof Error ? cause.message : message,
        `${isOffline() ? "Unset it once" : "Check the network and try again"}, or give a folder that holds the model.`,
      ];
  return new MixtagError("resource", `${what} could not be downloaded (${reason}).`, remedy);
}

/** The answer to `ask`; or, if the hub gives none, what the cache holds and why. */
async function askOr<Answer>(
  cached: Answer | undefined,
  ask: (signal?: AbortSignal) => Promise<Answer>,
  what: string,
  control: Control,
): Promise<[Answer, unreachable?: Error]> {
  try {
    return [await ask(cached === undefined ? control.signal : AbortSignal.timeout(PATIENCE_MS))];
  } catch (error) {
    const unreachable = refusal(what, error, control);
    if (cached === undefined) throw unreachable;
    return [cached, unreachable];
  }
}

async function listCommit(name: string, commit: string, signal?: AbortSignal): Promise<Listing> {
  const memo = cachePath("listings", [name, commit]);
  if (existsSync(memo)) return JSON.parse(await readFile(memo, "utf8"));
  const listing: Listing = {};
  const request = { repo: { type: "model", name }, revision: commit, recursive: true, ...connection(signal) } as const;
  for await (const { type, path, size, lfs, oid } of listFiles(request)) {
    const hash = lfs?.oid ?? oid ?? "";
    if (type === "file" && /^\w+$/.test(hash)) listing[path] = { size, hash };
  }
  // A cache that cannot be written only costs time.
  await store(memo, [JSON.stringify(listing)]).catch(() => {});
  return listing;
}

async function download(
  name: string,
  commit: string,
  path: string,
  { size, hash }: NonNullable<Listing[string]>,
  blob: string,
  control: Control,
): Promise<void> {
  const hub = connection(control.signal);
  // The listing has said all that the library would ask again, in a way that mirrors of the hub do not answer.
  const downloadInfo = { size, etag: hash, url: `${hub.hubUrl}/${name}/resolve/${commit}/${path}` };
  const file = (await downloadFile({ repo: { type: "model", name }, path, downloadInfo, ...hub })) as Blob;
  async function* verified(): AsyncGenerator<Uint8Array> {
    const digest = SHA_256.test(hash) ? createHash("sha256") : createHash("sha1").update(`blob ${size}\0`);
    for await (const chunk of watched(file.stream(), `downloading ${path}`, size, control)) {
      digest.update(chunk);
      yield chunk;
    }
    if (digest.digest("hex") !== hash) throw new Error("what came is not the file that the hub lists");
  }
  await writePieces(verified(), blob);
}

/** One commit of a repository. A branch or tag is looked up each time, and a commit needs the network only once. */
export async function openHubRepository(name: string, revision: string, control: Control): Promise<Repository> {
  const root = join(getHFHubCachePath(), getRepoFolderName({ type: "model", name }));
  const ref = join(root, "refs", revision);
  const seen = (await readFile(ref, "utf8").catch(() => {}))?.trim();
  async function latest(signal?: AbortSignal): Promise<string> {
    const { sha } = await modelInfo({ name, revision, additionalFields: ["sha"], ...connection(signal) });
    if (!COMMIT.test(sha)) throw new Error("the hub named no commit");
    return sha;
  }
  const what = `"${name}${revision === "main" ? "" : `@${revision}`}"`;
  const [commit] = COMMIT.test(revision) ? [revision] : await askOr(seen, latest, what, control);
  const snapshot = join(root, "snapshots", commit);
  const list = (signal?: AbortSignal): Promise<Listing> => listCommit(name, commit, signal);
  const [listing, unreachable] = await askOr<Listing>(existsSync(snapshot) ? {} : undefined, list, what, control);
  if (commit !== revision && commit !== seen) await store(ref, [commit]);

  return {
    name,
    revision: commit,
    unreachable,
    has: (path) => listing[path] !== undefined || existsSync(join(snapshot, path)),
    async fetch(path) {
      const link = join(snapshot, path);
      const entry = listing[path];
      if (!entry || existsSync(link)) return link;
      const blob = join(root, "blobs", entry.hash);
      if (!existsSync(blob)) {
        await download(name, commit, path, entry, blob, control).catch((error) => {
          throw refusal(`${path} of ${what}`, error, control);
        });
      }
      try {
        await mkdir(dirname(link), { recursive: true });
        // A link whose blob was deleted is in the way. Windows lets few users make links.
        if (!existsSync(link)) await rm(link, { force: true });
        await symlink(relative(dirname(link), blob), link).catch(async () => {
          if (!existsSync(link)) await writePieces(createReadStream(blob), link);
        });
      } catch (error) {
        throw fileError(error, link, "output");
      }
      return link;
    },
  };
}

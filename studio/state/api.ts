import type { Status } from "../../src/server/studio/protocol.ts";

/** `status` is 0 when the server gave no answer. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

type Query = Record<string, string | number | boolean | undefined>;

/** Sent with every request, so that an old tab cannot write into another project served at the same address. */
let project = "";

export async function request(path: string, query: Query = {}, init: RequestInit = {}): Promise<Response> {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== "" && value !== false);
  const address = `/api/${path}?${new URLSearchParams(given.map(([name, value]) => [name, `${value}`]))}`;
  const response = await fetch(address, { ...init, headers: { "mixtag-project": project } }).catch(() => {
    throw new ApiError(0, "The studio does not answer. Check that mixtag studio is still running.");
  });
  if (response.ok) return response;
  const body = await response.json().catch(() => undefined);
  throw new ApiError(response.status, body?.error?.message ?? `The studio answered with status ${response.status}.`);
}

export async function get<Reply>(path: string, query?: Query): Promise<Reply> {
  return (await request(path, query)).json();
}

export async function post<Reply>(path: string, body: object = {}): Promise<Reply> {
  const init = { method: "POST", body: JSON.stringify(body), signal: AbortSignal.timeout(30_000) };
  return (await request(path, {}, init)).json();
}

/** How to read a file. `posts` is the file of posts that some annotation formats point into. */
export interface UploadOptions {
  posts?: File;
  [option: string]: File | string | string[] | boolean | undefined;
}

/** A browser refuses to send a file that has changed since it was chosen, and calls that a network error. */
async function checkUnchanged(file: File): Promise<void> {
  await file
    .slice(0, 1)
    .arrayBuffer()
    .catch(() => {
      throw new Error(`${file.name} has been changed or moved since you chose it. Choose it again.`);
    });
}

export async function upload(path: string, file: File, given: UploadOptions, signal?: AbortSignal): Promise<Response> {
  const { posts, ...options } = given;
  const body = new FormData();
  for (const [name, part] of Object.entries({ file, posts })) {
    if (!part) continue;
    await checkUnchanged(part);
    body.set(name, part);
  }
  body.set("options", JSON.stringify(options));
  return request(path, {}, { method: "POST", body, signal });
}

/** Saves a reply as a file, and gives what its writer warned of. Unlike a link's, a refusal can be shown on the page. */
export async function download(reply: Promise<Response>): Promise<string[]> {
  const response = await reply;
  const name = response.headers.get("content-disposition")?.split("''")[1] ?? "";
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: decodeURIComponent(name) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return JSON.parse(decodeURIComponent(response.headers.get("mixtag-warnings") ?? "[]"));
}

export async function connect(): Promise<Status> {
  const status = await get<Status>("status");
  project = status.id;
  return status;
}

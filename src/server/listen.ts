import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { createAdaptorServer, type HttpBindings } from "@hono/node-server";
import { MixtagError } from "../core/errors.ts";
import { parseWith } from "../core/options.ts";
import { createGuard } from "./guard.ts";
import { type ListenOptions, listenOptions } from "./options.ts";

export interface Listening {
  /** Such as `http://127.0.0.1:8080`. */
  url: string;
  /** Takes no more connections and finishes the requests in flight, cutting off any that outlast the grace period. */
  close(graceSeconds?: number): Promise<void>;
}

interface App {
  fetch(request: Request, bindings: HttpBindings): Response | Promise<Response>;
}

function listenError({ code, message }: NodeJS.ErrnoException, host: string, port: number): MixtagError {
  return code === "EADDRINUSE"
    ? new MixtagError("failure", `Port ${port} of ${host} is in use.`, "Choose another with --port.")
    : new MixtagError("failure", `Cannot listen on port ${port} of ${host} (${message}).`, "Check --host and --port.");
}

/** Hono's body limit copies a request of undeclared length, and `new Request` cannot copy the adaptor's stand-in. */
function copyable(request: Request): Request {
  if (request.method === "GET" || request.headers.has("content-length")) return request;
  const { url, method, headers, body, signal } = request;
  const settings = { method, headers, body, signal, duplex: "half" };
  return new Request(url, settings);
}

/** Serves `app` behind the guard. Fields of `options` that are not about listening are ignored. */
export async function listen(app: App, options: ListenOptions = {}): Promise<Listening> {
  const settings = parseWith(listenOptions.strip(), options);
  const { host, port } = settings;
  const guard = createGuard(settings);
  const server = createAdaptorServer({
    fetch(request, env) {
      const bindings = env as HttpBindings;
      if (!server.listening) bindings.outgoing.shouldKeepAlive = false;
      return guard(request) ?? app.fetch(copyable(request), bindings);
    },
    // The adaptor would otherwise replace the host program's `Request` and `Response` with its own.
    overrideGlobalObjects: false,
    // Idle connections outlive a load balancer's usual 60 seconds, so that it never reuses one as it closes.
    serverOptions: { keepAliveTimeout: 65_000 },
  }) as Server;
  await once(server.listen({ port, host, backlog: 4096 }), "listening").catch((error) => {
    throw listenError(error, host, port);
  });

  return {
    url: `http://${host.includes(":") ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    async close(graceSeconds = 25) {
      const sweep = setInterval(() => server.closeIdleConnections(), 50);
      const deadline = setTimeout(() => server.closeAllConnections(), graceSeconds * 1000);
      await new Promise((closed) => server.close(closed));
      clearInterval(sweep);
      clearTimeout(deadline);
    },
  };
}

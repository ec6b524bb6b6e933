import type { MiddlewareHandler } from "hono";
import { routePath } from "hono/route";
import { Counter, Gauge, Histogram, Registry } from "prom-client";

const SECONDS = [0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10];

export interface Metrics {
  registry: Registry;
  posts: Counter<"model">;
  /** Counts and times each request under its route's pattern, never under anything that a caller wrote. */
  observe: MiddlewareHandler;
}

export function createMetrics(queuedPosts: () => number): Metrics {
  const registry = new Registry();
  const registers = [registry];
  const gauge = (name: string, help: string, read: () => number): Gauge =>
    new Gauge({
      name,
      help,
      registers,
      collect() {
        this.set(read());
      },
    });
  gauge("mixtag_queued_posts", "Posts waiting or being tagged.", queuedPosts);
  gauge("process_resident_memory_bytes", "Resident memory.", () => process.memoryUsage.rss());
  const requests = new Histogram({
    name: "mixtag_request_seconds",
    help: "Time to answer a request.",
    labelNames: ["route", "status"],
    buckets: SECONDS,
    registers,
  });
  return {
    registry,
    posts: new Counter({ name: "mixtag_posts_total", help: "Posts tagged.", labelNames: ["model"], registers }),
    async observe(context, next) {
      const start = performance.now();
      await next();
      requests.observe({ route: routePath(context), status: context.res.status }, (performance.now() - start) / 1000);
    },
  };
}

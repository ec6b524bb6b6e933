import { describe, onTestFinished } from "vitest";
import { worker } from "../../../src/node.ts";
import { startQueueServer } from "../../support/queue.ts";
import { testRunner } from "./runner-contract.ts";

describe("jobs on a queue", () =>
  testRunner(async () => {
    const { url } = await startQueueServer();
    const running = await worker({ queue: url, threads: 1 });
    onTestFinished(() => running.close());
    return { queue: url };
  }));

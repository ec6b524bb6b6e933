import { MixtagError } from "../../../core/errors.ts";
import { importUnbundled } from "../../io/unbundled.ts";

export type QueuePackages = Pick<typeof import("bullmq"), "Queue" | "QueueEvents" | "UnrecoverableError" | "Worker"> &
  Pick<typeof import("ioredis"), "Redis">;

/** The classes of the two optional packages that a queue needs. */
export async function queuePackages(): Promise<QueuePackages> {
  try {
    const [bullmq, { Redis }] = await Promise.all([importUnbundled("bullmq"), importUnbundled("ioredis")]);
    return { ...bullmq, Redis };
  } catch (error) {
    if (!(error as NodeJS.ErrnoException).code?.endsWith("MODULE_NOT_FOUND")) throw error;
    throw new MixtagError("resource", "A queue needs two more packages.", "Run `npm install bullmq ioredis`.");
  }
}

// Whole jobs, such as tagging a batch, run elsewhere through a `Runner`: on threads (threads.ts, each running
// thread.ts) or on other machines (queue/). open.ts picks one, and jobs/ holds the jobs. A blob is a large input, such
// as a model, that is shared once and then named by its hash. Single kernel calls use ../host/thread-pool.ts instead.

import type { Control } from "../../core/options.ts";
import { mapInOrder } from "../../core/util/in-order.ts";
import type { JobInput, JobName, JobOutput } from "./jobs/registry.ts";

/** Runs the jobs of registry.ts somewhere other than this thread. Close it when done. */
export abstract class Runner {
  /** How many jobs `map` keeps in flight. */
  abstract get window(): number;

  /** Makes a model or other large input available to jobs, and gives the hash that their input must hold to open it. */
  abstract share(bytes: Uint8Array): Promise<string>;

  /** Rejects with the job's own error. */
  abstract run<Name extends JobName>(name: Name, input: JobInput<Name>, control?: Control): Promise<JobOutput<Name>>;

  /** Abandons any jobs still in flight. */
  abstract close(): Promise<void>;

  /** Runs a job for each input and gives the outputs in order, reading at most `window` inputs ahead. */
  map<Name extends JobName>(
    name: Name,
    inputs: Iterable<JobInput<Name>> | AsyncIterable<JobInput<Name>>,
    control?: Control,
  ): AsyncGenerator<JobOutput<Name>> {
    return mapInOrder(inputs, this, (input) => this.run(name, input, control));
  }
}

import { workerData } from "node:worker_threads";
import { bindKernels } from "../../core/wasm/kernels.ts";
import { TaskQueue } from "./task-queue.ts";

const { module, memory, buffer } = workerData;
new TaskQueue(bindKernels(module, memory), buffer).serve();

import { workerData } from "node:worker_threads";
import { TaskQueue } from "./task-queue.ts";

const { module, memory, buffer } = workerData;
new TaskQueue(new WebAssembly.Instance(module, { env: { memory } }).exports, buffer).serve();

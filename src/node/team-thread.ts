import { workerData } from "node:worker_threads";
import { Board } from "./team-board.ts";

const { module, memory, buffer } = workerData;
new Board(new WebAssembly.Instance(module, { env: { memory } }).exports, buffer).serve();

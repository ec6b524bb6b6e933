// The package as Node sees it.
export * from "../api.ts";
export { DATA_SETS } from "./data/catalogue.ts";
export { type DataOptions, getData } from "./data/get.ts";
export { load, save } from "./models.ts";
export { readVectors } from "./vectors.ts";

// The package as Node sees it.
export * from "../api.ts";
export { load, save } from "./models.ts";
export { readVectors } from "./vectors.ts";

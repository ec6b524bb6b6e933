import type { Host } from "../model/model.ts";
import { readBytes } from "./files.ts";
import { packageFile } from "./package-files.ts";

export const nodeHost: Host = {
  bundledModel: () => readBytes(packageFile("models/bundled.mixtag")),
  team: async (threads) => (await import("./team.ts")).threadedTeam(threads),
  encoder: async (spec, control) => (await import("./encoder/open.ts")).openEncoder(spec, control),
};

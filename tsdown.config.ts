import { defineConfig } from "tsdown";

// Every file lands directly in dist/, so `new URL("../models/…", import.meta.url)` holds in any chunk.
export default defineConfig({
  entry: {
    index: "src/index.ts",
    node: "src/node/index.ts",
    "team-thread": "src/node/team-thread.ts",
    cli: "src/cli/main.ts",
    "job-thread": "src/node/jobs/thread.ts",
  },
  // Leaves dist/studio, which Vite builds.
  clean: ["dist/*.*"],
  platform: "node",
  fixedExtension: false,
  dts: true,
});

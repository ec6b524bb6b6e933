import { defineConfig } from "tsdown";

const common = { platform: "node", fixedExtension: false } as const;
const library = { index: "src/index.ts", node: "src/node.ts" };

export default defineConfig([
  {
    ...common,
    name: "code",
    // Every file lands directly in dist/, so `new URL("../models/…", import.meta.url)` holds in any chunk.
    entry: {
      ...library,
      workerd: "src/workerd.ts",
      "pool-thread": "src/node/host/pool-thread.ts",
      cli: "src/cli/main.ts",
      "job-thread": "src/node/parallel/thread.ts",
    },
    // Leaves dist/studio, which Vite builds.
    clean: ["dist/*.js"],
    dts: false,
    define: { IN_DIST: "true" },
    // Loading zod's hundred files would be a third of a command's start. The declarations still name the package.
    deps: { alwaysBundle: [/^zod/], onlyBundle: false, neverBundle: ["./kernels.wasm"] },
    copy: ["src/kernels.wasm"],
  },
  { ...common, name: "types", entry: library, clean: ["dist/*.d.ts"], dts: { emitDtsOnly: true } },
]);
